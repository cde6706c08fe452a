"""Which training options apply when. One that the user chose and that cannot apply is refused, never ignored."""

import logging
import math
from argparse import Namespace
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch

from ...errors import OptionError
from ...graphs.kinds import GraphKind
from ...pretrained.architectures import ARCHITECTURES
from . import encoders
from .parser import Parser

logger = logging.getLogger(__name__)

# Whether the options apply, their names (with wildcards), and what they need or, after "with", what rules them out.
Rule = tuple[bool, str, str]

_FROM_SCRATCH = """num_embed num_layers weight_tying* weight_normalization shared_vocab source_vocab target_vocab
    num_words word_min_count pad_vocab_* target_bpe join_bpe placeholders node_factors lhuc embed_init_sigma
    embed_weight_init fixed_param_strategy params embed_dropout"""


def enforce(parser: Parser, args: Namespace, chosen: set[str], rules: Iterable[Rule]) -> None:
    for applies, patterns, need in rules:
        for name in () if applies else sorted(chosen):
            # Turning off what is off anyway asks for nothing.
            if getattr(args, name) is not False and any(fnmatch(name, pattern) for pattern in patterns.split()):
                verb = "cannot be used" if need.startswith("with ") else "needs"
                raise OptionError(f"{parser.flag(name)} {verb} {need}")


def check(parser: Parser, args: Namespace, chosen: set[str]) -> None:
    borrowed = {option.name for option in encoders.options_of(args.encoder)}
    _check_encoder_flags(parser, args, chosen)
    enforce(parser, args, chosen, _starting_rules(args))
    enforce(parser, args, chosen, _preprocessing_rules(args))
    enforce(parser, args, chosen - borrowed, _model_rules(args))
    enforce(parser, args, chosen, _course_rules(args))
    _check_ranges(parser, args)
    for is_wrong, cause in _faults(args):
        if is_wrong:
            raise OptionError(cause)
    if args.learning_rate_schedule and (limits := sorted(name for name in chosen if name.startswith(_LIMITS))):
        logger.warning(
            "--learning-rate-schedule sets the rate and the length, so %s is not heeded", parser.flag(limits[0])
        )


_LIMITS = ("max_updates", "max_num_", "max_samples", "max_checkpoints", "min_", "initial_learning_rate")


def check_format(parser: Parser, args: Namespace, chosen: set[str], kind: GraphKind) -> None:
    """The rules that depend on the kind of input."""
    has_edges = kind.has_edges or bool(args.parser)
    rules = [
        (kind.has_entities, "anonymize", "AMR input"),
        (not kind.is_ready, "levi linearize", "with edge lists, which are used as they are"),
        (has_edges, "linearize graph_noise", "graphs as input, or --parser"),
        (kind.has_word_order, "sequential_edges", "input with a word order, such as dependency trees"),
    ]
    # Where a preset is at odds with the input, going on would train another system than the one asked for.
    has_sequential_edges = args.sequential_edges and encoders.view_of(args.encoder) in ("typed", "labelled")
    enforce(parser, args, chosen | ({"sequential_edges"} if has_sequential_edges else set()), rules)


def can_copy(args: Namespace) -> bool:
    return args.decoder == "rnn" and args.rnn_attention_type not in ("fixed", "mhdot", "location")


def _check_encoder_flags(parser: Parser, args: Namespace, chosen: set[str]) -> None:
    for name, users in encoders.own_flags().items():
        if name in chosen and args.encoder not in users:
            flag = parser.flag(name).replace("--", "--no-") if getattr(args, name) is False else parser.flag(name)
            needs = "--pretrained" if users.keys() == ARCHITECTURES.keys() else f"--encoder {' or '.join(users)}"
            raise OptionError(f"{flag} needs {needs}")


def _starting_rules(args: Namespace) -> Iterator[Rule]:
    is_pretrained = args.encoder in ARCHITECTURES
    yield not args.init_from, "pretrained params source_vocab target_vocab", "with --init-from"
    yield is_pretrained, "pretrained", "with an --encoder or --preset other than a pretrained model's"
    yield (
        args.encoder == args.decoder or ARCHITECTURES.keys().isdisjoint((args.encoder, args.decoder)),
        "encoder decoder",
        "with only one half of a pretrained model; --pretrained brings both",
    )
    yield not is_pretrained, _FROM_SCRATCH, "with a pretrained model"
    yield is_pretrained, "freeze_*", "--pretrained"
    yield not args.low_rank, "freeze_*", "with --low-rank, which freezes all of the pretrained model"
    yield args.graph_adapter is not False, "freeze_pretrained graph_num_hidden", "the graph adapters"
    yield bool(args.params), "allow_missing_params", "--params"


