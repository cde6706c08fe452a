"""From the options of training to its settings and its corpora."""

import json
import os
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sockeye import constants as C

from ...codec.fitting import VocabularySettings
from ...encoders.registry import GRAPH_ENCODERS
from ...errors import InputError, OptionError, Origin
from ...facts.generation.style import StyleCounter
from ...formats import objects
from ...formats.corpus import Corpus
from ...model.folder import parse_vocabulary
from ...model.info import ModelInfo, SearchDefaults
from ...pretrained.architectures import ARCHITECTURES
from ...system.devices import DeviceSettings
from ...system.files import PathLike
from ...training.node_vectors import require_width
from ...training.run_folder import RunFolder
from ...training.settings import TRAINING, VALIDATION, DataSettings, Schedule, TrainSettings
from . import encoders, groups
from .groups import inputs_from, settings_from
from .parser import Parser
from .presets import is_of_a_paper
from .resolving import CORPUS_OPTIONS, Resolved, resolve
from .training_flags import build_parser

Run = tuple[TrainSettings, dict[str, Corpus]]

_LARGE_LAYER = 256
_FILE_OPTIONS = (
    *CORPUS_OPTIONS,
    "config",
    "params",
    "source_vocab",
    "target_vocab",
    "edge_vocab",
    "init_from",
    "node_vectors",
)
# Where things are, when to stop and what to show. Data is compared by content.
_MAY_CHANGE = {
    *(set(C.ARGS_MAY_DIFFER) - {"seed"}),
    *_FILE_OPTIONS,
    *("output", "preset", "use_cpu", "device_ids", "disable_device_locking", "lock_dir", "lock_timeout"),
    *("worker_timeout", "loglevel", "plot_curves", "max_nodes", "max_edges", "max_nesting"),
    *("max_num_checkpoint_not_improved", "auto_epochs", "average_checkpoints", "self_test"),
}


def from_python(source: Any, validation_source: Any, output: PathLike, options: Mapping[str, Any]) -> Run:
    parser = build_parser()
    parser.refuse("it belongs to the command line", "self_test")
    sources = {"source": _paths_or_graphs(source), "validation_source": _paths_or_graphs(validation_source)}
    paths = {name: paths for name, (paths, _) in sources.items()}
    given = parser.convert({**options, **paths, "output": output})
    return from_options(parser, given, *(graphs for _, graphs in sources.values()))


def _paths_or_graphs(source: Any) -> tuple[Any, list[Any] | None]:
    if isinstance(source, str | os.PathLike):
        return source, None
    if objects.is_one_graph(source):
        raise InputError("expected a file's name, or a list of graphs")
    items = objects.listed(source)
    are_paths = all(isinstance(x, os.PathLike) or (isinstance(x, str) and x.lstrip()[:1] not in "(#{") for x in items)
    return (items, None) if items and are_paths else (objects.NAME, items)


