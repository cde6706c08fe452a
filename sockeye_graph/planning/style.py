"""The statistics that show only in a text beside its whole graph: its lexicalizations, and the kinds that it adds."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from ..checks.lexicalizations import words_before
from ..checks.tagging import TaggedText
from ..graph import Graph
from .kinds import added_kinds
from .statistics import CorpusStatistics

_FEWEST_USES, _ENOUGH_TEXTS = 10, 20_000
_LEAST_SHARE = 0.98  # of a phrase's uses, for it to be one predicate's
_USUAL_KIND = 0.25  # of all texts. A kind that so many add is the corpus's subject, and no guess.


class StyleCounter:
    def __init__(self) -> None:
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        self._kinds: Counter[str] = Counter()
        self._texts = 0

    def add(self, graph: Graph) -> None:
        if self._texts == _ENOUGH_TEXTS:
            return
        self._texts += 1
        tagged = TaggedText(" ".join((graph.text or "").split()), graph.terms)
        self._kinds.update(set(added_kinds(graph, tagged)))
        for subject, object_, predicate in graph.edges:
            for mention in tagged.right.get(object_, ())[:1]:
                self._uses[words_before(tagged, subject, mention)][predicate] += 1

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
        )
