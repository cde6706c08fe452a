"""A node for each piece of a label (Ribeiro et al. 2020; Schmitt et al. 2021)."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..graphs.graph import LEFT, NEXT, PREVIOUS, RIGHT, Edge

PIECE_EDGES = (NEXT, PREVIOUS)


def _spans(widths: np.ndarray, edges: Sequence[Edge]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each edge and each of its two ends, the first piece that it joins and how many; and whether it is a loop."""
    ends = np.array([edge[:2] for edge in edges], np.int64).reshape(-1, 2)
    first, count = (np.cumsum(widths) - widths)[ends], widths[ends]
    for label, side in ((RIGHT, 0), (LEFT, 1)):  # word order joins only the pieces that are neighbours
        chosen = np.array([edge[2] == label for edge in edges], bool)
        first[chosen, side] += count[chosen, side] - 1
        count[chosen] = 1
    is_loop = ends[:, 0] == ends[:, 1]
    count[is_loop, 1] = 1
    return first, count, is_loop


def count_edges(widths: np.ndarray, edges: Sequence[Edge]) -> int:
    return int(_spans(widths, edges)[1].prod(axis=1).sum() + 2 * (widths - 1).sum())


def spread_edges(widths: np.ndarray, edges: Sequence[Edge], number: Callable[[Iterable[str]], list[int]]) -> np.ndarray:
    """Each edge joins every piece of one label to every piece of the other, but a loop only each piece to itself.

    >>> types = {"x": 0, NEXT: 1, PREVIOUS: 2}
    >>> spread_edges(np.array([2, 1]), [(0, 1, "x")], lambda labels: [types[label] for label in labels]).tolist()
    [[0, 2, 0], [1, 2, 0], [0, 1, 1], [1, 0, 2]]
    """
    first, count, is_loop = _spans(widths, edges)
    sizes = count.prod(axis=1)
    edge = np.repeat(np.arange(len(sizes)), sizes)
    from_piece, to_piece = np.divmod(np.arange(sizes.sum()) - (np.cumsum(sizes) - sizes)[edge], count[edge, 1])
    senders = first[edge, 0] + from_piece
    receivers = np.where(is_loop[edge], senders, first[edge, 1] + to_piece)
    between = np.stack([senders, receivers, np.array(number(label for _, _, label in edges), np.int64)[edge]], axis=1)

    inner = np.setdiff1d(np.arange(widths.sum()), np.cumsum(widths) - 1, assume_unique=True)
    onward, back = (np.full_like(inner, type) for type in number(PIECE_EDGES))
    return np.concatenate([between, np.stack([inner, inner + 1, onward], 1), np.stack([inner + 1, inner, back], 1)])