def _preprocessing_rules(args: Namespace) -> Iterator[Rule]:
    view = encoders.view_of(args.encoder)
    yield view == "typed", "levi", "--encoder ggnn or graph-transformer"
    yield view in ("typed", "labelled"), "sequential_edges edge_vocab", "a graph encoder"
    yield view in ("sequence", "joined"), "linearize", "a sequence encoder, such as --encoder rnn"
    yield bool(args.parser), "pretokenized", "--parser"
    yield not args.target_bpe, "join_bpe", "with --target-bpe; it is for targets that are already split"
    yield bool(args.target_bpe) or args.encoder in ARCHITECTURES, "subword_nodes", "--target-bpe above 0"
    yield bool(args.subword_nodes), "placeholders", "--subword-nodes"
    yield not args.placeholders, "anonymize source_vocab target_vocab", "--no-placeholders"
    yield bool(args.placeholders), "hint_noise", "--placeholders"
    yield bool(args.node_factors), "source_factors_*", "--node-factors"
    yield args.source_factors_combine == "concat", "source_factors_num_embed", "--source-factors-combine concat"
    yield can_copy(args), "copy attention_based_copying", "--decoder rnn with mlp, bilinear, dot or coverage attention"


def _model_rules(args: Namespace) -> Iterator[Rule]:
    parts, attention = (args.encoder, args.decoder), args.rnn_attention_type
    yield "rnn" in parts, "rnn_*", "a recurrent encoder or decoder"
    decoder_options = "rnn_attention_* rnn_decoder_* rnn_context_gating rnn_scale_* rnn_enc_last_* layer_normalization"
    yield args.decoder == "rnn", decoder_options, "--decoder rnn"
    yield args.encoder == "rnn", "rnn_encoder_reverse_input", "--encoder rnn"
    yield "transformer" in parts, "transformer_*", "a transformer encoder or decoder"
    yield "cnn" in parts, "cnn_*", "a cnn encoder or decoder"
    yield args.decoder == "cnn", "cnn_project_qkv cnn_hidden_dropout", "--decoder cnn"
    is_sequence = encoders.view_of(args.encoder) == "sequence"
    yield is_sequence or not {"encoder", "all"} & set(args.lhuc or ()), "lhuc", "with a graph encoder as its part"
    for kind, options in (("coverage", "*_coverage_*"), ("mhdot", "*_mhdot_*"), ("dot", "rnn_scale_*")):
        yield attention == kind, options, f"--rnn-attention-type {kind}"
    coverage = args.rnn_attention_coverage_type
    yield coverage == "fertility", "*_max_fertility", "--rnn-attention-coverage-type fertility"
    has_hidden_layer = attention not in ("bilinear", "fixed", "location")
    yield has_hidden_layer, "rnn_attention_num_hidden", "mlp, dot, mhdot or coverage attention"
    yield attention not in ("bilinear", "fixed"), "rnn_attention_use_prev_word", "with bilinear or fixed attention"
    yield args.rnn_residual_connections, "rnn_first_residual_layer", "--rnn-residual-connections"
    yield args.weight_tying, "weight_tying_type", "--weight-tying"
    yield bool(args.length_task), "length_task_*", "--length-task"
    yield args.embed_weight_init == "normal", "embed_init_sigma", "--embed-weight-init normal"
    yield args.weight_init == "xavier", "weight_init_xavier_*", "--weight-init xavier"


