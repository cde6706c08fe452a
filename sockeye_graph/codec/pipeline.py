"""The preprocessing that a model was trained with. It is saved in the model's folder."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from ..errors import InputError, Origin
from ..graphs.graph import DEFAULT, NO_FACTOR, Edge, Graph, Source
from ..graphs.kinds import GraphKind, View, kind_of
from ..graphs.transforms import extra_edges, noise
from ..graphs.transforms.alignments import replace_mentions
from ..graphs.transforms.anonymize import Entity
from ..graphs.transforms.anonymized import placeholders_in
from ..graphs.transforms.distance import distances
from ..graphs.transforms.linearize import levi_edges, to_sequence
from ..values.terms import Term

logger = logging.getLogger(__name__)


_PLACE = " place"  # a factor that tells each node's index before the transforms, as they carry factors along


class Example(NamedTuple):
    """What the encoder sees of one graph, and what the decoder should write."""

    nodes: Sequence[str]
    edges: Sequence[Edge]
    positions: Sequence[int]
    targets: Sequence[str]
    entities: Mapping[str, str]
    markers: Collection[int] = ()
    factors: Sequence[Sequence[str]] = ()  # for each of the pipeline's factors, a value for each node
    origin: Origin | None = None
    constraints: Sequence[str] = ()
    avoid: Sequence[str] = ()
    terms: Sequence[Term] = ()  # one for each node, if the graph is of triples
    sources: Sequence[Source] = ()  # what each node stands for in the input

    def term(self, node: int) -> Term:
        return self.terms[node] if self.terms else Term(self.nodes[node])

    def entity_terms(self) -> list[Term]:
        """The names and values of triples, each once."""
        return list(dict.fromkeys(term for node, term in enumerate(self.terms) if node not in self.markers))

    def to_json(self) -> dict[str, Any]:
        target = self.targets[0] if self.targets else None
        shown = {"nodes": self.nodes, "edges": self.edges, "positions": self.positions, "target": target}
        return shown | {"entities": self.entities} | ({"factors": self.factors} if self.factors else {})


@dataclass(frozen=True)
class Pipeline:
    """Turns a graph into an example. Most fields are named after their flags, and all are part of the model format."""

    view: View = "typed"
    levi: bool = True
    sequential_edges: bool = False
    linearize: str | None = None
    anonymize: bool = True
    lowercase: bool = False
    graph_noise: float = 0.0
    sequence_noise: float = 0.0
    seed: int = field(default=0, compare=False)
    node_factors: tuple[str, ...] = ()
    keep_case: bool = False  # of AMR's constants
    spell_values: bool = False  # AMR's months and large numbers

    @property
    def has_edges(self) -> bool:
        return self.view != "sequence"

    def __call__(self, graph: Graph) -> Example:
        source, kind = graph, kind_of(graph)
        if not kind.has_edges and self.view in ("typed", "labelled"):
            raise InputError(
                "found plain text where a graph was expected (AMR, CoNLL, triples, JSON or an edge list); "
                "sentences need --parser, and nodes without their edges need --source-graphs",
                graph.origin,
            )
        graph, entities = kind.normalize(
            self._with_own_factors(graph), anonymizes=self.anonymize, keep_case=self.keep_case, spells=self.spell_values
        )
        targets = [self._target(text, entities, is_first=not n) for n, text in enumerate(source.references)]
        sources = graph.sources()
        graph = graph.changed(factors={**(graph.factors or {}), _PLACE: range(len(sources))})
        if self.lowercase:
            graph = graph.changed(
                nodes=[x if i in graph.markers else x.lower() for i, x in enumerate(graph.nodes)],
                terms=[term._replace(label=term.label.lower()) for term in graph.terms],
            )
        graph = self._add_noise(graph)
        to_view = self._graph if self.view in ("typed", "labelled") else self._sequence
        graph, edges, positions = to_view(graph, kind)
        *factors, places = (graph.factors or {}).values()
        return Example(
            graph.nodes,
            edges,
            positions,
            targets,
            {entity.placeholder: entity.value for entity in entities},
            graph.markers,
            factors or (),
            source.origin,
            source.constraints,
            source.avoid,
            graph.terms,
            [None if place == NO_FACTOR else sources[int(place)] for place in places],
        )

    def _with_own_factors(self, graph: Graph) -> Graph:
        factors = graph.factors or {}
        for name in self.node_factors:
            if name not in factors:
                there = f"it has {', '.join(factors)}" if factors else "it has none"
                raise InputError(f"the graph lacks the factor {name} of --node-factors; {there}", graph.origin)
        return graph.changed(factors={name: factors[name] for name in self.node_factors}) if factors else graph

    def _target(self, text: str, entities: list[Entity], is_first: bool) -> str:
        text = " ".join(text.split())
        if entities:  # alignments point into the first sentence
            text = replace_mentions(text, entities if is_first else [e._replace(aligned=()) for e in entities])
        return text.lower() if self.lowercase else text

    def _add_noise(self, graph: Graph) -> Graph:
        if not (self.graph_noise or self.sequence_noise):
            return graph
        # Seeded by the graph itself, so that its noise does not depend on the graphs before it.
        random = Random(repr((self.seed, list(graph.nodes), list(graph.edges))))
        graph = noise.rewire_edges(graph, self.graph_noise, random)
        return noise.shuffle_nodes(graph, self.sequence_noise, random)

    def _sequence(self, graph: Graph, kind: GraphKind) -> tuple[Graph, list[Edge], list[int]]:
        if kind.is_ready or not kind.has_edges or (kind.is_sentence and not self.linearize):
            downward = [(a, b, DEFAULT) for a, b, _ in graph.downward_edges()]
        else:
            steps = kind.walk(graph, self.linearize != "plain")
            downward = levi_edges(graph, steps) if self.has_edges else []
            graph = to_sequence(graph, steps)
        size = len(graph.nodes)
        edges = downward + extra_edges.reverse_edges(downward) + extra_edges.self_edges(size) if self.has_edges else []
        return graph, edges, list(range(size))

    def _graph(self, graph: Graph, kind: GraphKind) -> tuple[Graph, list[Edge], list[int]]:
        if kind.is_ready:
            edges, downward = list(graph.edges), list(graph.downward_edges())
            if self.view == "labelled":
                looped = {a for a, b, _ in edges if a == b}
                edges += [edge for edge in extra_edges.self_edges(len(graph.nodes)) if edge[0] not in looped]
        else:
            num_words = len(graph.nodes)
            if self.levi:
                graph = kind.to_levi(graph)
            downward = list(graph.edges)
            edges = downward + (extra_edges.reverse_edges(downward) if self.view == "typed" else [])
            edges += extra_edges.self_edges(len(graph.nodes))
            if self.sequential_edges:
                edges += extra_edges.sequential_edges(num_words)
        return graph, edges, distances(len(graph.nodes), downward, graph.roots(downward))


def count_entities(example: Example) -> tuple[int, int]:
    """How many there are, and how many of them the target lacks."""
    if not (example.entities and example.targets):
        return 0, 0
    target = example.targets[0]
    unsure = {name for name in example.entities if f" {name} " not in target}
    return len(example.entities), len(unsure and unsure - placeholders_in(target))


class EntityTally:
    """Counts the entities that anonymising finds in the targets, since one that it misses is never learnt."""

    _FEWEST, _MOST_MISSED = 5, 1 / 3

    def __init__(self) -> None:
        self.total = self.missed = 0

    def add(self, total: int, missed: int) -> None:
        self.total += total
        self.missed += missed

    def warn(self, name: str) -> None:
        if self.total >= self._FEWEST and self.missed > self._MOST_MISSED * self.total:
            logger.warning(
                "%s: %.0f%% of the names, numbers and dates (%d of %d) are not spelled in the targets as in the "
                "graphs, so they cannot be restored; --no-anonymize may suit this corpus better",
                *(name, 100 * self.missed / self.total, self.missed, self.total),
            )
