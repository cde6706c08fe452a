"""The layout of the source tensor. No other module knows it.

Sockeye's source is (batch, nodes, columns), and its first columns hold the node ids and any factors.
Graph encoders get more after those:

    first       the node's distance from the root, plus 1; 0 if it is unreached
    second      the graph's diameter; where encodings are shared, the last row has the graph to take this one's from
    the rest    the edges as (from, to, type + 1), or zeros, running on from row to row

The edges fill only the first quarter of the rows. That lets their room grow in steps of a quarter of the
nodes, so that little time goes into edges that are padding.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..counting import ceil_div, round_up
from ..graphs.transforms.distance import diameter

_POSITION, _DIAMETER, _FIRST_EDGE = 0, 1, 2


class Numbered(NamedTuple):
    """A graph in ids. An edge type that the model does not know has the id after the last known one."""

    nodes: np.ndarray  # (nodes,)
    positions: np.ndarray  # (nodes,)
    edges: np.ndarray  # (edges, 3)
    diameter: int = 0
    labels: np.ndarray = np.zeros(0, np.int32)  # (nodes,): the label that each is a piece of
    factors: np.ndarray | None = None  # (nodes, factors)

    def with_diameter(self, at_most: int) -> "Numbered":
        return self._replace(diameter=diameter(len(self.nodes), self.edges.tolist(), at_most)) if at_most else self


def num_columns(num_nodes: int, num_edges: int, with_structure: bool, num_factors: int = 0) -> int:
    structure = _FIRST_EDGE + 3 * max(1, ceil_div(num_edges, _edge_rows(num_nodes)))
    return 1 + num_factors + (structure if with_structure else 0)


def edge_room(num_nodes: int, structure_columns: int) -> int:
    """How many edges a graph can have."""
    return _edge_rows(num_nodes) * (structure_columns - _FIRST_EDGE) // 3


def pack(graphs: Sequence[Numbered], shape: tuple[int, int, int]) -> np.ndarray:
    """Rows beyond the graphs hold a single node, since attention over nothing is undefined."""
    source = np.zeros(shape, np.float32)
    source[:, 0, 0] = 1
    for row, graph in zip(source, graphs, strict=False):
        size, first = len(graph.nodes), 1
        row[:size, 0] = graph.nodes
        if graph.factors is not None:
            first += graph.factors.shape[1]
            row[:size, 1:first] = graph.factors
        if first < shape[2]:
            _pack_structure(graph, row[:, first:])
    return source


def _pack_structure(graph: Numbered, structure: np.ndarray) -> None:
    structure[: len(graph.nodes), _POSITION] = graph.positions + 1
    structure[:, _DIAMETER] = graph.diameter
    edges = np.zeros((edge_room(*structure.shape), 3), np.float32)
    edges[: len(graph.edges)] = graph.edges + (0, 0, 1)
    rows = _edge_rows(len(structure))
    structure[:rows, _FIRST_EDGE:] = edges.reshape(rows, -1)


def real_nodes(ids: np.ndarray, devices: int = 1) -> int:
    """A bound on the nodes that are no padding, on any device; or 0 if that is nearly all of them.

    It is rounded up to an eighth of the batch, since each number needs a symbol of its own.
    """
    size = ids.size // devices
    real = round_up(int((ids.reshape(devices, size) > 0).sum(axis=1).max()), ceil_div(size, 8))
    return real if real < size else 0


def mark_repeats(source: np.ndarray, owners: Sequence[int], num_factors: int) -> None:
    """Notes for each graph the one whose encoding serves for it. One that is a repeat shrinks to a single node."""
    source[np.array(owners) != np.arange(len(source))] = pack([], (1, source.shape[1], source.shape[2]))
    source[:, -1, 1 + num_factors + _DIAMETER] = owners


def owners_in(structure: Any) -> Any:
    return structure.slice(begin=(None, -1, _DIAMETER), end=(None, None, _DIAMETER + 1)).reshape((-1,))


def unpack(structure: Any, num_nodes: int) -> tuple[Any, ...]:
    """Splits the symbol for the columns after the ids and factors.

    Returns positions plus 1 and diameters, each (batch, nodes); then senders, receivers and types, each
    (batch, edges). An edge that is padding has the type -1.
    """

    def column(tensor: Any, index: int) -> Any:
        return tensor.slice_axis(axis=2, begin=index, end=index + 1).reshape((0, -1))

    edges = structure.slice(begin=(None, 0, _FIRST_EDGE), end=(None, _edge_rows(num_nodes), None))
    edges = edges.reshape((0, -1, 3))
    per_node = (
        column(structure, _POSITION),
        column(structure, _DIAMETER).slice_axis(axis=1, begin=0, end=1).broadcast_to((0, num_nodes)),
    )
    return *per_node, column(edges, 0), column(edges, 1), column(edges, 2) - 1


def _edge_rows(num_nodes: int) -> int:
    return ceil_div(num_nodes, 4)
