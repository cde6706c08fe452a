"""Damage to a graph's edges or its word order (GraphSeq2Seq, Table 5)."""

from random import Random

from ..graph import Graph


def rewire_edges(graph: Graph, share: float, random: Random) -> Graph:
    """Moves each edge, with probability `share`, to a random pair of nodes. It keeps its label."""
    nodes = range(len(graph.nodes))
    if len(nodes) < 2:
        return graph
    return graph.changed(
        edges=[(*random.sample(nodes, 2), edge[2]) if random.random() < share else edge for edge in graph.edges]
    )


def shuffle_nodes(graph: Graph, share: float, random: Random) -> Graph:
    """Picks each node with probability `share`, and shuffles the places of those picked. Edges follow them."""
    place = list(range(len(graph.nodes)))
    picked = [node for node in place if random.random() < share]
    for node, new in zip(picked, random.sample(picked, len(picked)), strict=True):
        place[node] = new
    return graph.reordered(place)
