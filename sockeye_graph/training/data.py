"""Prepared data, in the form that Sockeye's training asks for."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sockeye import constants as C
from sockeye.data_io import DataConfig, DataStatistics

from ..codec.renaming import Renamer
from ..counting import plural
from ..encoders.registry import GRAPH_ENCODERS
from ..system import gpus
from .iterator import Batching, GraphIterator
from .preparation import PreparedData
from .settings import TRAINING, VALIDATION, TrainSettings
from .workers import Workers

logger = logging.getLogger(__name__)


class Loaded(NamedTuple):
    training: GraphIterator
    validation: GraphIterator
    config: DataConfig
    source_vocabs: list[dict[str, int]]
    target_vocab: dict[str, int]


def load_data(settings: TrainSettings, data: PreparedData, contexts: Sequence[Any], workers: Workers | None) -> Loaded:
    codec, max_seq_len = data.codec, settings.data.max_seq_len
    count, rank = (workers.count, workers.rank) if workers else (1, 0)
    is_gpu = gpus.is_gpu(contexts[0])
    batching = Batching(
        batch_size=settings.batch_size * count,
        by_words=settings.batch_type == C.BATCH_TYPE_WORD,
        bucket_width=settings.bucket_width,
        with_structure=codec.pipeline.has_edges,
        first_pointer=len(codec.target_vocab),
        most_nodes=settings.max_batch_nodes and settings.max_batch_nodes * count,
        counts_real_nodes=codec.pipeline.has_edges and settings.has_wide_encoder and not is_gpu,
        devices=len(contexts),
        workers=count,
        rank=rank,
        padded=_cheap_to_pad(settings) if is_gpu else (),
    )
    kept = {name: store.within(max_seq_len) for name, store in data.stores.items()}
    for name, store in data.stores.items():
        if left_out := len(store) - len(kept[name]):
            message = "left out %d of %d %s pairs, which are longer than --max-seq-len %d:%d"
            logger.warning(message, left_out, len(store), name, *max_seq_len)
    renamer = Renamer(codec, settings.hint_noise) if codec.settings.placeholders else None
    training = GraphIterator(data.stores[TRAINING], kept[TRAINING], batching, settings.seed, renamer)
    validation = GraphIterator(data.stores[VALIDATION], kept[VALIDATION], batching)
    training.make_room_for(validation)
    pairs, batches = plural(training.num_pairs, "pair"), plural(len(training), "batch", "es")
    sizes = len(codec.source_vocab), len(codec.target_vocab)
    logger.info("Training on %s, in %s an epoch; vocabularies of %d and %d.", pairs, batches, *sizes)

    target_vocab = codec.target_vocab.with_pointers(max_seq_len[0] if codec.settings.copy else 0)
    source_vocab = target_vocab if settings.data.vocabulary.shared else codec.source_vocab.ids
    source_vocabs = [source_vocab, *(vocab.ids for vocab in codec.factor_vocabs)]
    config = DataConfig(
        _statistics(data, kept[TRAINING]), max_seq_len[0], max_seq_len[1] + 1, len(source_vocabs), source_with_eos=False
    )
    return Loaded(training, validation, config, source_vocabs, target_vocab)


def _cheap_to_pad(settings: TrainSettings) -> list[str]:
    """The axes that cost a GPU little to pad.

    A recurrent layer takes time for each step, and the length task would count spare rows.
    """
    encoder, flags = settings.flags["encoder"], settings.flags
    is_recurrent = GRAPH_ENCODERS[encoder].is_recurrent if encoder in GRAPH_ENCODERS else encoder == C.RNN_NAME
    axes = {"nodes": not is_recurrent, "steps": flags["decoder"] != C.RNN_NAME, "rows": not flags["length_task"]}
    return [axis for axis, is_cheap in axes.items() if is_cheap]


def _statistics(data: PreparedData, kept: np.ndarray) -> DataStatistics:
    store = data.stores[TRAINING]
    nodes, lengths = store.num_nodes[kept], store.target_lengths[kept]
    return DataStatistics(
        num_sents=len(kept),
        num_discarded=len(store) - len(kept),
        num_tokens_source=int(nodes.sum()),
        num_tokens_target=int(lengths.sum()),
        num_unks_source=None,
        num_unks_target=None,
        max_observed_len_source=int(nodes.max()),
        max_observed_len_target=int(lengths.max()),
        size_vocab_source=len(data.codec.source_vocab),
        size_vocab_target=len(data.codec.target_vocab),
        length_ratio_mean=float((lengths / nodes).mean()),
        length_ratio_std=float((lengths / nodes).std()),
        buckets=[],
        num_sents_per_bucket=[],
        mean_len_target_per_bucket=[],
    )
