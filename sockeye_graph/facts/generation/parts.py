"""Parts of training graphs, each with the sentences of a reference that state it.

A model that has seen only complete records invents the field that is absent.
"""

import re
from collections import Counter
from collections.abc import Iterator

from ...graphs.graph import Graph
from ...values.forms import spelling
from ..checks.tagging import TaggedText
from ..checks.values import check_values, judge_tagged
from .planner import subgraph

_ENOUGH = 30  # texts for one set of predicates, beyond which its parts teach nothing new
_PRONOUN = re.compile(r"(?:(It|He|She)|Its|His|Her) ")


class Parts:
    """Makes parts only for sets of predicates of which the corpus has had few so far."""

    def __init__(self) -> None:
        self._seen: Counter[frozenset[str]] = Counter()

    def of(self, graph: Graph) -> Iterator[Graph]:
        self._seen[_predicates(graph)] += len(graph.references)
        for text in graph.references[:1] if len(graph.edges) > 1 else ():
            for part in _parts(graph, " ".join(text.split())):
                if self._seen[_predicates(part)] < _ENOUGH:
                    self._seen[_predicates(part)] += 1
                    yield part


def _predicates(graph: Graph) -> frozenset[str]:
    return frozenset(predicate for _, _, predicate in graph.edges)


def _parts(graph: Graph, text: str) -> Iterator[Graph]:
    """Each sentence alone, and the text without one of its sentences, if it is clear which facts each states."""
    tagged = TaggedText(text, graph.terms)
    if len(tagged.sentences) < 2:
        return
    verdict = judge_tagged(graph, tagged)
    if any(fact.doubtful for fact in verdict.facts):
        return
    everything = tagged.sentences
    choices = [[sentence] for sentence in everything]
    choices += [[other for other in everything if other != dropped] for dropped in everything if len(everything) > 2]
    for spans in choices:
        edges = [edge for edge, fact in enumerate(verdict.facts) if fact.span in spans]
        if 0 < len(edges) < len(graph.edges):
            part, sentences = subgraph(graph, edges), " ".join(text[start:end] for start, end in spans)
            if pronoun := _PRONOUN.match(sentences):
                sentences = spelling(part.terms[0]) + (" " if pronoun[1] else "'s ") + sentences[pronoun.end() :]
            mentions = TaggedText(sentences, graph.terms).mentions
            if all(graph.terms[m.term] in part.terms for m in mentions) and not any(
                fact.doubtful for fact in check_values(part, sentences).facts
            ):
                yield part.with_texts([sentences])
