"""The options of training: Sockeye's, ours, and how a preset, a config file and flags combine."""

from argparse import SUPPRESS, Namespace
from collections.abc import Mapping
from typing import Any

from sockeye import arguments

from ..pipeline import Pipeline
from . import groups, presets, rules
from .encoder_table import ENCODERS
from .parser import Parser, at_least

# Switches of Sockeye's that a preset may turn on, and that a flag must therefore be able to turn off.
_NEGATABLE = ("layer_normalization", "weight_tying")


def build_parser() -> Parser:
    parser = Parser(
        "train",
        "Train a graph-to-sequence model. Run the same command again to resume. "
        f"The defaults shown are those of the preset `{presets.DEFAULT}`.",
        "%(prog)s -s TRAIN [-t TARGETS] -vs DEV [-vt TARGETS] -o MODEL [--preset NAME] [options]",
    )
    graph = parser.add_argument_group("Graph encoder (choose it with --encoder, and its depth with --num-layers)")
    add_presets(graph)
    groups.add_graph_encoder(graph)
    groups.add_preprocessing(parser)
    groups.add_target_text(parser)
    reading = groups.add_reading(parser, "--source-graphs")
    reading.add_argument("--val-source-graphs", metavar="FILE", help="The same, for the validation set.")
    reading.add_argument("--edge-vocab", metavar="FILE", help="JSON whose keys are edge types. Never required.")
    parser.add_argument_group("Initialisation").add_argument(
        "--embed-init-sigma",
        type=arguments.multiple_values(2, data_type=float),
        metavar="X[:Y]",
        help="Standard deviation of the embeddings at the start, or x:y for nodes and target words. "
        "Default: Sockeye's, 1 over the root of the source vocabulary's size.",
    )
    add = parser.add_argument_group("Monitoring and workers").add_argument
    add("--plot-curves", metavar="FILE", help="Draw the learning curves at each checkpoint, as PNG, SVG or PDF.")
    add(
        "--worker-timeout",
        type=at_least(1),
        default=600,
        metavar="SECONDS",
        help="With --kvstore dist_sync: give up when another worker is silent this long." + groups.DEFAULT,
    )
    arguments.add_train_cli_args(parser)
    _adapt_sockeye_options(parser)
    return parser


def add_presets(group: Any) -> None:
    group.add_argument("--preset", choices=presets.names(), metavar="NAME", help="A system to start from: %(choices)s.")
    group.add_argument(
        "--config", metavar="FILE", help="YAML of options. It overrides the preset; flags override both."
    )


def _adapt_sockeye_options(parser: Parser) -> None:
    for name, what in (("source", "Training"), ("validation_source", "Validation")):
        parser.adjust(name, type=None, help=f"{what} graphs: AMR, CoNLL, JSON lines, edge lists or text.")
    for name in ("target", "validation_target"):
        parser.adjust(
            name, type=None, help="One sentence for each graph. Default: the graphs' own ::tok, ::snt or text."
        )
    parser.adjust("encoder", choices=list(ENCODERS))
    parser.adjust("num_embed", help="Embedding size, or x:y for nodes and target words." + groups.DEFAULT)
    parser.adjust("checkpoint_interval", default=None, help="Checkpoint every x updates. Default: every epoch.")
    parser.adjust("bucket_width", help="Width of buckets at middling lengths; it grows with length." + groups.DEFAULT)
    parser.adjust("max_checkpoints", help="Stop after this many checkpoints, counted from the start of the run.")
    parser.adjust("overwrite_output", help="Start anew, removing the model's files from the folder, and no others.")
    parser.adjust("attention_based_copying", help="The same as --copy.")
    parser.adjust("kvstore", choices=["device", "local", "nccl", "dist_sync", "dist_device_sync"])
    parser.adjust("kvstore", help="How gradients are summed; dist_sync trains on several machines." + groups.DEFAULT)
    for name in _NEGATABLE:
        parser.add_argument(f"--no-{name.replace('_', '-')}", dest=name, action="store_false", help=SUPPRESS)
        parser.adjust(name, help=f"{parser.options[name].help} Turn it off with --no-{name.replace('_', '-')}.")

    def named(*parts: str) -> list[str]:
        return [name for name in parser.options if any(part in name for part in parts)]

    parser.refuse("graphs have no source factors", *named("source_factor"))
    parser.refuse("convolutional embeddings merge neighbouring nodes", *named("conv_embed"))
    parser.refuse("training reads graph files, and keeps its prepared data in the model folder", "prepared_data")
    parser.refuse("it would ignore the graphs", "decoder_only")
    parser.refuse("gradients are summed exactly", *named("gradient_compression"))
    parser.refuse(
        "validation graphs are decoded in the training process, on its device",
        *named("decode_and_evaluate_", "decoder_failure"),
    )


def preset_defaults(parser: Parser, name: str | None = None) -> dict[str, Any]:
    return parser.defaults() | parser.convert(presets.load(name or presets.DEFAULT))


def resolve(parser: Parser, given: Mapping[str, Any]) -> tuple[Namespace, set[str]]:
    """Returns the settings of a run, and the names of those that the user chose."""
    config = parser.read_config(given)
    args, chosen = parser.settle(given, config, preset_defaults(parser, given.get("preset") or config.get("preset")))
    if args.attention_based_copying and "copy" not in chosen:
        args.copy = True
        chosen.add("copy")
    _fit_transformer_size(args, chosen)
    if not {"weight_tying", "weight_tying_type"} & chosen:
        sizes = {"rnn": args.rnn_num_hidden, "cnn": args.cnn_num_hidden, "transformer": args.transformer_model_size[1]}
        args.weight_tying = args.weight_tying and args.num_embed[1] == sizes[args.decoder]
    rules.check(parser, args, chosen)
    return args, chosen


def _fit_transformer_size(args: Namespace, chosen: set[str]) -> None:
    """A transformer's size must equal its embeddings'. Whichever the user chose sets the other."""
    for side, part in enumerate((args.encoder, args.decoder)):
        if part == "transformer":
            embed, size = list(args.num_embed), list(args.transformer_model_size)
            if "transformer_model_size" not in chosen:
                size[side] = embed[side] or size[side]
            elif "num_embed" not in chosen:
                embed[side] = size[side]
            args.num_embed, args.transformer_model_size = tuple(embed), tuple(size)


def pipeline_from(args: Namespace, source_format: str) -> Pipeline:
    """Options that have no effect on this encoder or format are left at rest, so that equal pipelines compare equal."""
    view = ENCODERS[args.encoder].view
    is_sequence = view == "sequence"
    is_tree = source_format in ("conllu", "text")
    return Pipeline(
        view=view,
        levi=view == "typed" and args.levi is not False,
        sequential_edges=bool(args.sequential_edges) and not is_sequence,
        linearize=(args.linearize or (None if is_tree else "scoped")) if is_sequence else None,
        anonymize=source_format == "amr" and args.anonymize is not False,
        lowercase=bool(args.lowercase),
        graph_noise=args.graph_noise,
        sequence_noise=args.sequence_noise,
        seed=args.seed,
    )
