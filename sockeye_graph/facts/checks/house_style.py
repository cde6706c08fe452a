"""Checking texts that may follow a wording."""

from collections import defaultdict
from dataclasses import replace

from ...formats.base import ReadSettings
from ...graphs.graph import Graph
from ...values.headers import read_header
from ..results import Span, Verdict
from ..wording.applying import Wording
from ..wording.realizer import Realizer, Said, Worded
from .conventions import Conventions
from .tagging import TaggedText


class HouseStyle:
    """What the wording would write for a graph is right for it: its words, its values' forms, and its sentences."""

    def __init__(self, wording: Wording) -> None:
        self._realizer = Realizer(wording.rules, ReadSettings())

    def adapted(self, graph: Graph, conventions: Conventions) -> tuple[Graph, Conventions]:
        """The graph without the facts that are skipped. A text may still have their values."""
        worded, edges = self._realizer(graph), []
        names: dict[str, list[str]] = defaultdict(list)
        facts = _StatedFacts(worded)
        for edge in graph.edges:
            if said := facts.find(edge[2], graph.nodes[edge[1]]):
                edges.append(edge)
                names[graph.nodes[edge[1]]] += [worded.text[slice(*said.value_span)]] if said.value_span else []
        words = [*conventions.words, worded.text, *(predicate for _, _, predicate in graph.edges)]
        return graph.changed(edges=edges), replace(conventions, names={**conventions.names, **names}, words=words)

    def vouched(self, graph: Graph, verdict: Verdict) -> Verdict:
        """Drops the findings in sentences that are the wording's own."""
        worded = self._realizer(graph)
        worded_text = TaggedText(worded.text, graph.terms)
        places: dict[Span, Span] = {}  # from the wording's text to the one that is checked
        for start, end in worded_text.sentences:
            if (place := verdict.text.find(worded.text[start:end])) >= 0:
                places[start, end] = place, place + end - start
        own_facts, facts = _StatedFacts(worded), []
        for fact in verdict.facts:
            said = own_facts.find(fact.predicate, fact.object)
            span = places.get(worded_text.sentence_at(said.span[0])) if said else None
            facts.append(replace(fact, span=span, reason=None, finding=None, score=1.0) if span else fact)
        spans = [
            (start, end)
            for start, end in verdict.unsupported_spans
            if not any(first <= start and end <= last for first, last in places.values())
        ]
        return replace(verdict, facts=facts, unsupported_spans=spans)


class _StatedFacts:
    """A wording keeps a header's unit, which a graph has moved to the value."""

    def __init__(self, worded: Worded) -> None:
        self._by_predicate: dict[str, dict[str, Said]] = defaultdict(dict)
        for said in worded.facts():
            self._by_predicate[read_header(said.predicate).quantity][said.object] = said

    def find(self, predicate: str, label: str) -> Said | None:
        by_label = self._by_predicate[read_header(predicate).quantity]
        return next(iter(by_label.values())) if len(by_label) == 1 else by_label.get(label)
