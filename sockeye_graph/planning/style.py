"""What shows only in a text beside its whole graph: how it says predicates and names, and what it adds."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from ..checks.lexicalizations import words_before
from ..checks.tagging import TaggedText
from ..checks.verdicts import Span
from ..english.lexicon import FUNCTION_WORDS, licensed, stem
from ..graph import Graph
from .kinds import added_kinds
from .names import NameCounter
from .statistics import CorpusStatistics

_FEWEST_USES, _ENOUGH_TEXTS = 10, 20_000
_LEAST_SHARE = 0.98  # of a phrase's uses, for it to be one predicate's
_USUAL_KIND = 0.25  # of all texts. A kind that so many add is the corpus's subject, and no guess.
_HOUSE_SHARE, _FEWEST_SUBJECTS = 0.8, 5  # of the subjects that have a predicate, for a word to go with it


class StyleCounter:
    def __init__(self) -> None:
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        self._kinds: Counter[str] = Counter()
        self._texts = 0
        self._names = NameCounter()
        self._subjects: dict[str, set[str]] = defaultdict(set)  # by predicate
        self._added: dict[tuple[str, str], set[str]] = defaultdict(set)  # the subjects, by predicate and word

    def add(self, graph: Graph) -> None:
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
        found: dict[str, list[str]] = {}
        for (predicate, word), subjects in sorted(self._added.items()):
            if len(subjects) >= max(_FEWEST_SUBJECTS, _HOUSE_SHARE * len(self._subjects[predicate])):
                found.setdefault(predicate, []).append(word)
        return found

    def added_to(self, statistics: CorpusStatistics) -> CorpusStatistics:
        lexicalizations = {
            phrase: predicate
            for phrase, uses in sorted(self._uses.items())
            for predicate, count in uses.most_common(1)
            if re.search(r"\w", phrase) and count >= max(_FEWEST_USES, _LEAST_SHARE * uses.total())
        }
        kinds = [kind for kind, count in self._kinds.items() if count >= max(_FEWEST_USES, _USUAL_KIND * self._texts)]
        return replace(
            statistics,
            lexicalizations={**statistics.lexicalizations, **lexicalizations},
            kinds=sorted({*statistics.kinds, *kinds}),
            names={**statistics.names, **self._names.names(statistics.unspelled)},
            house_words={**statistics.house_words, **(self._house_words() if statistics.is_english else {})},
        )
