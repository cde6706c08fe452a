"""Finds a row's cells in its example text, and the format or letter case in which each column is written there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..english.grammar import capitalized, listed
from ..values.terms import BOOLEAN, DATE, NUMBER, YEAR
from ..values.units import CURRENCIES
from .formatting import CASES, COMPACT, PLAIN, TEXT, Formatter
from .rules import Style
from .survey import Item, Profile

_NUMBERS = (
    PLAIN,
    "#,##0.00",
    "#,##0.0",
    "#,##0",
    "#,##0.000",
    "0.0%",
    "0.00%",
    "0%",
    "0.0",
    "0",
    COMPACT,
    f"{COMPACT} 2",
    f"{COMPACT} 0",
)
_DATES = (
    "d MMMM y",
    "d MMM y",
    "MMM d, y",
    "full",
    "EEEE, d MMMM y",
    "EEEE d MMMM y",
    "dd/MM/y",
    "MM/dd/y",
    "M/d/y",
    "d/M/y",
    "dd.MM.y",
    PLAIN,
    "MMMM y",
    "y",
)

Texts = dict[str, str]  # the words for each of a row's cells, by the column's key


class Spot(NamedTuple):
    """A place in a text, with the columns whose cells are written so."""

    start: int
    end: int
    keys: Sequence[str]


def find(words: str, text: str) -> Iterator[tuple[int, int]]:
    """As whole words, where 2 is no part of 2.5 or 1,200. At the start of a sentence it may have a capital."""
    for spelling in dict.fromkeys((words, capitalized(words))):
        for found in re.finditer(rf"(?<![^\W_])(?<![0-9][.,]){re.escape(spelling)}(?![^\W_]|[.,][0-9])", text):
            if spelling == words or not found.start() or text[found.start() - 2] in ".!?":
                yield found.span()


def words_for(item: Item, key: str, formatter: Formatter) -> str:
    return listed([value[TEXT] for cell in item.cells.get(key, ()) if (value := formatter[cell]) is not None] or [""])


def _variants(profile: Profile, style: Style) -> Iterator[Style]:
    if profile.type == NUMBER:
        for unit in dict.fromkeys((style.unit, "")):
            yield from (style._replace(format=format, unit=unit) for format in ("", *_NUMBERS))
    elif profile.type == DATE:
        yield from (style._replace(format=format) for format in ("long", *_DATES))
    elif profile.type not in (YEAR, BOOLEAN):
        yield from (style._replace(case=case) for case in ("", *CASES))


def choose_styles(
    examples: Sequence[Item], profiles: Mapping[str, Profile], styles: Mapping[str, Style], language: str
) -> dict[str, Style]:
    """For each column, that in which most examples have it. A rounded number may not take an exact one's place."""
    exact = {key: Formatter(profiles[key].words, style, language) for key, style in styles.items()}
    taken = [
        [
            (key, span)
            for key in item.cells
            if key in exact
            for span in find(words_for(item, key, exact[key]) or "\0", item.text)
        ]
        for item in examples
    ]

    def merit(key: str, style: Style) -> tuple[int, bool, int]:
        formatter, count, length, is_money = Formatter(profiles[key].words, style, language), 0, 0, False
        for item, others in zip(examples, taken, strict=True):
            words, own = words_for(item, key, formatter), words_for(item, key, exact[key])
            spans = (
                list(find(words, item.text))
                if words and (words == own or len(words) > 1 or own.startswith(f"{words} "))
                else []
            )
            if words != own:
                spans = [
                    (a, b) for a, b in spans if not any(other != key and c <= a and b <= d for other, (c, d) in others)
                ]
            count, length = count + bool(spans), length + len(words) * bool(spans)
            is_money |= style.format == "#,##0.00" and any(item.text[a - 1 : a] in tuple(CURRENCIES) for a, _ in spans)
        return count, is_money, length

    chosen = {}
    for key, style in styles.items():
        best = max([style, *_variants(profiles[key], style)], key=lambda each, key=key: merit(key, each))  # type: ignore[misc]
        is_chance = (
            2 * merit(key, best)[0] <= sum(key in item.cells for item in examples) > 1 and not merit(key, style)[0]
        )
        chosen[key] = style if is_chance and best.format else best
    return chosen


def spots_in(text: str, texts: Texts) -> list[Spot]:
    """From left to right. Of two that overlap, the longer stands."""
    keys: dict[tuple[int, int], list[str]] = {}
    for key, words in texts.items():
        for span in find(words, text):
            keys.setdefault(span, []).append(key)
    spots: list[Spot] = []
    for start, end in sorted(keys, key=lambda span: span[0] - span[1]):
        if all(end <= other.start or other.end <= start for other in spots):
            spots.append(Spot(start, end, keys[start, end]))
    return sorted(spots)
