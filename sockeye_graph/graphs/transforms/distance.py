"""Distances from the roots, and diameters."""

from collections.abc import Iterable, Sequence

from ..graph import Edge

UNREACHED = -1


def distances(num_nodes: int, edges: Iterable[Edge], starts: Sequence[int]) -> list[int]:
    """The least number of edges from any of `starts` to each node.

    >>> distances(4, [(0, 1, ""), (1, 2, ""), (0, 2, ""), (2, 0, "")], [0])
    [0, 1, 1, -1]
    """
    children: list[list[int]] = [[] for _ in range(num_nodes)]
    for a, b, _ in edges:
        children[a].append(b)
    depths = [UNREACHED] * num_nodes
    queue = list(starts)
    for node in queue:
        depths[node] = 0
    for node in queue:
        for child in children[node]:
            if depths[child] == UNREACHED:
                depths[child] = depths[node] + 1
                queue.append(child)
    return depths


def diameter(num_nodes: int, edges: Sequence[Edge], at_most: int) -> int:
    """The longest of the shortest paths between any two connected nodes, or `at_most` if that is less.

    >>> diameter(3, [(0, 1, ""), (1, 2, "")], at_most=8)
    2
    """
    heard = [1 << node for node in range(num_nodes)]  # for each node, the set of nodes that have reached it
    for steps in range(at_most):
        before = heard.copy()
        for a, b, _ in edges:
            heard[b] |= before[a]
        if heard == before:
            return steps
    return at_most
