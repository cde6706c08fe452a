"""Training pairs on disk, read a batch at a time, so that a corpus's size does not strain memory."""

import os
from array import array
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..codec.codec import Pair
from ..codec.packing import Numbered


def write_store(path: Path, pairs: Iterable[Pair], with_siblings: bool = False) -> None:
    """`with_siblings` notes which pairs are of the same graph as the one before."""
    sizes, num_factors, highest_id = array("i"), 0, 0
    is_sibling, previous = bytearray(), None
    with path.with_suffix(".pairs").open("wb") as records:
        for graph, tokens, pointers in pairs:
            parts = [graph.nodes, graph.positions, graph.labels, graph.edges.ravel(), tokens, pointers]
            if graph.factors is not None:
                num_factors = graph.factors.shape[1]
                parts.append(graph.factors.ravel())
            records.write(np.concatenate(parts, dtype=np.int32).data)
            sizes.extend((len(graph.nodes), len(graph.edges), len(tokens), graph.diameter))
            is_sibling.append(with_siblings and graph is previous)
            previous = graph
            highest_id = max(highest_id, *tokens.tolist())
    table = np.array(sizes, np.int32).reshape(-1, 4)
    counts = {"num_factors": num_factors, "highest_id": highest_id}
    np.savez(path.with_suffix(".npz"), sizes=table, is_sibling=np.frombuffer(is_sibling, bool), **counts)


class Store:
    def __init__(self, path: Path) -> None:
        with np.load(path.with_suffix(".npz")) as tables:
            self._sizes = tables["sizes"]
            self.num_nodes, self.num_edges, self.target_lengths, _ = self._sizes.T
            is_sibling = tables["is_sibling"] if "is_sibling" in tables else np.zeros(len(self._sizes), bool)
            self.graph_numbers = np.cumsum(~is_sibling)
            self._records, lengths = self._open(path, tables)
        self._offsets = 4 * np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        if self._records.stat().st_size != self._offsets[-1]:
            raise ValueError(f"{self._records.name} has the wrong size")

    def _open(self, path: Path, tables: np.lib.npyio.NpzFile) -> tuple[Path, np.ndarray]:
        """The file of records, and each record's length."""
        self.num_factors, self.highest_id = int(tables["num_factors"]), int(tables["highest_id"])
        lengths = (3 + self.num_factors) * self.num_nodes + 3 * self.num_edges + 2 * self.target_lengths
        return path.with_suffix(".pairs"), lengths

    def __len__(self) -> int:
        return len(self._sizes)

    def within(self, max_seq_len: tuple[int, int]) -> np.ndarray:
        """The indices of the pairs within --max-seq-len."""
        return np.flatnonzero((self.num_nodes <= max_seq_len[0]) & (self.target_lengths <= max_seq_len[1]))

    def read(self, indices: Iterable[int]) -> list[Pair]:
        pairs = []
        with self._records.open("rb", buffering=0) as records:
            for index in indices:
                start, end = self._offsets[index : index + 2].tolist()
                record = np.frombuffer(os.pread(records.fileno(), end - start, start), np.int32)
                pairs.append(self._pair(record, *self._sizes[index].tolist()))
        return pairs

    def _pair(self, record: np.ndarray, n: int, m: int, t: int, diameter: int) -> Pair:
        nodes, positions, labels = record[: 3 * n].reshape(3, n)
        targets = 3 * (n + m)
        factors = record[targets + 2 * t :].reshape(n, -1) if self.num_factors else None
        graph = Numbered(nodes, positions, record[3 * n : targets].reshape(m, 3), diameter, labels, factors)
        return Pair(graph, *record[targets : targets + 2 * t].reshape(2, t))


class Format1Store(Store):
    """The prepared data of an unfinished run of format 1. Its records hold provisional numbers and whole words."""

    def _open(self, path: Path, tables: np.lib.npyio.NpzFile) -> tuple[Path, np.ndarray]:
        lengths = 2 * self.num_nodes + 3 * self.num_edges + 2 * self.target_lengths
        self.target_lengths = tables["target_lengths"]
        self._node_ids, self._edge_ids = tables["node_ids"], tables["edge_ids"]
        self._widths, self._token_ids = tables["widths"], tables["token_ids"]
        self._first_tokens = np.cumsum(self._widths) - self._widths
        self.num_factors, self.highest_id = 0, int(self._token_ids.max())
        return path.with_suffix(".records"), lengths

    def _pair(self, record: np.ndarray, n: int, m: int, t: int, diameter: int) -> Pair:
        edges = record[2 * n : 2 * n + 3 * m].reshape(m, 3).copy()
        edges[:, 2] = self._edge_ids[edges[:, 2]]
        words, pointers = record[-2 * t : -t], record[-t:]
        widths = self._widths[words]
        # Token k of the target is token (k - where its word starts) of that word.
        shifts = np.repeat(self._first_tokens[words] - (np.cumsum(widths) - widths), widths)
        tokens = self._token_ids[shifts + np.arange(len(shifts))]
        graph = Numbered(self._node_ids[record[:n]], record[n : 2 * n], edges, diameter)
        return Pair(graph, tokens, np.repeat(pointers, widths))
