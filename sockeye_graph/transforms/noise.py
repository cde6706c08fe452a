"""Damage to a graph's edges or its word order (GraphSeq2Seq, Table 5)."""

from random import Random

from ..graph import Graph, Tree


def rewire_edges(graph: Graph, share: float, random: Random) -> Graph:
    """Moves each edge, with probability `share`, to a random pair of nodes. It keeps its label."""
    nodes = range(len(graph.nodes))
    if len(nodes) < 2:
        return graph
    return graph._with(
        edges=[(*random.sample(nodes, 2), edge[2]) if random.random() < share else edge for edge in graph.edges]
    )


def shuffle_nodes(graph: Graph, share: float, random: Random) -> Graph:
    """Picks each node with probability `share`, and shuffles the places of those picked. Edges follow them."""
    place = list(range(len(graph.nodes)))
    picked = [node for node in place if random.random() < share]
    for node, new in zip(picked, random.sample(picked, len(picked)), strict=True):
        place[node] = new
    moved = graph._with(
        nodes=[label for _, label in sorted(zip(place, graph.nodes, strict=True))],
        edges=[(place[a], place[b], label) for a, b, label in graph.edges],
        root=None if graph.root is None else place[graph.root],
        _markers={place[node] for node in graph._markers},
    )
    if isinstance(graph, Tree):
        return moved._with(root_relations=[(place[word], relation) for word, relation in graph.root_relations])
    return moved
