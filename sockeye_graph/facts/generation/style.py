"""What shows only in a text beside its whole graph: how it says predicates and names, and what it adds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ...codec.statistics import CorpusStatistics
from ...graphs.graph import Graph
from ..checks.lexicalizations import words_before
from ..checks.tagging import TaggedText
from ..english.lexicon import FUNCTION_WORDS, licensed, stem
from ..results import Span
from .kinds import added_kinds
from .names import NameCounter
from .parts import Parts

_FEWEST_USES, _ENOUGH_TEXTS = 10, 20_000
_LEAST_SHARE = 0.98  # of a phrase's uses, for it to be one predicate's
_USUAL_KIND = 0.25  # of all texts. A kind that so many add is the corpus's subject, and no guess.
_HOUSE_SHARE, _FEWEST_SUBJECTS = 0.8, 5  # of the subjects that have a predicate, for a word to go with it


class StyleCounter:
    """Training's hook for a corpus of triples."""

    def __init__(self) -> None:
        self._parts = Parts()
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        self._kinds: Counter[str] = Counter()
        self._texts = 0
        self._names = NameCounter()
        self._subjects: dict[str, set[str]] = defaultdict(set)  # by predicate
        self._added: dict[tuple[str, str], set[str]] = defaultdict(set)  # the subjects, by predicate and word

    def extra_graphs(self, graph: Graph) -> Iterable[Graph]:
        return self._parts.of(graph)

    def observe(self, graph: Graph) -> None:
        if self._texts == _ENOUGH_TEXTS:
            return
        self._texts += 1
        self._names.add(graph)
        tagged = TaggedText(" ".join((graph.text or "").split()), graph.terms)
        self._kinds.update(set(added_kinds(graph, tagged)))
        for subject, object_, predicate in graph.edges:
            for mention in tagged.right.get(object_, ())[:1]:
                self._uses[words_before(tagged, subject, mention)][predicate] += 1
        self._add_words(graph, tagged)

    def _add_words(self, graph: Graph, tagged: TaggedText) -> None:
        """A word goes with the predicates whose values its sentence has, or with "" if that has none."""
        known = licensed([*graph.nodes, *(predicate for _, _, predicate in graph.edges)])
        uses: dict[Span, set[tuple[str, str]]] = defaultdict(set)
        for subject, object_, predicate in graph.edges:
            for mention in tagged.right.get(object_, ()):
                uses[tagged.sentence_at(mention.start)].add((predicate, graph.nodes[subject]))
                self._subjects[predicate].add(graph.nodes[subject])
        self._subjects[""].add(graph.nodes[0])
        for word in tagged.words:
            if word[0].lower() not in FUNCTION_WORDS and stem(word[0]) not in known:
                for predicate, name in uses.get(tagged.sentence_at(word.start()), [("", graph.nodes[0])]):
                    self._added[predicate, word[0].lower()].add(name)

    def _house_words(self) -> dict[str, list[str]]:
        by_predicate: dict[str, list[str]] = {}
        for (predicate, word), subjects in sorted(self._added.items()):
            if len(subjects) >= max(_FEWEST_SUBJECTS, _HOUSE_SHARE * len(self._subjects[predicate])):
                by_predicate.setdefault(predicate, []).append(word)
        return by_predicate

    def statistics(self, counted: CorpusStatistics) -> CorpusStatistics:
        lexicalizations = {
            phrase: predicate
            for phrase, uses in sorted(self._uses.items())
            for predicate, count in uses.most_common(1)
            if re.search(r"\w", phrase) and count >= max(_FEWEST_USES, _LEAST_SHARE * uses.total())
        }
        kinds = [kind for kind, count in self._kinds.items() if count >= max(_FEWEST_USES, _USUAL_KIND * self._texts)]
        return replace(
            counted,
            lexicalizations={**counted.lexicalizations, **lexicalizations},
            kinds=sorted({*counted.kinds, *kinds}),
            names={**counted.names, **self._names.names(counted.unspelled)},
            house_words={**counted.house_words, **(self._house_words() if counted.is_english else {})},
        )
