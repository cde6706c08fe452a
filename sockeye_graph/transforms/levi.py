"""The Levi transformation (Beck et al. 2018, section 3)."""

from ..graph import DEFAULT, Graph, Tree


def to_levi(graph: Graph) -> Graph:
    """Turns each labelled edge into a node between its ends. The new nodes follow the old ones.

    A tree gets one relation node for each word, in the words' order, the root's included.

    >>> levi = to_levi(Graph(["want", "boy"], [(0, 1, ":ARG0")]))
    >>> levi.nodes, levi.edges
    (['want', 'boy', ':ARG0'], [(0, 2, 'default'), (2, 1, 'default')])
    """
    arcs = list(graph.edges)
    if isinstance(graph, Tree):
        arcs += [(-1, word, relation) for word, relation in graph.root_relations]
        arcs.sort(key=lambda arc: arc[1])
    first = len(graph.nodes)
    edges = []
    for node, (a, b, _) in enumerate(arcs, first):
        if a >= 0:
            edges.append((a, node, DEFAULT))
        edges.append((node, b, DEFAULT))
    return Graph._trusted(
        nodes=[*graph.nodes, *[label for _, _, label in arcs]],
        edges=edges,
        root=graph.root,
        text=graph.text,
        origin=graph.origin,
        _markers=range(first, first + len(arcs)),
    )
