"""A corpus on disk, written in one pass and read a batch at a time, so that its size does not strain memory.

Vocabularies are known only after that pass. So records hold provisional numbers, given in order of first
appearance, and small tables turn them into ids as they are read.
"""

import os
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..pipeline import Example
from ..subwords import Words
from ..transforms.distance import diameter
from .packing import Numbered
from .targets import mark_words, tokens_of

Encode = Callable[[Iterable[str]], list[int]]


class Pair(NamedTuple):
    graph: Numbered
    tokens: np.ndarray  # the target's ids
    pointers: np.ndarray  # for each token, the node that it copies, or NO_POINTER


class StoreWriter:
    def __init__(self, path: Path, copy: bool, max_diameter: int) -> None:
        self.path, self.copy, self.max_diameter = path, copy, max_diameter
        self.node_counts: Counter[str] = Counter()
        self.word_counts: Counter[tuple[str, bool]] = Counter()
        self.edge_types: dict[str, int] = defaultdict(count().__next__)
        self._nodes: dict[str, int] = defaultdict(count().__next__)
        self._words: dict[tuple[str, bool], int] = defaultdict(count().__next__)
        self._sizes = array("i")
        self._all_words = array("i")

    def write(self, examples: Iterable[Example]) -> None:
        with self.path.with_suffix(".records").open("wb") as records:
            for example in examples:
                records.write(self._record(example))

    def _record(self, example: Example) -> "array[int]":
        nodes, edges, types = example.nodes, example.edges, self.edge_types
        words, pointers = mark_words(example, self.copy)
        self.node_counts.update(nodes)
        self.word_counts.update(words)
        numbers = [self._words[word] for word in words]
        self._all_words.extend(numbers)
        self._sizes.extend((len(nodes), len(edges), len(words), diameter(len(nodes), edges, self.max_diameter)))
        ends = [number for a, b, label in edges for number in (a, b, types[label])]
        return array("i", [*map(self._nodes.__getitem__, nodes), *example.positions, *ends, *numbers, *pointers])

    def finish(self, encode_nodes: Encode, encode_edges: Encode, encode_tokens: Encode, splitter: Words) -> None:
        """Writes the index, and the tables from provisional numbers to ids."""
        pieces = [encode_tokens(tokens_of(word, splitter)) for word in self._words]
        widths = np.array([len(ids) for ids in pieces], np.int32)
        sizes = np.array(self._sizes, np.int32).reshape(-1, 4)
        first_words = np.cumsum(sizes[:, 2]) - sizes[:, 2]
        np.savez(
            self.path.with_suffix(".npz"),
            sizes=sizes,
            target_lengths=np.add.reduceat(widths[np.frombuffer(self._all_words, np.int32)], first_words),
            node_ids=np.array(encode_nodes(self._nodes), np.int32),
            edge_ids=np.array(encode_edges(self.edge_types), np.int32),
            widths=widths,
            token_ids=np.fromiter(chain.from_iterable(pieces), np.int32),
        )


class Store:
    def __init__(self, path: Path) -> None:
        self._records = path.with_suffix(".records")
        with np.load(path.with_suffix(".npz")) as tables:
            self._sizes = tables["sizes"]
            self.target_lengths = tables["target_lengths"]
            self._node_ids, self._edge_ids = tables["node_ids"], tables["edge_ids"]
            self._widths, self._token_ids = tables["widths"], tables["token_ids"]
        self.num_nodes, self.num_edges, num_words, _ = self._sizes.T
        lengths = 2 * self.num_nodes + 3 * self.num_edges + 2 * num_words
        self._offsets = 4 * np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        self._first_tokens = np.cumsum(self._widths) - self._widths
        if self._records.stat().st_size != self._offsets[-1]:
            raise ValueError(f"{self._records.name} has the wrong size")

    def __len__(self) -> int:
        return len(self._sizes)

    def read(self, indices: Iterable[int]) -> list[Pair]:
        with self._records.open("rb", buffering=0) as records:
            return [self._pair(records.fileno(), index) for index in indices]

    def _pair(self, descriptor: int, index: int) -> Pair:
        start, end = self._offsets[index : index + 2].tolist()
        n, m, t, longest_path = self._sizes[index].tolist()
        record = np.frombuffer(os.pread(descriptor, end - start, start), np.int32)
        edges = record[2 * n : 2 * n + 3 * m].reshape(m, 3).copy()
        edges[:, 2] = self._edge_ids[edges[:, 2]]
        words, pointers = record[-2 * t : -t], record[-t:]
        widths = self._widths[words]
        # Token k of the target is token (k - where its word starts) of that word.
        shifts = np.repeat(self._first_tokens[words] - (np.cumsum(widths) - widths), widths)
        tokens = self._token_ids[shifts + np.arange(len(shifts))]
        graph = Numbered(self._node_ids[record[:n]], record[n : 2 * n], edges, longest_path)
        return Pair(graph, tokens, np.repeat(pointers, widths))
