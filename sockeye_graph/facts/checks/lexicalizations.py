"""A corpus's own way to say a predicate: "yours for only" before a price, in a catalogue that always has it so.

Such words are right before that predicate's values, whatever a judge makes of them, and wrong before any other.
"""

import re
from collections.abc import Mapping

from ...graphs.graph import Graph
from ...values.finder import Mention
from ..english.lexicon import FUNCTION_WORDS, licensed, stem
from .context import owners
from .tagging import TaggedText

Lexicalizations = Mapping[str, str]  # each with its predicate

_TOKEN, _TOKENS = re.compile(r"\w+|[^\w\s]"), 3


def opinions(graph: Graph, tagged: TaggedText, lexicalizations: Lexicalizations) -> list[bool | None]:
    """For each fact, True if it is worded as the corpus words it, and False if as another predicate is."""
    if not lexicalizations:
        return [None] * len(graph.edges)
    pairs = None if len({subject for subject, _, _ in graph.edges}) == 1 else set(owners(graph, tagged))
    judgements: list[bool | None] = []
    for subject, object_, predicate in graph.edges:
        said = {
            lexicalizations.get(words_before(tagged, subject, mention)) for mention in tagged.right.get(object_, ())
        }
        if predicate in said and (pairs is None or (subject, object_) in pairs):
            judgements.append(True)
        elif said and said.isdisjoint([None, *(p for _, b, p in graph.edges if b == object_)]):
            judgements.append(False if predicate in lexicalizations.values() else None)  # else it may be a synonym
        else:
            judgements.append(None)
    return judgements


def speaks_of_an_absent_field(graph: Graph, tagged: TaggedText, lexicalizations: Lexicalizations) -> bool:
    """Whether the text words a predicate that the graph lacks. All of the graph's own must have a lexicalization."""
    predicates = {predicate for _, _, predicate in graph.edges}
    if not predicates.issubset(lexicalizations.values()):
        return False
    allowed = licensed([*predicates, *graph.nodes, *graph.constraints])
    others: set[str] = set()
    for phrase, predicate in lexicalizations.items():
        words = {stem(word) for word in phrase.split() if word.isalpha() and word not in FUNCTION_WORDS}
        (allowed if predicate in predicates else others).update(words)
    return not tagged.stems.isdisjoint(others - allowed)


def words_before(tagged: TaggedText, subject: int, mention: Mention) -> str:
    """It reaches back past the subject's name, so that "the mayor of Ur is" does not leave a bare "is"."""
    previous, words = tagged.leading_to(mention)
    if previous and previous.term == subject:
        words = f"{tagged.leading_to(previous)[1]} {words}"
    return " ".join(_TOKEN.findall(words.lower())[-_TOKENS:])
