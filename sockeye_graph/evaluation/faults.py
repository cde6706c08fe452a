"""Two faults that scores hide: facts that are dropped, and text that goes round in circles."""

import re
from collections import Counter

from ..amr_graph import Amr
from ..checks.amr import check_amr
from ..checks.conventions import Conventions, translated_in
from ..checks.values import check_values
from ..formats.registry import format_of
from ..graph import Graph
from ..values.finder import mentioned
from ..values.terms import NAMELESS
from .scripts import spaced

_LOOP_WORDS, _LOOP_TIMES = 4, 3


def omissions(graph: Graph | None, text: str) -> tuple[int, int, int, int]:
    """How many entities the text names, of those that can be looked for; and the same for the facts that it states."""
    if isinstance(graph, Amr):
        facts = [fact for fact in check_amr(graph, text).facts if fact.checks]
        names = [fact for fact in facts if fact.predicate == ":name"]
        return sum(not f.doubtful for f in names), len(names), sum(not f.doubtful for f in facts), len(facts)
    if graph is None or not format_of(graph).has_facts:
        return 0, 0, 0, 0
    translated = translated_in(text, graph)
    terms = [term for term in graph.terms if term.kind not in translated and term.type != NAMELESS]
    facts = [fact for fact in check_values(graph, text, Conventions(translated)).facts if fact.checks]
    return len(mentioned(text, terms)), len(terms), sum(not fact.doubtful for fact in facts), len(facts)


def loops(text: str) -> bool:
    """Whether the same four words in a row come three times or more.

    >>> loops("it is in Ur, and " * 3), loops("it is in Ur, and " * 2)
    (True, False)
    """
    words = re.findall(r"\w+", spaced(text).lower())
    ngrams = Counter(zip(*(words[start:] for start in range(_LOOP_WORDS)), strict=False))
    return max(ngrams.values(), default=0) >= _LOOP_TIMES
