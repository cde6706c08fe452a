"""Noise for training with placeholders, so that a model learns how graphs are told and not what they are about."""

from collections.abc import Sequence

import numpy as np

from .codec import Codec, Pair
from .vocabulary import EOS


class Renamer:
    """Numbers a pair's placeholders at random, and replaces some labels' pieces by random ones.

    Only a label that the target writes by its placeholder loses its pieces, so the target stays right. That is how
    the model meets names and predicates that it does not know, as it will in a new domain.
    """

    def __init__(self, codec: Codec, hint_noise: float) -> None:
        self.hint_noise = hint_noise
        self._slots = [np.array(ids) for ids in codec.slot_ids]
        self._size = len(codec.target_vocab)
        self._is_slot = np.isin(np.arange(self._size), np.concatenate(self._slots))
        ids = np.array(codec.source_vocab.encode(codec.tokenizer.inventory()))
        self._pieces = ids[ids > EOS]

    def __call__(self, pairs: Sequence[Pair], random: np.random.Generator) -> list[Pair]:
        """The pairs are of one graph, and go on sharing it."""
        graph = pairs[0].graph
        nodes, labels = graph.nodes, graph.labels
        is_slot = self._is_slot[nodes]
        is_drawn = random.random(self._size) < self.hint_noise  # for each placeholder, so that repeats agree
        is_written = np.all([np.isin(nodes, pair.tokens) for pair in pairs], axis=0)
        noisy = labels[is_slot & is_drawn[nodes] & is_written]
        nodes = np.where(np.isin(labels, noisy) & ~is_slot, random.choice(self._pieces, len(nodes)), nodes)
        renamed = np.arange(self._size)
        for ids in self._slots:
            renamed[ids] = random.permutation(ids)
        return [Pair(graph._replace(nodes=renamed[nodes]), renamed[pair.tokens], pair.pointers) for pair in pairs]
