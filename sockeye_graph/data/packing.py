"""The layout of the source tensor. No other module knows it.

Sockeye's source is (batch, nodes, columns), and its first column holds the node ids. Graph encoders get more:

    column 1    the node's distance from the root, plus 1; 0 if it is unreached
    column 2    the graph's diameter, in every row
    the rest    the edges as (from, to, type + 1), or zeros, running on from row to row

The edges fill only the first quarter of the rows. That lets their room grow in steps of a quarter of the
nodes, so that little time goes into edges that are padding.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

_POSITION, _DIAMETER, _FIRST_EDGE = 1, 2, 3


class Numbered(NamedTuple):
    """A graph in ids. An edge type that the model does not know has the id after the last known one."""

    nodes: np.ndarray  # (nodes,)
    positions: np.ndarray  # (nodes,)
    edges: np.ndarray  # (edges, 3)
    diameter: int


def num_columns(num_nodes: int, num_edges: int, with_structure: bool) -> int:
    return _FIRST_EDGE + 3 * max(1, -(-num_edges // _edge_rows(num_nodes))) if with_structure else 1


def pack(graphs: Sequence[Numbered], shape: tuple[int, int, int]) -> np.ndarray:
    """Rows beyond the graphs hold a single node, since attention over nothing is undefined."""
    rows, num_nodes, columns = shape
    source = np.zeros(shape, np.float32)
    source[:, 0, 0] = 1
    for row, graph in enumerate(graphs):
        source[row, : len(graph.nodes), 0] = graph.nodes
    if columns > 1:
        edges = np.zeros((rows, _edge_rows(num_nodes) * (columns - _FIRST_EDGE) // 3, 3), np.float32)
        for row, graph in enumerate(graphs):
            source[row, : len(graph.nodes), _POSITION] = graph.positions + 1
            source[row, :, _DIAMETER] = graph.diameter
            edges[row, : len(graph.edges)] = graph.edges + (0, 0, 1)
        source[:, : _edge_rows(num_nodes), _FIRST_EDGE:] = edges.reshape(rows, _edge_rows(num_nodes), -1)
    return source


def unpack(structure: Any, num_nodes: int) -> tuple[Any, ...]:
    """Splits the symbol for the columns after the first.

    Returns positions plus 1 and diameters, each (batch, nodes); then senders, receivers and types, each
    (batch, edges). An edge that is padding has the type -1.
    """

    def column(tensor: Any, index: int) -> Any:
        return tensor.slice_axis(axis=2, begin=index, end=index + 1).reshape((0, -1))

    edges = structure.slice(begin=(None, 0, _FIRST_EDGE - 1), end=(None, _edge_rows(num_nodes), None))
    edges = edges.reshape((0, -1, 3))
    per_node = column(structure, _POSITION - 1), column(structure, _DIAMETER - 1)
    return *per_node, column(edges, 0), column(edges, 1), column(edges, 2) - 1


def _edge_rows(num_nodes: int) -> int:
    return -(-num_nodes // 4)
