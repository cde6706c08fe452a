"""Graphs as token sequences, for sequence encoders and pretrained models (after Konstas et al. 2017)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..graph import DEFAULT, Edge, Graph


class Step(NamedTuple):
    """A token: a node's label, an edge's, or else a bracket."""

    label: str
    node: int | None = None
    edge: int | None = None


def depth_first(graph: Graph, scoped: bool) -> list[Step]:
    """Lists nodes and edge labels depth first. A node that is met again is repeated, without its children.

    With `scoped`, brackets enclose each node below a root that has children.

    >>> graph = Graph(["want", "boy", "go"], [(0, 1, ":ARG0"), (0, 2, ":ARG1"), (2, 1, ":ARG0")])
    >>> " ".join(step.label for step in depth_first(graph, scoped=True))
    'want :ARG0 boy :ARG1 ( go :ARG0 boy )'
    """
    branches: list[list[Step]] = [[] for _ in graph.nodes]
    for edge, (a, b, label) in enumerate(graph.edges):
        branches[a] += [Step(label, edge=edge), Step(graph.nodes[b], node=b)]
    steps: list[Step] = []
    seen = set()
    for start in (*graph.roots(graph.edges), *range(len(graph.nodes))):
        stack = [] if start in seen else [Step(graph.nodes[start], node=start)]
        while stack:
            step = stack.pop()
            if step.node is not None and step.node not in seen:
                seen.add(step.node)
                if scoped and branches[step.node] and step.node != start:
                    steps.append(Step("("))
                    stack.append(Step(")"))
                stack += reversed(branches[step.node])
            steps.append(step)
    return steps


def to_sequence(graph: Graph, steps: Sequence[Step]) -> Graph:
    nodes, old = [step.label for step in steps], [step.node for step in steps]
    return Graph.unchecked(
        nodes=nodes,
        terms=graph.terms_of(old, nodes),
        markers={place for place, step in enumerate(steps) if step.node is None},
        factors=graph.factors_of(old),
    )


def levi_edges(graph: Graph, steps: Sequence[Step]) -> list[Edge]:
    """Joins tokens as their nodes are joined in the Levi graph. A label meets both ends' first tokens, and those
    next to it, so that the edges stay in proportion to the graph however often a node is repeated.

    >>> graph = Graph(["wash", "i"], [(0, 1, ":ARG0"), (0, 1, ":ARG1")])
    >>> [edge[:2] for edge in levi_edges(graph, depth_first(graph, True))]
    [(0, 1), (1, 2), (0, 3), (3, 2), (3, 4)]
    """
    places = defaultdict(list)
    for place, step in enumerate(steps):
        places[step.node].append(place)
    edges = []
    for place, step in enumerate(steps):
        if step.edge is not None:
            a, b, _ = graph.edges[step.edge]
            before = [near for near in range(max(place - 2, 0), place) if steps[near].node == a]
            after = [near for near in range(place + 1, min(place + 3, len(steps))) if steps[near].node == b][:1]
            edges += [(start, place, DEFAULT) for start in dict.fromkeys([places[a][0], *before])]
            edges += [(place, end, DEFAULT) for end in dict.fromkeys([places[b][0], *after])]
    return edges
