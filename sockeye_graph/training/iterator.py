"""Batches of graphs for Sockeye's trainer."""

import json
import warnings
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import mxnet as mx
import numpy as np
from sockeye import constants as C

from ..codec.codec import Pair
from ..codec.packing import edge_room, mark_repeats, num_columns, pack, real_nodes
from ..codec.pointers import NO_POINTER
from ..codec.renaming import Renamer
from ..codec.vocabulary import BOS, EOS
from ..counting import ceil_div, round_up
from .store import Store

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # gluonnlp redefines an optimizer that MXNet has since gained
    from gluonnlp.data import FixedBucketSampler

_SHARES = 8  # of its rows that a batch may encode, as each is one more shape to bind


@dataclass(frozen=True)
class Batching:
    batch_size: int  # over all workers
    by_words: bool
    bucket_width: int | None  # None puts everything in one bucket
    with_structure: bool
    first_pointer: int  # the id of the pointer to node 0
    most_nodes: int | None = None  # in a batch over all workers, padding included
    counts_real_nodes: bool = False
    devices: int = 1
    workers: int = 1
    rank: int = 0
    padded: Collection[str] = ()  # those of nodes, steps and rows that may be padded generously, for fewer shapes


class Shape(NamedTuple):
    """Sockeye's bucket key. Each distinct one is bound once."""

    nodes: int
    steps: int
    rows: int
    columns: int
    real_nodes: int = 0  # on each device, at most; 0 if it is not worth telling
    graphs: int = 0  # the first rows, which hold every distinct graph; 0 if all rows are encoded


