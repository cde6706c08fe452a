"""The Levi transformation (Beck et al. 2018, section 3)."""

from ..graph import DEFAULT, Graph


def to_levi(graph: Graph) -> Graph:
    """Turns each labelled edge into a node between its ends. The new nodes follow the old ones.

    >>> levi = to_levi(Graph(["want", "boy"], [(0, 1, ":ARG0")]))
    >>> levi.nodes, levi.edges
    (['want', 'boy', ':ARG0'], [(0, 2, 'default'), (2, 1, 'default')])
    """
    arcs = graph.arcs()
    first = len(graph.nodes)
    edges = []
    for node, (a, b, _) in enumerate(arcs, first):
        if a >= 0:
            edges.append((a, node, DEFAULT))
        edges.append((node, b, DEFAULT))
    return Graph.unchecked(
        nodes=[*graph.nodes, *[label for _, _, label in arcs]],
        edges=edges,
        root=graph.root,
        factors=graph.factors and graph.factors_of([*range(first), *[None] * len(arcs)]),
        markers=range(first, first + len(arcs)),
    )
