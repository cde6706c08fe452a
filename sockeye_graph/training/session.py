"""Runs `sockeye.train.train` on a prepared folder, with our data, devices, trainer and checkpoint decoder."""

import logging
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sockeye.train
import yaml
from sockeye import constants as C
from sockeye.data_io import DataConfig, DataStatistics
from sockeye.utils import SockeyeError

from ..data import preparation
from ..data.store import Store
from ..devices import choose_devices
from ..errors import OptionError
from ..files import open_output
from ..model_folder import ModelFolder, reading
from ..run_folder import RunFolder
from .iterator import Batching, GraphIterator
from .replicas import ReplicatedTrainer
from .trainer import Trainer
from .validation import CheckpointDecoder
from .workers import Workers

logger = logging.getLogger(__name__)


def fit(args: Namespace, folder: RunFolder, workers: Workers | None) -> None:
    with ExitStack() as stack:
        output = folder.path
        if workers and workers.rank > 0:
            output = stack.enter_context(_private_copy(folder))
            args = Namespace(**{**vars(args), "plot_curves": None, "keep_last_params": 1})
        if workers:
            workers.sum([0])  # the leader must not move on while the others copy its state
        stack.enter_context(_logging_to(output / C.LOG_NAME, args.loglevel, mute=output != folder.path))
        contexts = choose_devices(args.device_ids, args.use_cpu, args.disable_device_locking, args.lock_dir, stack)
        with open_output(output / C.ARGS_STATE_NAME) as saved:
            yaml.safe_dump(vars(args), saved)

        data = ModelFolder(folder.data)
        train_iter, valid_iter, data_config = _load_data(args, data, len(contexts), workers)
        pointers = data_config.max_seq_len_source if data.info.copy else 0
        target_vocab = data.target_vocab.with_pointers(pointers)
        source_vocab = target_vocab if preparation.shares_vocabulary(args) else data.source_vocab.ids
        decoder = None
        if args.decode_and_evaluate or args.optimized_metric in C.METRICS_REQUIRING_DECODER:
            decoder = CheckpointDecoder(data, output, contexts[-1], args.decode_and_evaluate, workers)
        is_replicated = bool(workers) or len(contexts) > 1
        try:
            sockeye.train.train(
                _sockeye_arguments(args, output, data, len(train_iter), is_replicated),
                open_output=lambda *_: folder.state.exists(),
                determine_context=lambda **_: contexts,
                create_data=lambda **_: (train_iter, valid_iter, data_config, [source_vocab], target_vocab),
                create_decoder=lambda *_: decoder,
                create_trainer=partial(ReplicatedTrainer, args, workers) if is_replicated else partial(Trainer, args),
            )
        except SockeyeError as error:
            raise OptionError(str(error)) from None


def _sockeye_arguments(
    args: Namespace, output: Path, data: ModelFolder, batches: int, is_replicated: bool
) -> Namespace:
    interval = args.checkpoint_interval or -(-batches // args.update_interval)
    # Sockeye counts --max-checkpoints from each start, so that a resumed run would go further than an undisturbed one.
    limits = [args.max_updates, args.max_checkpoints and args.max_checkpoints * interval, 0 if args.dry_run else None]
    if args.learning_rate_scheduler_type == C.LR_SCHEDULER_LINEAR_DECAY and args.max_num_epochs is not None:
        limits.append(args.max_num_epochs * batches // args.update_interval)
    changes = {
        "output": str(output),
        "dry_run": False,
        "checkpoint_interval": interval,
        "max_updates": min((limit for limit in limits if limit is not None), default=None),
        "max_checkpoints": None,
        "attention_based_copying": data.info.copy,
        "num_edge_types": len(data.info.edge_types),
        "no_bucketing": False,  # the iterator sees to it
        "kvstore": "local",
        "loss_normalization_type": "batch" if is_replicated else args.loss_normalization_type,
    }
    return Namespace(**{**vars(args), **changes})


def _load_data(
    args: Namespace, data: ModelFolder, devices: int, workers: Workers | None
) -> tuple[GraphIterator, GraphIterator, DataConfig]:
    count, rank = (workers.count, workers.rank) if workers else (1, 0)
    batching = Batching(
        batch_size=args.batch_size * count,
        by_words=args.batch_type == C.BATCH_TYPE_WORD,
        bucket_width=None if args.no_bucketing else args.bucket_width,
        with_structure=data.info.pipeline.view != "sequence",
        first_pointer=len(data.target_vocab),
        devices=devices,
        workers=count,
        rank=rank,
    )

    def load(name: str) -> tuple[Store, np.ndarray]:
        with reading(data.path):
            store = Store(data.path / name)
        kept = preparation.short_enough(store, args.max_seq_len)
        if left_out := len(store) - len(kept):
            message = "left out %d of %d %s pairs, which are longer than --max-seq-len %d:%d"
            logger.warning(message, left_out, len(store), name, *args.max_seq_len)
        return store, kept

    store, kept = load(preparation.TRAINING)
    train_iter = GraphIterator(store, kept, batching, args.seed)
    valid_iter = GraphIterator(*load(preparation.VALIDATION), batching)
    train_iter.make_room_for(valid_iter)
    sizes = len(data.source_vocab), len(data.target_vocab)
    logger.info(
        "Training on %d graphs, in %d batches an epoch; vocabularies of %d and %d.", len(kept), len(train_iter), *sizes
    )

    nodes, lengths = store.num_nodes[kept], store.target_lengths[kept]
    statistics = DataStatistics(
        num_sents=len(kept),
        num_discarded=len(store) - len(kept),
        num_tokens_source=int(nodes.sum()),
        num_tokens_target=int(lengths.sum()),
        num_unks_source=None,
        num_unks_target=None,
        max_observed_len_source=int(nodes.max()),
        max_observed_len_target=int(lengths.max()),
        size_vocab_source=sizes[0],
        size_vocab_target=sizes[1],
        length_ratio_mean=float((lengths / nodes).mean()),
        length_ratio_std=float((lengths / nodes).std()),
        buckets=[],
        num_sents_per_bucket=[],
        mean_len_target_per_bucket=[],
    )
    longest_source, longest_target = args.max_seq_len
    config = DataConfig(statistics, longest_source, longest_target + 1, num_source_factors=1, source_with_eos=False)
    return train_iter, valid_iter, config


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
    handler = _LogFile(path, encoding="utf-8")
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
