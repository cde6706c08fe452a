"""The flags of training: ours, and Sockeye's as they apply here."""

from argparse import SUPPRESS, BooleanOptionalAction
from typing import Any

from sockeye import arguments
from sockeye import constants as C

from ...pretrained.architectures import ARCHITECTURES
from . import encoders, groups, presets
from .groups import DEFAULT, SEVERAL
from .parser import Parser
from .values import at_least, number_table, pattern, probability, real_number, seed

# Switches of Sockeye's that a preset may turn on, and that a flag must therefore be able to turn off.
_NEGATABLE = ("layer_normalization", "weight_tying")
_POSITIVE, _NOT_NEGATIVE = real_number(above=0), real_number(lowest=0)
# Sockeye takes any number for these.
_TYPES = {
    _POSITIVE: "initial_learning_rate weight_init_scale learning_rate_half_life learning_rate_reduce_factor",
    _NOT_NEGATIVE: "weight_decay momentum",
    real_number(): "gradient_clipping_threshold rnn_forget_bias",
    at_least(0): "learning_rate_warmup learning_rate_reduce_num_not_improved",
    at_least(1): "update_interval pad_vocab_to_multiple_of rnn_attention_num_hidden rnn_attention_mhdot_heads "
    "rnn_attention_coverage_num_hidden rnn_attention_coverage_max_fertility source_factors_num_embed",
    seed: "seed",
    pattern: "monitor_pattern",
    number_table: "optimizer_params",
}


def build_parser() -> Parser:
    parser = Parser(
        "train",
        "Train a graph-to-sequence model. Run the same command again to resume. The defaults shown are those of the "
        f"preset `{presets.DEFAULT}`; triples start from the preset `triples`, 10,000 AMRs or more from "
        "`amr-large`, and --pretrained from `pretrained`.",
        "%(prog)s -s TRAIN [-t TARGETS] -vs DEV [-vt TARGETS] -o MODEL [--preset NAME] [options]",
    )
    _add_starting_points(parser.add_argument_group("Where to start"))
    encoders.add_flags(
        parser.add_argument_group("Graph encoder (choose it with --encoder, and its depth with --num-layers)")
    )
    groups.add_preprocessing(parser)
    _add_target_text(parser.add_argument_group("Writing (saved with the model)").add_argument)
    reading = groups.add_reading(parser, "--source-graphs")
    reading.add_argument("--val-source-graphs", help="The same as --source-graphs, for the validation set.")
    reading.add_argument("--edge-vocab", metavar="FILE", help="JSON whose keys are edge types. Never required.")
    _add_course(parser.add_argument_group("The course of training").add_argument)
    groups.add_locking(parser)
    arguments.add_train_cli_args(parser)
    _adapt_sockeye_options(parser)
    return parser


def add_presets(group: Any) -> None:
    group.add_argument("--preset", choices=presets.names(), metavar="NAME", help="A system to start from: %(choices)s.")
    group.add_argument(
        "--config", metavar="FILE", help="YAML of options. It overrides the preset; flags override both."
    )


def _add_starting_points(group: Any) -> None:
    add_presets(group)
    add = group.add_argument
    add("--init-from", metavar="MODEL", help="Fine-tune this model, with its architecture and preprocessing.")
    add("--pretrained", metavar="NAME", help="Fine-tune this T5 or BART, such as facebook/bart-base, or a folder.")
    add("--node-vectors", metavar="FILE", help="Start the nodes' embeddings from these, in GloVe's or fastText's text.")
    add("--freeze-pretrained", action="store_true", help="Train only the graph adapters.")
    add("--freeze-embeddings", action=BooleanOptionalAction, help="Keep a pretrained model's embeddings. Default: on.")
    add(
        "--embed-init-sigma",
        type=arguments.multiple_values(2, data_type=float),
        metavar="X[:Y]",
        help="Standard deviation of the embeddings at the start, or x:y for nodes and target words. "
        "Default: Sockeye's, 1 over the root of the source vocabulary's size.",
    )


def _add_target_text(add: Any) -> None:
    add(
        "--copy",
        action=BooleanOptionalAction,
        help="Let the decoder point at a node and write its label. Default: on for AMR, off in the papers' presets.",
    )
    add("--beam-size", type=at_least(1), default=5, metavar="N", help="The beam to translate with." + DEFAULT)
    add("--length-penalty-alpha", type=_NOT_NEGATIVE, metavar="X", help="Translate with this; above 1 favours length.")
    groups.add_search(add, "Translating takes this as its default.")


