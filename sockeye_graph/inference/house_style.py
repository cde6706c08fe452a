"""Checking texts that may follow a wording."""

from collections import defaultdict
from dataclasses import replace

from ..checks.conventions import Conventions
from ..checks.tagging import TaggedText
from ..checks.verdicts import Span, Verdict
from ..formats.base import ReadSettings
from ..graph import Graph
from ..values.headers import read_header
from ..wording.realizer import Realizer, Said
from .worded import Wording


class HouseStyle:
    """What the wording would write for a graph is right for it: its words, its values' forms, and its sentences."""

    def __init__(self, wording: Wording) -> None:
        self._realizer = Realizer(wording.rules, ReadSettings())

    def adapted(self, graph: Graph, conventions: Conventions) -> tuple[Graph, Conventions]:
        """The graph without the facts that are skipped. A text may still have their values."""
        worded, names = self._realizer(graph), defaultdict(list)
        facts = worded.facts()
        edges = [edge for edge in graph.edges if any(_is_same(said, graph.nodes[edge[1]], edge[2]) for said in facts)]
        for said in facts:
            for _, node, predicate in edges if said.value_span else ():
                if said.value_span and _is_same(said, graph.nodes[node], predicate):
                    names[graph.nodes[node]].append(worded.text[slice(*said.value_span)])
        words = [*conventions.words, worded.text, *(predicate for _, _, predicate in graph.edges)]
        return graph.changed(edges=edges), replace(conventions, names={**conventions.names, **names}, words=words)

    def vouched(self, graph: Graph, verdict: Verdict) -> Verdict:
        """Without the findings in sentences that are the wording's own."""
        worded = self._realizer(graph)
        own = TaggedText(worded.text, graph.terms)
        places: dict[Span, Span] = {}  # from the wording's text to the one that is checked
        for start, end in own.sentences:
            if (place := verdict.text.find(worded.text[start:end])) >= 0:
                places[start, end] = place, place + end - start
        stated = [(said, span) for said in worded.facts() if (span := places.get(own.sentence_at(said.span[0])))]
        facts = []
        for fact in verdict.facts:
            span = next((span for said, span in stated if _is_same(said, fact.object, fact.predicate)), None)
            facts.append(replace(fact, span=span, reason=None, finding=None, score=1.0) if span else fact)
        spans = [
            (start, end)
            for start, end in verdict.unsupported_spans
            if not any(first <= start and end <= last for first, last in places.values())
        ]
        return replace(verdict, facts=facts, unsupported_spans=spans)


def _is_same(said: Said, label: str, predicate: str) -> bool:
    """A wording keeps a header's unit, which a graph has moved to the value."""
    return predicate in (said.predicate, read_header(said.predicate).quantity, read_header(said.predicate).words) and (
        label == said.object or not label.isalpha()
    )
