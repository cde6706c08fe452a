"""Runs `sockeye.train.train` on prepared data, with our batches, devices, trainer and checkpoint decoder."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import mxnet as mx
import sockeye.train
import yaml
from sockeye import constants as C
from sockeye.utils import SockeyeError

from ..decoders.registration import register_with_sockeye
from ..errors import OptionError, TrainingError
from ..pretrained.checkpoint import Checkpoint
from ..system.devices import choose_devices
from ..system.files import open_output
from ..system.runtime import last_line, memory_advice
from ..system.threads import one_thread_pool
from .arguments import sockeye_arguments
from .data import load_data
from .model import GraphTrainingModel
from .preparation import PreparedData
from .replicas import ReplicatedTrainer
from .run_folder import RunFolder
from .settings import TrainSettings
from .trainer import Trainer
from .validation import CheckpointDecoder
from .workers import Workers


def fit(
    settings: TrainSettings,
    data: PreparedData,
    folder: RunFolder,
    checkpoint: Checkpoint | None,
    workers: Workers | None,
) -> None:
    with ExitStack() as stack:
        output = folder.path
        if workers and workers.rank > 0:
            output = stack.enter_context(_private_copy(folder))
            flags = {**settings.flags, "keep_last_params": 1}
            settings = replace(settings, flags=flags, plot_curves=None, average_checkpoints=0)
        if workers:
            workers.sum([0])  # the leader must not move on while the others copy its state
        stack.enter_context(_logging_to(output / C.LOG_NAME, settings.loglevel, mute=output != folder.path))
        contexts = choose_devices(settings.devices, stack)
        if not settings.inputs.find(output / C.ARGS_STATE_NAME):
            with open_output(output / C.ARGS_STATE_NAME) as saved:
                yaml.safe_dump(dict(settings.flags), saved)
        _train(settings, data, output, contexts, checkpoint, workers)


def rehearse(settings: TrainSettings, data: PreparedData, checkpoint: Checkpoint | None) -> None:
    """Builds the model out of sight, so that what only Sockeye finds wrong is found before a model is replaced."""
    with tempfile.TemporaryDirectory(dir=data.path) as scratch, ExitStack() as stack:
        stack.enter_context(_logging_to(Path(scratch, C.LOG_NAME), settings.loglevel, mute=True))
        contexts = choose_devices(settings.devices, stack)
        _train(replace(settings, dry_run=True, kvstore="local"), data, Path(scratch), contexts, checkpoint, None)


@one_thread_pool()
def _train(
    settings: TrainSettings,
    data: PreparedData,
    output: Path,
    contexts: list[Any],
    checkpoint: Checkpoint | None,
    workers: Workers | None,
) -> None:
    register_with_sockeye()
    loaded = load_data(settings, data, contexts, workers)
    decoder = None
    if settings.decodes is not None:
        decoder = CheckpointDecoder(data, output, contexts[-1], settings.decodes, workers)
    is_replicated = bool(workers) or len(contexts) > 1
    trainer = partial(ReplicatedTrainer, workers) if is_replicated else Trainer
    try:
        with memory_advice("lower --batch-size, --max-batch-nodes, --max-seq-len or the model's size"):
            sockeye.train.train(
                sockeye_arguments(settings, data.info, output, loaded.training, is_replicated),
                open_output=lambda *_: False,  # so that the vocabularies are written at every start, for the manifest
                determine_context=lambda **_: contexts,
                create_data=lambda **_: loaded,
                model_class=partial(GraphTrainingModel, settings, data),
                create_decoder=lambda *_: decoder,
                create_trainer=partial(trainer, settings, data, checkpoint),
            )
    except SockeyeError as error:
        raise OptionError(str(error)) from None
    except mx.MXNetError as error:
        raise TrainingError(f"MXNet cannot run this model: {last_line(error)}") from error


@contextmanager
def _private_copy(folder: RunFolder) -> Iterator[Path]:
    """A scratch folder for a worker other than the leader, holding what it needs to resume."""
    with tempfile.TemporaryDirectory(prefix="sockeye-graph-worker-") as name:
        scratch = Path(name)
        if folder.state.exists():
            shutil.copytree(folder.state, scratch / folder.state.name)
            for path in folder.path.glob("mx_optimizer_*.pkl"):
                shutil.copy(path, scratch)
            for path in folder.path.glob(C.PARAMS_PREFIX + "[0-9]*"):
                (scratch / path.name).symlink_to(path.resolve())
        yield scratch


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported when the checkpoint meets it, not at every line of the log."""


@contextmanager
def _logging_to(path: Path, level: str, mute: bool) -> Iterator[None]:
    """Sends Sockeye's detail to the file alone, and our messages there as well. Afterwards all is as it was."""
    handler = _LogFile(path, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter("[%(asctime)s:%(levelname)s:%(name)s] %(message)s"))
    theirs, ours = logging.getLogger("sockeye"), logging.getLogger("sockeye_graph")
    before: list[Any] = [(log, log.level, log.propagate) for log in (theirs, ours)]
    theirs.setLevel(level)
    theirs.propagate = False
    if mute:
        ours.setLevel(logging.ERROR)
    for log in (theirs, ours):
        log.addHandler(handler)
    try:
        yield
    finally:
        for log, old_level, propagate in before:
            log.removeHandler(handler)
            log.propagate = propagate
            log.setLevel(old_level)
        with suppress(OSError):
            handler.close()