def _add_course(add: Any) -> None:
    add(
        "--auto-epochs",
        type=arguments.multiple_values(3, greater_or_equal=1),
        metavar="PAIRS:MIN:MAX",
        help="With no other limit, train for as many epochs as make this many pairs, but within MIN and MAX.",
    )
    add("--warmup-share", type=probability, metavar="P", help="With linear-decay: warm up for this share of the run.")
    add(
        "--max-batch-nodes", type=at_least(1), metavar="N", help="Make batches of large graphs smaller, to save memory."
    )
    add(
        "--graph-parts",
        action=BooleanOptionalAction,
        help="Also train on parts of the graphs, each with the sentences that state it. Default: on for triples.",
    )
    add(
        "--hint-noise",
        type=probability,
        default=0.0,
        metavar="P",
        help="With --placeholders: in training, give this share of labels random pieces, to learn about unseen ones.",
    )
    add(
        "--pooled-dropout",
        action=BooleanOptionalAction,
        help="On a CPU, put large dropout masks together from a pool of random blocks, which is several times as fast.",
    )
    add(
        "--average-checkpoints",
        type=at_least(0),
        default=0,
        metavar="N",
        help="At the end, make params.best the average of the N best checkpoints.",
    )
    add("--plot-curves", metavar="FILE", help="Draw the learning curves at each checkpoint, as PNG, SVG or PDF.")
    add(
        "--worker-timeout",
        type=at_least(1),
        default=600,
        metavar="SECONDS",
        help="With --kvstore dist_sync: give up when another worker is silent this long." + DEFAULT,
    )
    add("--self-test", action="store_true", help="Train nothing of yours: check the chosen device against the CPU.")


def _adapt_sockeye_options(parser: Parser) -> None:
    parser.collect("source", "validation_source", "target", "validation_target", "val_source_graphs")
    for name, what in (("source", "Training"), ("validation_source", "Validation")):
        parser.adjust(name, help=f"{what} graphs: AMR, CoNLL, triples, JSON, edge lists or text." + SEVERAL)
    for name in ("target", "validation_target"):
        parser.adjust(name, help="One sentence for each graph. Default: the graphs' own ::tok, ::snt or text.")
    for kind, names in _TYPES.items():
        for name in names.split():
            parser.adjust(name, type=kind)
    parser.adjust("encoder", choices=encoders.names(), help="What reads the graph." + DEFAULT)
    parser.adjust(
        "decoder", choices=["rnn", "transformer", "cnn", *ARCHITECTURES], help="What writes the text." + DEFAULT
    )
    parser.adjust("num_embed", help="Embedding size, or x:y for nodes and target words." + DEFAULT)
    parser.adjust("checkpoint_interval", default=None, help="Checkpoint every x updates. Default: every epoch.")
    parser.adjust("bucket_width", help="Width of buckets at middling lengths; it grows with length." + DEFAULT)
    parser.adjust("max_checkpoints", help="Stop after this many checkpoints, counted from the start of the run.")
    parser.adjust("overwrite_output", help="Start anew, removing the model's files from the folder, and no others.")
    parser.adjust(
        "optimized_metric",
        choices=[*C.METRICS, "last"],
        help="The validation score that chooses the model and stops training. With `last`, the model is the latest "
        "checkpoint, and perplexity does the rest." + DEFAULT,
    )
    parser.adjust("attention_based_copying", help="The same as --copy.")
    parser.adjust("params", help="Start from these parameters, whose vocabularies must be this run's. See --init-from.")
    parser.adjust("source_factors_combine", help="How --node-factors join the label's embedding. Default: sum.")
    parser.adjust("source_factors_num_embed", help="An embedding size for each of --node-factors, to concatenate them.")
    parser.adjust("kvstore", choices=["device", "local", "nccl", "dist_sync", "dist_device_sync"])
    parser.adjust("kvstore", help="How gradients are summed; dist_sync trains on several machines." + DEFAULT)
    for name in _NEGATABLE:
        parser.add_argument(f"--no-{name.replace('_', '-')}", dest=name, action="store_false", help=SUPPRESS)
        parser.adjust(name, help=f"{parser.options[name].help} Turn it off with --no-{name.replace('_', '-')}.")

    def named(*parts: str) -> list[str]:
        return [name for name in parser.options if any(part in name for part in parts)]

    factor_files = "source_factors", "validation_source_factors", "source_factor_vocabs"
    parser.refuse("factors come with the graphs; name them with --node-factors", *factor_files)
    parser.refuse("convolutional embeddings merge neighbouring nodes", *named("conv_embed"))
    parser.refuse("training reads graph files, and keeps its prepared data in the model folder", "prepared_data")
    parser.refuse("it would ignore the graphs", "decoder_only")
    parser.refuse("gradients are summed exactly", *named("gradient_compression"))
    parser.refuse(
        "validation graphs are decoded in the training process, on its device",
        *named("decode_and_evaluate_", "decoder_failure"),
    )
