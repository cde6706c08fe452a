"""The numbers of a text, in digits or in words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from .words import word_table

_TOKEN = re.compile(r"[0-9]{1,3}(?: ?,[0-9]{3})+(?:\.[0-9]+)?(?![0-9])|[0-9]{1,30}(?:\.[0-9]{1,30})?|[^\W\d_]+")
_JOINT = re.compile(r"(?: ?(?:-|@-@|and)){0,3} ?")


class Numeral(NamedTuple):
    start: int
    end: int
    values: frozenset[Decimal]  # the whole, and each of its parts
    is_sure: bool  # "second" and "one" may be no numbers


@cache
def _values(*tables: str) -> dict[str, Decimal]:
    return {word: Decimal(value) for table in tables for value, words in word_table(table).items() for word in words}


def numerals(text: str) -> Iterator[Numeral]:
    """
    >>> [int(max(each.values)) for each in numerals("two hundred and twenty-one, 1.5 million, the 3rd")]
    [221, 1500000, 3]
    """
    scales, others = _values("scales"), _values("other numerals", "ordinals")
    known = _values("other numerals", "ordinals", "scales", "cardinals")
    run: list[tuple[re.Match[str], Decimal, bool]] = []
    for token in _TOKEN.finditer(text):
        word, is_digits = token[0].lower(), token[0][0] in "0123456789"
        value = Decimal(word.replace(" ", "").replace(",", "")) if is_digits else known.get(word)
        if value is None or (word in scales and len(word) < 3 and not (run and run[-1][0].end() >= token.start() - 1)):
            continue
        if run:
            last, before, was_scale = run[-1]
            is_after_tens = value < 10 and before >= 20 and last[0].isalpha()
            follows = word in scales or (not is_digits and value < before and (was_scale or is_after_tens))
            if not (follows and _JOINT.fullmatch(text, last.end(), token.start()) and len(run) < 20):
                yield _numeral(run, others)
                run = []
        run.append((token, value, word in scales))
    if run:
        yield _numeral(run, others)


def _numeral(run: list[tuple[re.Match[str], Decimal, bool]], others: dict[str, Decimal]) -> Numeral:
    total, current, values = Decimal(0), Decimal(0), {value for _, value, _ in run}
    for _, value, is_scale in run:
        current = (current or Decimal(1)) * value if is_scale else current + value
        if is_scale and value >= 1000:
            total, current = total + current, Decimal(0)
        values.add(total + current)
    is_sure = len(run) > 1 or (run[0][0][0].lower() not in others and not run[0][2])
    return Numeral(run[0][0].start(), run[-1][0].end(), frozenset(values), is_sure)


def in_words(number: int, is_ordinal: bool = False) -> str | None:
    """Spells a number that has a word of its own.

    >>> in_words(17), in_words(1), in_words(2, is_ordinal=True), in_words(21)
    ('seventeen', 'one', 'second', None)
    """
    words = word_table("ordinals") if is_ordinal else word_table("cardinals") | {"1": frozenset(["one"])}
    return min(words.get(str(number), ()), default=None)
