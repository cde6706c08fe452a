"""A training run from start to end. MXNet is loaded only after the options and the data have been checked."""

import logging
import os
import tempfile
from argparse import Namespace
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .corpus import Corpus, Source
from .data.preparation import prepare
from .errors import OptionError, TrainingError
from .files import PathLike
from .history import read_history
from .options import rules
from .options.groups import reading_from
from .options.parser import Parser
from .options.training import build_parser, resolve
from .pictures.plots import check_picture_file
from .run_folder import RunFolder
from .runtime import plan_threads

logger = logging.getLogger(__name__)

_LARGE_LAYER = 256


def train(source: Source, validation_source: Source, output: PathLike, **options: Any) -> Path:
    """Trains a model, or resumes the run in `output`, and returns that folder.

    Args:
        source: A file of training graphs, or `Graph` objects with `text`.
        validation_source: The same, for early stopping.
        output: The model folder.
        options: Any flag of sockeye-graph-train, with underscores: `preset="amr-g2s"`, `num_layers=(4, 1)`.

    Raises:
        SockeyeGraphError: An option, the data or the folder cannot be used, or training diverged.
    """
    parser = build_parser()
    sources = {"source": source, "validation_source": validation_source}
    in_memory = {name: value for name, value in sources.items() if not isinstance(value, str | os.PathLike)}
    given = parser.convert({**options, **sources, **dict.fromkeys(in_memory, "<graphs>"), "output": output})
    run(parser, *resolve(parser, given), in_memory)
    return Path(output)


def run(parser: Parser, args: Namespace, chosen: set[str], in_memory: Mapping[str, Source]) -> None:
    parser.require(args, "source", "validation_source", "output")
    if [args.source, args.target, args.validation_source, args.validation_target].count("-") > 1:
        raise OptionError("only one file can be standard input")
    if args.params and not os.path.isfile(args.params):
        raise OptionError(f"--params: {args.params} does not exist")
    if args.plot_curves:
        check_picture_file(args.plot_curves)

    plan_threads(is_large=max(args.rnn_num_hidden, args.graph_num_hidden, args.num_embed[1] or 0) >= _LARGE_LAYER)

    with ExitStack() as stack:
        workers = None
        if "dist" in args.kvstore:
            from .training.workers import Workers

            workers = Workers(args.kvstore, args.worker_timeout)
        if args.dry_run:
            args.output = stack.enter_context(tempfile.TemporaryDirectory())
        folder = RunFolder(args.output)
        is_leader = workers is None or workers.rank == 0
        if is_leader:
            stack.enter_context(folder.locked())
            _ready(folder, parser, args, chosen, in_memory)
        if workers:
            workers.wait_for_leader()
            if not is_leader:  # it reads the leader's data, but must have been started on the same
                folder.check_same_options(args)
                folder.check_same_data(_digests(_corpora(args, in_memory)))

        if folder.has_started and not folder.state.exists():
            logger.info("Training in %s has already finished.", folder.path)
        else:
            from .training.session import fit

            fit(args, folder, workers)
        if workers:
            workers.sum([0])  # the others may still be reading the folder
        if is_leader and not args.dry_run:
            _conclude(folder)


def _corpora(args: Namespace, in_memory: Mapping[str, Source]) -> dict[str, Corpus]:
    training = Corpus(in_memory.get("source", args.source), reading_from(args), args.target, args.source_graphs)
    validation = Corpus(
        in_memory.get("validation_source", args.validation_source),
        reading_from(args, expect_text=training.format == "text"),
        args.validation_target,
        args.val_source_graphs,
    )
    return {"training": training, "validation": validation}


def _digests(corpora: Mapping[str, Corpus]) -> dict[str, str]:
    return {name: corpus.digest() for name, corpus in corpora.items()}


def _ready(
    folder: RunFolder, parser: Parser, args: Namespace, chosen: set[str], in_memory: Mapping[str, Source]
) -> None:
    """Leaves the folder with this run's prepared data, unless the run has finished."""
    resumes = folder.has_started and not args.overwrite_output
    if resumes:
        folder.check_same_options(args)
    corpora = _corpora(args, in_memory)
    rules.check_format(parser, args, chosen, corpora["training"].format)
    if resumes and (folder.data.exists() or not folder.state.exists()):
        folder.check_same_data(_digests(corpora))
        return
    with folder.staging() as staged:
        prepare(args, corpora["training"], corpora["validation"], staged)
        if resumes:
            folder.check_same_data(_digests(corpora))
            folder.keep_data(staged)
        else:
            folder.begin(staged, args, _digests(corpora))


def _conclude(folder: RunFolder) -> None:
    if not folder.state.exists():
        folder.drop_data()
    history = read_history(folder.path)
    if history and history[-1].get("diverged"):
        raise TrainingError(
            f"training diverged: validation perplexity reached {history[-1]['perplexity-val']:.4g} (NaN or beyond "
            f"chance). {folder.path} keeps the best model until then; try a lower --initial-learning-rate"
        )
