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
    nodes, old = [*graph.nodes, *[label for _, _, label in arcs]], [*range(first), *[None] * len(arcs)]
    return Graph.unchecked(
        nodes=nodes,
        terms=graph.terms_of(old, nodes),
        edges=edges,
        root=graph.root,
        factors=graph.factors_of(old),
        markers=range(first, first + len(arcs)),
    )
