"""The grammar of a wording's sentences, phrases and conditions. It has no nesting, and computes nothing."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

IT, ITS, NAME = "it", "its", "name"
A, ON = "a", "on"

_TOKEN = re.compile(r"\{\{|\}\}|\[\[|\]\]|\{([^{}]*)\}|[][{}]|[^][{}]+")
_IDLE = re.compile(r"[\s_{}|?:-]+")
_COMPARISON = re.compile(r"(.+?)\s*(==|!=|<=|>=|<|>)\s*(.+)")
OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """A column's name without its case and separators, so that `made_in` is "Made in"."""
    return _IDLE.sub("", name.casefold()) or name


class Slot(NamedTuple):
    """`{made in}`, `{a category}` or `{on date}`. In a phrase, the column is left out."""

    written: str
    column: str  # without the word that gives its form
    form: str = ""


class Choice(NamedTuple):
    """`{bedroom|bedrooms}`"""

    one: str
    many: str


class OptionalPart(NamedTuple):
    """`[ from {made in}]`"""

    pieces: Sequence[Any]


Piece = str | Slot | Choice | OptionalPart
Template = Sequence[Piece]


def parse(text: str) -> Template:
    """Raises ValueError with the cause.

    >>> parse("{name} is {a kind}[ of {size} {{sic}}]")[2:]
    (Slot(written='a kind', column='kind', form='a'), OptionalPart(pieces=(' of ', Slot(written='size', column='size', form=''), ' {sic}')))
    """  # noqa: E501
    whole: list[Piece] = []
    pieces = whole
    for token in _TOKEN.finditer(" ".join(text.split())):
        if token[0] == "[" and pieces is whole:
            pieces = []
        elif token[0] == "]" and pieces is not whole:
            if not any(isinstance(piece, Slot) for piece in pieces):
                raise ValueError("a part in brackets needs a slot; write [[ and ]] for plain brackets")
            whole.append(OptionalPart(tuple(pieces)))
            pieces = whole
        elif token[0] in ("[", "]", "{", "}"):
            raise ValueError(f"a stray {token[0]}; write it twice to have it in the text")
        elif token[1] is not None:
            pieces.append(_slot(token[1].strip()))
        else:
            words = token[0][0] if token[0][0] in "[]{}" else token[0]
            pieces.append(f"{pieces.pop()}{words}" if pieces and isinstance(pieces[-1], str) else words)
    if pieces is not whole:
        raise ValueError("a [ is not closed")
    return tuple(whole)


def _slot(written: str) -> Slot | Choice:
    if written.count("|") == 1:
        return Choice(*map(str.strip, written.split("|")))
    first, _, rest = written.partition(" ")
    form = {"a": A, "an": A, "on": ON}.get(first.lower())
    return Slot(written, rest, form) if form else Slot(written, written)


def escaped(text: str) -> str:
    """Words, as a template has them."""
    return re.sub(r"[][{}]", r"\g<0>\g<0>", text)


def slot_for(header: str, form: str = "") -> str:
    """
    >>> slot_for("made_in"), slot_for("a|b", A)
    ('{made_in}', '{a a b}')
    """
    return "{" + f"{form} {re.sub(r'[{}|]', ' ', header)}".strip() + "}"


def slots_of(template: Template) -> Iterator[Slot]:
    for piece in template:
        if isinstance(piece, OptionalPart):
            yield from slots_of(piece.pieces)
        elif isinstance(piece, Slot):
            yield piece


class Condition(NamedTuple):
    """The right side is a constant if it is in quotes, or if no column is called so."""

    left: str
    operator: str
    right: str
    is_quoted: bool = False


def parse_condition(text: str) -> Condition:
    if not (match := _COMPARISON.fullmatch(text.strip())):
        raise ValueError(f"expected a column, one of {' '.join(OPERATORS)}, and a column or a constant")
    left, sign, right = match.groups()
    is_quoted = len(right) > 1 and right[0] == right[-1] and right[0] in "\"'"
    if not is_quoted and _COMPARISON.fullmatch(right):
        raise ValueError("a condition has one comparison; give several as a list")
    return Condition(left.strip("{}"), sign, right[1:-1] if is_quoted else right.strip("{}"), is_quoted)
