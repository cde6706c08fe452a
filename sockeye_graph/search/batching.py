"""Encoded graphs in batches of similar size."""

from collections.abc import Iterator, Sequence
from math import log2
from typing import Any, NamedTuple

import numpy as np

from ..codec.codec import Codec, Encoded
from ..codec.packing import num_columns, pack
from ..codec.vocabulary import PAD, UNK
from ..counting import round_up
from ..system.runtime import mx
from .settings import SearchSettings

CPU_BATCH, LARGEST_BATCH, _GRAPHS_PER_GB = 32, 512, 9
_NODES_PER_ROW = 200  # a batch of graphs larger than this has fewer rows, to bound its memory


class Batch(NamedTuple):
    indices: list[int]  # of its graphs, among all
    graphs: list[Encoded]
    source: np.ndarray
    copy_ids: np.ndarray | None  # (graphs, nodes): what pointing at each node writes, if any member points
    common: int  # ids from here on stand for a graph's `new_tokens`
    own_ids: np.ndarray | None  # (graphs, room): the model's ids of those, if it has them; then PAD
    room: int  # for new tokens


class Needs(NamedTuple):
    """What the members of an ensemble ask of their input."""

    max_nodes: float
    max_diameter: int
    is_quadratic: bool
    copies: bool


def usual_batch_size(context: Any) -> int:
    """A GPU's step takes nearly as long for one graph as for hundreds."""
    if context.device_type != "gpu":
        return CPU_BATCH
    gigabytes = mx.context.gpu_memory_info(context.device_id)[1] / 2**30
    return min(max(CPU_BATCH, 2 ** int(log2(_GRAPHS_PER_GB * gigabytes))), LARGEST_BATCH)


def batches(encoded: Sequence[Encoded], codec: Codec, settings: SearchSettings, needs: Needs) -> Iterator[Batch]:
    """The largest first."""
    order = sorted(range(len(encoded)), key=lambda index: len(encoded[index].graph.nodes))
    width, most_rows = settings.bucket_width, settings.batch_size or CPU_BATCH
    while order:
        nodes = int(min(round_up(len(encoded[order[-1]].graph.nodes), width or 1), needs.max_nodes))
        share = (_NODES_PER_ROW / nodes) ** (2 if needs.is_quadratic else 1)
        indices = [order.pop() for _ in range(min(len(order), most_rows, max(1, int(most_rows * share))))]
        graphs = [encoded[index] for index in indices]
        edges = max(len(graph.graph.edges) for graph in graphs)
        columns = num_columns(nodes, edges, codec.pipeline.has_edges, len(codec.factor_vocabs))
        source = pack(
            [graph.graph.with_diameter(needs.max_diameter) for graph in graphs], (len(graphs), nodes, columns)
        )
        copy_ids = np.full(source.shape[:2], UNK)  # pointing at a role says no more than <unk> does
        for row, graph in enumerate(graphs if needs.copies else ()):
            copy_ids[row, : len(graph.graph.nodes)] = codec.copy_ids(graph)
        most, own_ids = max(len(graph.new_tokens) for graph in graphs), None
        room = max(32, 1 << most.bit_length()) if needs.copies or codec.is_short else 0
        if codec.is_short:
            own_ids = np.full((len(graphs), room), PAD)
            for row, graph in enumerate(graphs):
                own_ids[row, : len(graph.new_tokens)] = codec.source_vocab.encode(graph.new_tokens)
        copies = copy_ids if needs.copies else None
        yield Batch(indices, graphs, source, copies, len(codec.target_vocab), own_ids, room)
