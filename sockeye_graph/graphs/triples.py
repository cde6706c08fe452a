"""The graph that triples, tables and RDF are read into, and the orders in which encoders see it."""

from collections.abc import Sequence

from .graph import Graph, Source
from .transforms.levi import to_levi
from .transforms.linearize import Step


class Triples(Graph):
    """A node for each entity, however often it occurs, and an edge for each triple. The labels are words."""

    def sources(self) -> Sequence[Source]:
        return self.nodes


def tagged_walk(graph: Graph, scoped: bool) -> list[Step]:
    """<H> head <R> predicate <T> tail for each triple, as in Ribeiro et al. 2021. The tags are its scopes."""
    steps = []
    for edge, (head, tail, predicate) in enumerate(graph.edges):
        parts = Step(graph.nodes[head], node=head), Step(predicate, edge=edge), Step(graph.nodes[tail], node=tail)
        for tag, part in zip(("<H>", "<R>", "<T>"), parts, strict=True):
            steps += [Step(tag), part] if scoped else [part]
    return steps


def reading_order(graph: Graph) -> list[int]:
    """Orders the Levi graph's nodes so that each predicate is between its entities."""
    triples = [(head, len(graph.nodes) + edge, tail) for edge, (head, tail, _) in enumerate(graph.edges)]
    return list(dict.fromkeys([*(node for triple in triples for node in triple), *range(len(graph.nodes))]))


def levi_in_reading_order(graph: Graph) -> Graph:
    """Nodes come in the order of reading, for encoders that heed order."""
    place = {node: index for index, node in enumerate(reading_order(graph))}
    return to_levi(graph).reordered([place[node] for node in range(len(place))])
