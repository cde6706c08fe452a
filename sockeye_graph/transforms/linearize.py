"""Graphs as token sequences, for the sequence-to-sequence baselines (after Konstas et al. 2017)."""

from ..graph import Graph
from .distance import roots


def linearize(graph: Graph, scoped: bool) -> Graph:
    """Lists nodes and edge labels depth first. A node that is met again is repeated, without its children.

    With `scoped`, brackets enclose each node below a root that has children.

    >>> graph = Graph(["want", "boy", "go"], [(0, 1, ":ARG0"), (0, 2, ":ARG1"), (2, 1, ":ARG0")])
    >>> " ".join(linearize(graph, scoped=True).nodes)
    'want :ARG0 boy :ARG1 ( go :ARG0 boy )'
    """
    branches: list[list[tuple[str, int]]] = [[] for _ in graph.nodes]
    for a, b, label in graph.edges:
        branches[a].append((label, b))
    tokens: list[str] = []
    markers, seen = set(), set()
    for start in (*roots(graph, graph.edges), *range(len(graph.nodes))):
        stack: list[int | str] = [] if start in seen else [start]  # nodes to visit, and markers to write
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                markers.add(len(tokens))
                tokens.append(item)
                continue
            if item not in seen and branches[item]:
                if scoped and item != start:
                    markers.add(len(tokens))
                    tokens.append("(")
                    stack.append(")")
                for label, child in reversed(branches[item]):
                    stack += [child, label]
            seen.add(item)
            tokens.append(graph.nodes[item])
    return Graph._trusted(nodes=tokens, edges=(), text=graph.text, origin=graph.origin, _markers=markers)
