"""Which training options apply when. One that the user chose and that cannot apply is refused, never ignored."""

import math
from argparse import Namespace
from collections.abc import Iterator
from fnmatch import fnmatch

from ..errors import OptionError
from .encoder_table import ENCODER_OPTIONS, ENCODERS
from .parser import Parser

Rule = tuple[bool, str, str]  # whether the options apply, their names (with wildcards), and what they need


def check(parser: Parser, args: Namespace, chosen: set[str]) -> None:
    enforce(parser, args, chosen, _rules(args))
    for name, value in vars(args).items():
        if "dropout" in name or name == "label_smoothing":
            if not all(0 <= share < 1 for share in (value if isinstance(value, tuple) else [value])):
                raise OptionError(f"{parser.flag(name)} must be at least 0 and below 1")
        elif name.startswith(("max_", "min_")) and "improved" not in name and isinstance(value, int) and value < 0:
            raise OptionError(f"{parser.flag(name)} must not be negative")
    if args.update_interval < 1 or not 0 <= args.seed < 2**32:
        raise OptionError("--update-interval must be at least 1, and --seed between 0 and 2**32 - 1")
    if "perplexity" not in args.metrics:
        raise OptionError("--metrics must include perplexity, by which divergence is detected")
    if args.optimized_metric not in ("perplexity", "accuracy", "bleu", "chrf", "rouge1"):
        raise OptionError(f"--optimized-metric {args.optimized_metric} is not supported")
    if args.optimized_metric == "accuracy" and "accuracy" not in args.metrics:
        raise OptionError("--optimized-metric accuracy needs --metrics perplexity accuracy")
    limits = args.max_num_epochs, args.max_updates, args.max_checkpoints
    if args.learning_rate_scheduler_type == "linear-decay" and all(limit is None for limit in limits):
        raise OptionError("the scheduler linear-decay needs --max-num-epochs, --max-updates or --max-checkpoints")
    if args.embed_init_sigma and not all(0 < sigma < math.inf for sigma in args.embed_init_sigma):
        raise OptionError("--embed-init-sigma must be above 0")
    if args.rnn_attention_type == "mhdot" and not args.rnn_attention_mhdot_heads:
        raise OptionError("--rnn-attention-type mhdot needs --rnn-attention-mhdot-heads")


def check_format(parser: Parser, args: Namespace, chosen: set[str], source_format: str) -> None:
    """The rules that depend on the kind of input, which is known only once a file is open."""
    has_order = source_format in ("conllu", "text", "jsonl")
    has_edges = source_format != "text" or bool(args.parser)
    rules = [
        (source_format == "amr", "anonymize", "AMR input"),
        (source_format == "text", "parser", "plain text as input"),
        (source_format != "edge-list", "levi linearize", "a format other than edge lists, which are used as they are"),
        (has_edges, "linearize graph_noise", "graphs as input, or --parser"),
        (has_order, "sequential_edges", "input with a word order, such as dependency trees"),
    ]
    # Where a preset is at odds with the input, going on would train another system than the one asked for.
    enforce(
        parser,
        args,
        chosen | ({"sequential_edges"} if args.sequential_edges and args.encoder == "ggnn" else set()),
        iter(rules),
    )


def can_copy(args: Namespace) -> bool:
    return args.decoder == "rnn" and args.rnn_attention_type not in ("fixed", "mhdot", "location")


def enforce(parser: Parser, args: Namespace, chosen: set[str], rules: Iterator[Rule]) -> None:
    for applies, patterns, need in rules:
        for name in () if applies else sorted(chosen):
            # Turning off what is off anyway asks for nothing.
            if getattr(args, name) is not False and any(fnmatch(name, pattern) for pattern in patterns.split()):
                raise OptionError(f"{parser.flag(name)} does not apply: it needs {need}")