def _course_rules(args: Namespace) -> Iterator[Rule]:
    yield args.optimizer in ("sgd", "nag"), "momentum", "--optimizer sgd or nag"
    clips = args.gradient_clipping_type != "none" or args.gradient_clipping_threshold < 0
    yield clips, "gradient_clipping_threshold", "--gradient-clipping-type abs or norm"
    scheduler = args.learning_rate_scheduler_type
    yield scheduler == "plateau-reduce", "learning_rate_reduce_* learning_rate_decay_*", "the plateau-reduce scheduler"
    yield scheduler.startswith("fixed-rate"), "learning_rate_half_life", "a fixed-rate scheduler"
    yield scheduler == "fixed-step", "learning_rate_schedule", "--learning-rate-scheduler-type fixed-step"
    yield scheduler != "fixed-step", "learning_rate_warmup", "with the fixed-step scheduler"
    yield scheduler == "linear-decay", "warmup_share", "--learning-rate-scheduler-type linear-decay"
    yield args.warmup_share is None, "learning_rate_warmup", "with --warmup-share"
    yield not (args.lhuc or args.fixed_param_strategy), "fixed_param_names", "with --lhuc or --fixed-param-strategy"
    yield bool(args.monitor_pattern), "monitor_stat_func", "--monitor-pattern"
    yield not args.no_bucketing, "bucket_width", "with --no-bucketing"
    yield "dist" in args.kvstore, "worker_timeout", "--kvstore dist_sync"
    yield "dist" not in args.kvstore or args.optimizer != "eve", "optimizer", "a single worker if it is eve"
    yield "dist" not in args.kvstore, "dry_run", "a single worker"
    yield not args.use_cpu or args.kvstore != "nccl", "kvstore", "GPUs if it is nccl"


def _check_ranges(parser: Parser, args: Namespace) -> None:
    """Sockeye's flags are told by their names. An encoder's own have their types."""
    declared = encoders.own_flags()
    for name, value in vars(args).items():
        if name in declared:
            continue
        if ("dropout" in name or name == "label_smoothing") and isinstance(value, float | tuple):
            if not all(0 <= share < 1 for share in (value if isinstance(value, tuple) else [value])):
                raise OptionError(f"{parser.flag(name)} must be at least 0 and below 1")
        elif name.startswith(("max_", "min_")) and "improved" not in name and isinstance(value, int) and value < 0:
            raise OptionError(f"{parser.flag(name)} must not be negative")


def _faults(args: Namespace) -> Iterator[tuple[object, str]]:
    metric = args.optimized_metric
    yield "perplexity" not in args.metrics, "--metrics must include perplexity, by which divergence is detected"
    yield (
        metric not in ("perplexity", "accuracy", "bleu", "chrf", "rouge1", "last"),
        f"--optimized-metric {metric} is not supported",
    )
    yield (
        metric == "accuracy" and metric not in args.metrics,
        "--optimized-metric accuracy needs --metrics perplexity accuracy",
    )
    limits = args.max_num_epochs, args.max_updates, args.max_checkpoints, args.auto_epochs
    yield (
        args.learning_rate_scheduler_type == "linear-decay" and all(limit is None for limit in limits),
        "the scheduler linear-decay needs --max-num-epochs, --max-updates or --max-checkpoints",
    )
    yield not all(0 < sigma < math.inf for sigma in args.embed_init_sigma or ()), "--embed-init-sigma must be above 0"
    yield (
        args.rnn_attention_type == "mhdot" and not args.rnn_attention_mhdot_heads,
        "--rnn-attention-type mhdot needs --rnn-attention-mhdot-heads",
    )
    yield not set("".join(args.transformer_preprocess)) <= set("nd"), "--transformer-preprocess takes only n and d"
    yield (
        not set("".join(args.transformer_postprocess)) <= set("ndr"),
        "--transformer-postprocess takes only n, d and r",
    )
    yield (
        args.decoder == "cnn" and args.cnn_kernel_width[1] < 2,
        "--cnn-kernel-width must be at least 2 for the decoder",
    )
    yield (
        args.source_factors_combine == "concat" and len(args.source_factors_num_embed) != len(args.node_factors or ()),
        "--source-factors-num-embed needs a size for each of --node-factors",
    )
    yield (
        args.encoder in ARCHITECTURES and not (args.pretrained or args.init_from),
        f"--encoder {args.encoder} needs --pretrained",
    )
    yield (
        args.encoder in ARCHITECTURES and args.subword_nodes is False,
        "--no-subword-nodes cannot be used with a pretrained model",
    )
    yield (
        any(rate <= 0 or not math.isfinite(rate) or updates < 1 for rate, updates in args.learning_rate_schedule or ()),
        "--learning-rate-schedule needs rates and numbers of updates above 0",
    )
