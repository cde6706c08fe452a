"""Rows and graphs as a wording sees them: things, each with its name and its facts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ...graphs.graph import Graph
from ...values.forms import spelling
from ...values.headers import read_header
from ...values.numerals import in_words
from ...values.terms import NAMELESS, Term
from ...values.words import word_list
from .formatting import Formatter, Value
from .templates import key_of

UNNAMED = Term("unnamed")  # as a value, a thing of which nothing else is known


@dataclass(eq=False, slots=True)
class Attribute:
    """One fact of a thing.

    Attributes:
        keys: All that a wording may call its column by.
        place: That of its value among the values of the text.
        thing: What its value is, if more is said of that.
    """

    keys: Sequence[str]
    words: str
    place: int
    thing: "Thing | None" = None
    is_fact: bool = True  # an id is there only for the slots that ask for it
    edge: int = -1  # in its graph


@dataclass(eq=False, slots=True)
class Thing:
    name: list[int] = field(default_factory=list)  # the places of its own name's parts, if it has one
    entries: list[Attribute] = field(default_factory=list)
    columns: frozenset[str] = frozenset()  # the keys of a row's, filled or not
    is_row: bool = False  # the wording's `name` is for rows alone
    given_by: list[str] = field(default_factory=list)  # the predicates whose value it is


def keys_of(words: str, header: str = "") -> tuple[str, ...]:
    parsed = read_header(words)
    return tuple(dict.fromkeys(map(key_of, filter(None, (header, words, parsed.quantity)))))


def ordinal_word(number: int) -> str:
    return in_words(number + 1, is_ordinal=True) or "next"


def told_apart(terms: Sequence[Term], in_order: Sequence[int]) -> dict[int, Term]:
    """New labels for all but the first of the resources that share one.

    >>> told_apart([Term("Ola", namesake=1), Term("Ola", namesake=2)], [0, 1])[1].label
    'the second Ola'
    """
    seen: dict[str, int] = defaultdict(int)
    renamed = {}
    for node in dict.fromkeys(node for node in in_order if terms[node].namesake and terms[node].type != NAMELESS):
        if seen[name := spelling(terms[node])]:
            renamed[node] = Term(f"the {ordinal_word(seen[name])} {name}")
        seen[name] += 1
    return renamed


def things_of(
    graph: Graph, formatter: Callable[[str], Formatter], names: Formatter
) -> tuple[list[Thing], list[Value | None]]:
    """From the main subject outwards."""
    things = {subject: Thing() for subject, _, _ in graph.edges} or {0: Thing()}
    order = list(_outwards(graph)) or [0]
    has_namesakes = any(term.namesake > 1 for term in graph.terms)
    renamed = told_apart(graph.terms, [*order, *range(len(graph.nodes))]) if has_namesakes else {}
    values: list[Value | None] = []

    def place_of(node: int, formatter: Formatter) -> int:
        term = renamed.get(node) or graph.terms[node]
        value = formatter[UNNAMED if term.type == NAMELESS else term]
        values.append(value)
        return len(values) - 1

    for node, thing in things.items():
        thing.name = [] if graph.terms[node].type == NAMELESS else [place_of(node, names)]
    for edge, (subject, object_, predicate) in enumerate(graph.edges):
        child = things.get(object_) if object_ != subject else None
        words = read_header(predicate).words
        if values[place := place_of(object_, formatter(words))] is not None:
            things[subject].entries.append(Attribute(keys_of(words), words, place, child, edge=edge))
        if child:
            child.given_by.append(words)
    return [things[node] for node in order], values


def _outwards(graph: Graph) -> Iterator[int]:
    below: dict[int, list[int]] = defaultdict(list)
    for subject, object_, _ in graph.edges:
        below[subject].append(object_)
    objects = {object_ for subject, object_, _ in graph.edges if subject != object_}
    stack = sorted(below, key=lambda node: (node in objects, -len(below[node])))[::-1]
    while stack:
        if (node := stack.pop()) in below:
            yield node
            stack += reversed(below.pop(node))


def is_gender_column(words: str) -> bool:
    return words.lower() in word_list("genders")