class GraphIterator(mx.io.DataIter):
    """Yields every example exactly once an epoch, in batches of similar node count and target length.

    Where a bucket runs out, its last batch is filled from the nearest buckets, not with repeats. Which
    places of which buckets make a batch is planned once; each epoch shuffles the buckets' members and the
    batches. So the state is just the epoch and the place in it.
    """

    def __init__(
        self,
        store: Store,
        indices: np.ndarray,
        batching: Batching,
        seed: int | None = None,
        renamer: Renamer | None = None,
    ) -> None:
        """With no seed there is no shuffling."""
        super().__init__(batching.batch_size)
        self.store, self.batching, self.seed, self.renamer = store, batching, seed, renamer
        self.num_pairs = len(indices)
        lengths = np.stack([store.num_nodes[indices], store.target_lengths[indices] + 1], axis=1)
        numbers = store.graph_numbers[indices]
        if (numbers[1:] == numbers[:-1]).any():  # a graph's references go into one bucket, and stay together there
            most = np.zeros(numbers.max() + 1, int)
            np.maximum.at(most, numbers, lengths[:, 1])
            lengths[:, 1] = most[numbers]
        longest = lengths.max(axis=0)
        keys = np.unique(np.minimum(_round_up(lengths, batching.bucket_width or 2 * longest.max()), longest), axis=0)
        sampler = FixedBucketSampler(
            lengths, len(lengths), num_buckets=None, bucket_keys=list(map(tuple, keys.tolist()))
        )
        # With a batch as large as the corpus, the sampler yields whole buckets, the largest key first.
        self._buckets = [indices[members] for members in sampler][::-1]
        self._plan = self._make_plan(np.array(sampler._bucket_keys))  # it drops a key that no pair ends up under
        self.shapes = sorted({shape for shape, _ in self._plan})
        self.make_room_for(self)
        self._start(epoch=0)

    def __len__(self) -> int:
        return len(self._plan)

    def _make_plan(self, keys: np.ndarray) -> list[tuple[Shape, list[tuple[int, slice]]]]:
        batching, store = self.batching, self.store
        left = np.array([len(bucket) for bucket in self._buckets])
        most_edges = np.array([store.num_edges[bucket].max() for bucket in self._buckets])
        plan = []
        for start in np.argsort(-keys.sum(axis=1), kind="stable"):
            size = batching.batch_size
            if batching.by_words:
                size = max(1, round(size / (store.target_lengths[self._buckets[start]].mean() + 1)))
            if batching.most_nodes:
                size = max(1, min(size, batching.most_nodes // keys[start][0]))
            while left[start]:
                key, room, parts, bucket = keys[start], size, [], start
                while room and left.any():
                    if not left[bucket]:  # growing the batch's shape pads every row, so it costs more
                        distance = np.maximum(key - keys, 3 * (keys - key)).sum(axis=1)
                        fits = (left > 0) & (keys[:, 0] * size <= (batching.most_nodes or np.inf))
                        if not fits.any():
                            break
                        bucket = np.where(fits, distance, np.inf).argmin()
                    taken = min(room, left[bucket])
                    parts.append((int(bucket), slice(left[bucket] - taken, left[bucket])))
                    left[bucket] -= taken
                    room -= taken
                    key = np.maximum(key, keys[bucket])
                nodes, steps = key.tolist()
                rows = ceil_div(int(size - room), batching.workers * batching.devices) * batching.devices
                edges = int(most_edges[keys[:, 0] <= nodes].max())
                columns = num_columns(nodes, edges, batching.with_structure, store.num_factors)
                plan.append((Shape(nodes, steps, rows, columns), parts))
        shapes = self._fewer_shapes([shape for shape, _ in plan])
        return [(shapes[shape], parts) for shape, parts in plan]

    def _fewer_shapes(self, shapes: list[Shape]) -> dict[Shape, Shape]:
        """A padded size grows to the largest of those that have the same next power of two."""
        padded, store = self.batching.padded, self.store
        if not padded:
            return {shape: shape for shape in shapes}
        families = defaultdict(list)
        for shape in shapes:
            sizes = shape._asdict()
            key = ((sizes[axis] - 1).bit_length() if axis in padded else sizes[axis] for axis in ("nodes", "steps"))
            families[(*key, "rows" in padded or shape.rows)].append(shape)
        merged: dict[Shape, Shape] = {}
        for family in families.values():
            nodes, steps, rows, *_ = map(max, zip(*family, strict=True))
            edges = max(edge_room(member.nodes, member.columns - 1 - store.num_factors) for member in family)
            columns = num_columns(nodes, edges, self.batching.with_structure, store.num_factors)
            merged |= dict.fromkeys(family, Shape(nodes, steps, rows, columns))
        return merged

    def make_room_for(self, other: "GraphIterator") -> None:
        """Announces a shape whose inputs are as large as any batch's of either iterator, as all share its memory.

        It need not be as long as the longest batch, which may have few rows.
        """
        nodes, steps, rows, columns, *_ = np.array(self.shapes + other.shapes).T
        devices = self.batching.devices
        needed = round_up(max(ceil_div((rows * size).max(), size.max()) for size in (nodes, steps)), devices)
        length, duration = (ceil_div((rows * size).max(), needed) for size in (nodes, steps))
        width = columns.max()
        if self.batching.with_structure:
            width += round_up(max(0, ceil_div((rows * nodes * columns).max(), needed * length) - width), 3)
        self.default_bucket_key = Shape(*map(int, (length, duration, needed, width)))
        self.provide_data, self.provide_label = describe(self.default_bucket_key)

    def _start(self, epoch: int, place: int = 0) -> None:
        self._epoch, self._place = epoch, place
        self._members, self._order = self._buckets, np.arange(len(self._plan))
        if self.seed is not None:
            random = np.random.default_rng([self.seed, epoch])
            self._members = [self._shuffled(bucket, random) for bucket in self._buckets]
            random.shuffle(self._order)

    def _shuffled(self, bucket: np.ndarray, random: np.random.Generator) -> np.ndarray:
        graphs, owners = np.unique(self.store.graph_numbers[bucket], return_inverse=True)
        places = np.argsort(random.permutation(len(graphs)))
        return bucket[np.argsort(places[owners], kind="stable")]

    def reset(self) -> None:
        self._start(self._epoch + 1)

    def iter_next(self) -> bool:
        return self._place < len(self._plan)

    def next(self) -> mx.io.DataBatch:
        if not self.iter_next():
            raise StopIteration
        shape, parts = self._plan[self._order[self._place]]
        self._place += 1
        indices = np.concatenate([self._members[bucket][places] for bucket, places in parts])
        share = indices[self.batching.rank :: self.batching.workers]
        pairs, owners = self._read(share)

        # A copied word is predicted as a pointer, but fed back as the word. Spare rows have no labels, so no loss.
        target, label = np.zeros((2, shape.rows, shape.steps), np.float32)
        target[:, 0] = BOS
        for row, (_, tokens, pointers) in enumerate(pairs):
            target[row, 1 : len(tokens) + 1] = tokens
            label[row, : len(tokens)] = np.where(pointers == NO_POINTER, tokens, self.batching.first_pointer + pointers)
            label[row, len(tokens)] = EOS
        source = pack([pair.graph for pair in pairs], (shape.rows, shape.nodes, shape.columns))
        may_share = self.batching.devices == 1 and self.batching.with_structure and not self.batching.padded
        if may_share and len(set(owners)) < len(owners):
            mark_repeats(source, [*owners, *[0] * (shape.rows - len(owners))], self.store.num_factors)
            # Where only real nodes cost time, the repeats may stay, as they have next to none.
            step = shape.rows if self.batching.counts_real_nodes else ceil_div(shape.rows, _SHARES)
            shape = shape._replace(graphs=min(shape.rows, round_up(max(owners) + 1, step)))
        if self.batching.counts_real_nodes:
            shape = shape._replace(real_nodes=real_nodes(source[:, :, 0], self.batching.devices))
        provide_data, provide_label = describe(shape)
        batch = mx.io.DataBatch(
            [mx.nd.array(source), mx.nd.array(target)],
            [mx.nd.array(label)],
            pad=shape.rows - len(pairs),
            index=indices,  # of all workers together, as is num_tokens
            bucket_key=shape,
            provide_data=provide_data,
            provide_label=provide_label,
        )
        batch.num_tokens = int(self.store.target_lengths[indices].sum()) + len(indices)
        return batch

    def _read(self, indices: np.ndarray) -> tuple[list[Pair], list[int]]:
        """The first pair of each graph, and then the others; and for each, the row of its graph's first."""
        families = []
        for _, members in groupby(indices.tolist(), self.store.graph_numbers.__getitem__):
            family = list(members)
            pairs = self.store.read(family)
            if self.renamer:
                pairs = self.renamer(pairs, np.random.default_rng([self.seed or 0, self._epoch, family[0]]))
            families.append(pairs)
        rows = [(pairs[0], row) for row, pairs in enumerate(families)]
        rows += [(pair, row) for row, pairs in enumerate(families) for pair in pairs[1:]]
        return [pair for pair, _ in rows], [row for _, row in rows] or [0]

    def save_state(self, path: str) -> None:
        Path(path).write_text(json.dumps({"epoch": self._epoch, "place": self._place}))

    def load_state(self, path: str) -> None:
        self._start(**json.loads(Path(path).read_text()))


def _round_up(lengths: np.ndarray, width: int) -> np.ndarray:
    """Buckets widen with length, which keeps both the share of padding and the number of shapes to bind low.

    They are half as wide up to 4 widths (though not narrower than 4), and double beyond 8 widths, 16, and so on.

    >>> _round_up(np.array([1, 33, 41, 81]), 10).tolist()
    [5, 35, 50, 100]
    """
    widths = width * 2 ** np.ceil(np.log2(np.maximum(lengths / (8 * width), 1))).astype(int)
    widths[lengths <= 4 * width] = max(width // 2, min(width, 4))
    return round_up(lengths, widths)


def describe(shape: Shape) -> tuple[list[mx.io.DataDesc], list[mx.io.DataDesc]]:
    source = mx.io.DataDesc(C.SOURCE_NAME, (shape.rows, shape.nodes, shape.columns), layout=C.BATCH_MAJOR)
    target, label = (
        mx.io.DataDesc(name, (shape.rows, shape.steps), layout=C.BATCH_MAJOR)
        for name in (C.TARGET_NAME, C.TARGET_LABEL_NAME)
    )
    return [source, target], [label]
