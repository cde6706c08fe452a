"""The words with which a corpus leads up to one predicate's values, such as "yours for only" for a price.

They are how its writers say that predicate, whatever a judge makes of them, and before any other value they are wrong.
"""

import re
from collections.abc import Mapping

from ..graph import Graph
from ..names.finder import Mention
from .reading import Reading
from .surroundings import owners
from .wording import FUNCTION_WORDS, licensed, stem

Leads = Mapping[str, str]  # each with its predicate

_TOKEN, _TOKENS = re.compile(r"\w+|[^\w\s]"), 3


def opinions(graph: Graph, reading: Reading, leads: Leads) -> list[bool | None]:
    """For each fact, True if it is worded as the corpus words it, and False if as another predicate is."""
    pairs = None if len({subject for subject, _, _ in graph.edges}) == 1 else set(owners(graph, reading))
    found: list[bool | None] = []
    for subject, object_, predicate in graph.edges:
        said = {leads.get(lead_of(reading, subject, mention)) for mention in reading.right.get(object_, ())}
        if predicate in said and (pairs is None or (subject, object_) in pairs):
            found.append(True)
        elif said and said.isdisjoint([None, *(p for _, b, p in graph.edges if b == object_)]):
            found.append(False if predicate in leads.values() else None)  # else it may be a synonym
        else:
            found.append(None)
    return found


def speaks_of_an_absent_field(graph: Graph, reading: Reading, leads: Leads) -> bool:
    """Whether the text has a word of the leads of a predicate that the graph lacks. It needs leads for all its own."""
    predicates = {predicate for _, _, predicate in graph.edges}
    if not predicates.issubset(leads.values()):
        return False
    own = licensed([*predicates, *graph.nodes, *graph.constraints])
    others: set[str] = set()
    for lead, predicate in leads.items():
        words = {stem(word) for word in lead.split() if word.isalpha() and word not in FUNCTION_WORDS}
        (own if predicate in predicates else others).update(words)
    return not reading.stems.isdisjoint(others - own)


def lead_of(reading: Reading, subject: int, mention: Mention) -> str:
    """It reaches back past the subject's name, so that "the mayor of Ur is" does not leave a bare "is"."""
    previous, words = reading.leading_to(mention)
    if previous and previous.term == subject:
        words = f"{reading.leading_to(previous)[1]} {words}"
    return " ".join(_TOKEN.findall(words.lower())[-_TOKENS:])