def _rules(args: Namespace) -> Iterator[Rule]:
    kind = ENCODERS[args.encoder]
    for option in ENCODER_OPTIONS:
        users = " or ".join(name for name, other in ENCODERS.items() if option in other.options)
        yield option in kind.options, option, f"--encoder {users}"
    if args.edge_weights is False and "edge_weights" not in kind.options:
        raise OptionError(
            "--no-edge-weights does not apply: it needs --encoder graph-lstm, graph-seq or graph-seq-split"
        )
    yield kind.view == "typed", "levi", "--encoder ggnn"
    yield kind.view != "sequence", "sequential_edges edge_vocab", "a graph encoder"
    yield kind.view == "sequence", "linearize", "a sequence encoder, such as --encoder rnn"
    yield bool(args.parser), "pretokenized", "--parser"
    yield not args.target_bpe, "join_bpe", "targets that are already split, and so no --target-bpe"
    yield can_copy(args), "copy attention_based_copying", "--decoder rnn with mlp, bilinear, dot or coverage attention"

    parts = (args.encoder, args.decoder)
    yield kind.has_rnn or args.decoder == "rnn", "rnn_*", "a recurrent encoder or decoder"
    decoder_options = "rnn_attention_* rnn_decoder_* rnn_context_gating rnn_scale_* rnn_enc_last_* layer_normalization"
    yield args.decoder == "rnn", decoder_options, "--decoder rnn"
    yield args.encoder == "rnn", "rnn_encoder_reverse_input", "--encoder rnn"
    yield "transformer" in parts, "transformer_*", "a transformer encoder or decoder"
    yield "cnn" in parts, "cnn_*", "a cnn encoder or decoder"
    yield (
        kind.view == "sequence" or not {"encoder", "all"} & set(args.lhuc or ()),
        "lhuc",
        "a part other than a graph encoder",
    )
    for attention, options in (("coverage", "*_coverage_*"), ("mhdot", "*_mhdot_*"), ("dot", "rnn_scale_*")):
        yield args.rnn_attention_type == attention, options, f"--rnn-attention-type {attention}"

    has_hidden_layer = args.rnn_attention_type not in ("bilinear", "fixed", "location")
    yield has_hidden_layer, "rnn_attention_num_hidden", "mlp, dot, mhdot or coverage attention"
    yield args.rnn_attention_type not in ("bilinear", "fixed"), "rnn_attention_use_prev_word", "another attention type"
    yield args.rnn_residual_connections, "rnn_first_residual_layer", "--rnn-residual-connections"

    yield args.weight_tying, "weight_tying_type", "--weight-tying"
    yield bool(args.length_task), "length_task_*", "--length-task"
    yield args.embed_weight_init == "normal", "embed_init_sigma", "--embed-weight-init normal"
    yield args.weight_init == "xavier", "weight_init_xavier_*", "--weight-init xavier"
    yield args.optimizer in ("sgd", "nag"), "momentum", "--optimizer sgd or nag"
    clips = args.gradient_clipping_type != "none" or args.gradient_clipping_threshold < 0
    yield clips, "gradient_clipping_threshold", "--gradient-clipping-type abs or norm"
    scheduler = args.learning_rate_scheduler_type
    yield scheduler == "plateau-reduce", "learning_rate_reduce_* learning_rate_decay_*", "the plateau-reduce scheduler"
    yield scheduler.startswith("fixed-rate"), "learning_rate_half_life", "a fixed-rate scheduler"
    yield scheduler == "fixed-step", "learning_rate_schedule", "--learning-rate-scheduler-type fixed-step"
    yield bool(args.monitor_pattern), "monitor_stat_func", "--monitor-pattern"
    yield not args.no_bucketing, "bucket_width", "bucketing"
    yield "dist" in args.kvstore, "worker_timeout", "--kvstore dist_sync"
    yield "dist" not in args.kvstore or args.optimizer != "eve", "optimizer", "a single worker if it is eve"
    yield "dist" not in args.kvstore, "dry_run", "a single worker"