def from_options(
    parser: Parser,
    given: Mapping[str, Any],
    graphs: list[Any] | None = None,
    validation_graphs: list[Any] | None = None,
) -> Run:
    resolved = resolve(parser, given, graphs)
    args, training = resolved.args, resolved.corpus
    parser.require(args, "validation_source", "output")
    if args.params and not os.path.isfile(args.params):
        raise OptionError(f"--params: {args.params} does not exist")
    if args.node_vectors and (args.params or args.init_from or args.pretrained):
        raise OptionError("--node-vectors is for a model that starts from scratch")
    if args.node_vectors and not RunFolder(args.output).has_started:
        require_width(args.node_vectors, args.num_embed[0])
    validation = Corpus(
        None if validation_graphs is not None else args.validation_source,
        resolved.reading(args.validation_target, expect_text=not training.kind.has_edges),
        args.validation_target,
        args.val_source_graphs,
        validation_graphs,
    )
    families = training.kind.family, validation.kind.family
    if all(families) and families[0] != families[1]:
        raise InputError(f"holds {families[1]}, but {training.name} holds {families[0]}", Origin(validation.name))
    devices = settings_from(DeviceSettings, args)
    decodes = args.decode_and_evaluate or args.optimized_metric in C.METRICS_REQUIRING_DECODER
    widest = max(args.rnn_num_hidden, args.graph_num_hidden, args.num_embed[1] or 0)
    settings = settings_from(
        TrainSettings,
        args,
        data=_data_settings(resolved),
        schedule=settings_from(Schedule, args, decays_linearly=args.learning_rate_scheduler_type == "linear-decay"),
        devices=devices,
        encoder_options=encoders.values_from(args),
        inputs=inputs_from(args, *_FILE_OPTIONS),
        flags=vars(args),
        lasting=_lasting(args, devices),
        is_large=widest >= _LARGE_LAYER or (args.decoder != "rnn" and widest >= _LARGE_LAYER // 2),
        has_wide_encoder=args.graph_num_hidden >= _LARGE_LAYER or args.encoder in ARCHITECTURES,
        pooled_dropout=bool(args.pooled_dropout),
        decodes=args.decode_and_evaluate if decodes else None,
        bucket_width=None if args.no_bucketing else args.bucket_width,
        freeze_embeddings=args.freeze_embeddings is not False,
    )
    return settings, {TRAINING: training, VALIDATION: validation}


def _data_settings(resolved: Resolved) -> DataSettings:
    args, base = resolved.args, resolved.base
    search = {name: value for name, value in vars(args).items() if value is not None}
    info = ModelInfo(
        pipeline=resolved.pipeline(),
        codec=resolved.codec(),
        join_bpe=bool(args.join_bpe),
        merges=args.target_bpe,
        source_format=resolved.corpus.format.name,
        parser=args.parser,
        pretokenized=bool(args.pretokenized),
        preset=resolved.preset,
        pretrained=base.info.pretrained if base else None,
        search=settings_from(SearchDefaults, Namespace(**search)),
    )
    is_default = resolved.corpus.kind.has_facts and not is_of_a_paper(resolved.preset)
    if args.graph_parts and not resolved.corpus.kind.has_facts:
        raise OptionError("--graph-parts needs triples")
    parts = is_default if args.graph_parts is None else args.graph_parts
    vocabulary, shares = vocabulary_settings(args), is_default and not args.length_task  # which reads each row's length
    hook = StyleCounter() if resolved.corpus.kind.has_facts else None
    return DataSettings(
        info, vocabulary, args.max_seq_len, _max_diameter(args), base, args.pretrained, parts, shares, hook
    )


def _max_diameter(args: Namespace) -> int:
    return (
        GRAPH_ENCODERS[args.encoder].max_diameter(encoders.values_from(args)) if args.encoder in GRAPH_ENCODERS else 0
    )


def vocabulary_settings(args: Namespace) -> VocabularySettings:
    source, target = (groups.read_vocabulary(path, parse_vocabulary) for path in (args.source_vocab, args.target_vocab))
    is_tied = args.weight_tying and "src" in args.weight_tying_type
    is_shared = bool(args.shared_vocab or is_tied or args.placeholders or args.encoder in ARCHITECTURES)
    if is_shared and source and target and source.ids != target.ids:
        raise OptionError("--source-vocab and --target-vocab differ, but --shared-vocab or --weight-tying needs one")
    return VocabularySettings(
        merges=args.target_bpe,
        min_count=args.word_min_count,
        most=args.num_words,
        multiple_of=args.pad_vocab_to_multiple_of,
        shared=is_shared,
        given=(source, target),
        edge_types=groups.edge_types_from(args),
    )


def _lasting(args: Namespace, devices: DeviceSettings) -> dict[str, Any]:
    """The options that a resumed run must share, as they look after a trip through JSON."""
    options = {f"--{name.replace('_', '-')}": value for name, value in vars(args).items() if name not in _MAY_CHANGE}
    options["--pretrained"] = args.pretrained and Path(args.pretrained).name  # its folder may move
    options["whether there is an --init-from"] = bool(args.init_from)
    options["the number of devices"] = devices.count  # each has its own optimizer state
    options["the number of workers"] = os.environ.get("DMLC_NUM_WORKER") if "dist" in args.kvstore else "1"
    return json.loads(json.dumps(options))
