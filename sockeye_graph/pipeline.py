"""The preprocessing that a model was trained with. It is saved in the model's folder."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, NamedTuple

from .errors import InputError, Origin
from .graph import DEFAULT, Amr, Edge, Graph, ReadyGraph, Sentence, Tree
from .transforms import distance, extra_edges, noise
from .transforms.entities import Entity, anonymize
from .transforms.levi import to_levi
from .transforms.linearize import linearize
from .transforms.mentions import replace_mentions
from .transforms.simplify import simplify

# What an encoder reads: edges in both directions, each type with weights of its own (`typed`); edges as
# they are given, with embedded labels (`labelled`); or tokens alone (`sequence`).
View = Literal["typed", "labelled", "sequence"]


class Example(NamedTuple):
    """What the encoder sees of one graph, and what the decoder should write."""

    nodes: Sequence[str]
    edges: Sequence[Edge]
    positions: Sequence[int]
    target: str | None
    entities: Mapping[str, str]
    markers: Collection[int] = ()
    origin: Origin | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("nodes", "edges", "positions", "target", "entities")}


@dataclass(frozen=True)
class Pipeline:
    """Turns a graph into an example. The fields are named after their flags, and are part of the model format."""

    view: View = "typed"
    levi: bool = True
    sequential_edges: bool = False
    linearize: str | None = None
    anonymize: bool = True
    lowercase: bool = False
    graph_noise: float = 0.0
    sequence_noise: float = 0.0
    seed: int = field(default=0, compare=False)

    def __call__(self, graph: Graph) -> Example:
        if isinstance(graph, Sentence) and self.view != "sequence":
            raise InputError(
                "found plain text where a graph was expected (AMR, CoNLL, JSON lines or an edge list); "
                "sentences need --parser, and nodes without their edges need --source-graphs",
                graph.origin,
            )
        target = graph.text
        entities: list[Entity] = []
        if isinstance(graph, Amr):
            if self.anonymize:
                graph, entities = anonymize(graph)
            graph = simplify(graph)
        if target is not None:
            target = " ".join(target.split())
            if entities:
                target = replace_mentions(target, entities)
        if self.lowercase:
            target = target and target.lower()
            graph = graph._with(nodes=[x if i in graph._markers else x.lower() for i, x in enumerate(graph.nodes)])
        graph = self._add_noise(graph)
        graph, edges, positions = self._sequence(graph) if self.view == "sequence" else self._graph(graph)
        values = {entity.placeholder: entity.value for entity in entities}
        return Example(graph.nodes, edges, positions, target, values, graph._markers, graph.origin)

    def _add_noise(self, graph: Graph) -> Graph:
        if not (self.graph_noise or self.sequence_noise):
            return graph
        # Seeded by the graph itself, so that its noise does not depend on the graphs before it.
        random = Random(repr((self.seed, list(graph.nodes), list(graph.edges))))
        graph = noise.rewire_edges(graph, self.graph_noise, random)
        return noise.shuffle_nodes(graph, self.sequence_noise, random)

    def _sequence(self, graph: Graph) -> tuple[Graph, list[Edge], list[int]]:
        words_alone = isinstance(graph, Sentence | ReadyGraph) or isinstance(graph, Tree) and not self.linearize
        if not words_alone:
            graph = linearize(graph, scoped=self.linearize != "plain")
        return graph, [], list(range(len(graph.nodes)))

    def _graph(self, graph: Graph) -> tuple[Graph, list[Edge], list[int]]:
        if isinstance(graph, ReadyGraph):
            edges = list(graph.edges)
            downward = downward_edges(graph)
            if self.view == "labelled":
                looped = {a for a, b, _ in edges if a == b}
                edges += [edge for edge in extra_edges.self_edges(len(graph.nodes)) if edge[0] not in looped]
        else:
            num_words = len(graph.nodes)
            if self.levi:
                graph = to_levi(graph)
            downward = list(graph.edges)
            edges = downward + (extra_edges.reverse_edges(downward) if self.view == "typed" else [])
            edges += extra_edges.self_edges(len(graph.nodes))
            if self.sequential_edges:
                edges += extra_edges.sequential_edges(num_words)
        return graph, edges, distance.distances(len(graph.nodes), downward, distance.roots(graph, downward))


def downward_edges(graph: ReadyGraph) -> list[Edge]:
    """The edges from parent to child: those labelled `d` or `default`, or failing that all but loops."""
    return [edge for edge in graph.edges if edge[2] in (DEFAULT, "d")] or [e for e in graph.edges if e[0] != e[1]]


def require_target(example: Example, flag: str = "--target") -> Example:
    if example.target is None:
        raise InputError(f"the graph has no ::tok, ::snt or text, and there is no {flag}", example.origin)
    return example
