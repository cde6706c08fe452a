"""The habits that show only in a text beside its whole graph: its leads, and the kinds that it adds."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from ..graph import Graph
from .habits import Habits
from .kinds import added_kinds
from .leads import lead_of
from .reading import Reading

_FEWEST_USES, _ENOUGH_TEXTS = 10, 20_000
_LEAST_SHARE = 0.98  # of a lead's uses, for it to be one predicate's
_USUAL_KIND = 0.25  # of all texts. A kind that so many add is the corpus's subject, and no guess.


class PhrasingCounter:
    def __init__(self) -> None:
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        self._kinds: Counter[str] = Counter()
        self._texts = 0

    def add(self, graph: Graph) -> None:
        if self._texts == _ENOUGH_TEXTS:
            return
        self._texts += 1
        reading = Reading(" ".join((graph.text or "").split()), graph.terms)
        self._kinds.update(set(added_kinds(graph, reading)))
        for subject, object_, predicate in graph.edges:
            for mention in reading.right.get(object_, ())[:1]:
                self._uses[lead_of(reading, subject, mention)][predicate] += 1

    def added_to(self, habits: Habits) -> Habits:
        leads = {
            lead: predicate
            for lead, uses in sorted(self._uses.items())
            for predicate, count in uses.most_common(1)
            if re.search(r"\w", lead) and count >= max(_FEWEST_USES, _LEAST_SHARE * uses.total())
        }
        kinds = [kind for kind, count in self._kinds.items() if count >= max(_FEWEST_USES, _USUAL_KIND * self._texts)]
        return replace(habits, leads={**habits.leads, **leads}, kinds=sorted({*habits.kinds, *kinds}))
