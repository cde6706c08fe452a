"""Units of measurement, so that "km" is known to be "kilometres", and not "miles"."""

import re
from itertools import product
from typing import NamedTuple

from .words import data_file

CURRENCIES = "$€£¥₹"

_PREFIXES = {"": "", "kilo": "k", "centi": "c", "milli": "m", "micro": "µ", "nano": "n", "mega": "M", "giga": "G"}
_PREFIXES |= {"tera": "T"}
_POWERS = {"square": "square", "sq": "square", "2": "square", "²": "square", "cubic": "cubic", "3": "cubic"}
_POWERS |= {"³": "cubic"}
_UNSURE_IN_TEXT = ("A", "s", "N", "B", "As", "in")  # after a number, these are more often something else


def _table() -> tuple[dict[str, str], dict[str, str]]:
    words: dict[str, str] = {}
    symbols = {"KB": "kilobyte", "kms": "kilometre"}
    for group, prefixes in (("metric", _PREFIXES), ("others", {"": ""})):
        for (name, unit), (prefix, letter) in product(data_file("units.yaml")[group].items(), prefixes.items()):
            for word in (name, *unit.get("names", ())):
                words |= dict.fromkeys([prefix + word, f"{prefix}{word}s"], prefix + name)
            symbols |= {letter + sign: prefix + name for sign in unit.get("symbols", "").split()}
    return words, symbols


def _any_of(spellings: dict[str, str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_WORDS, _SYMBOLS = _table()
_SIMPLE = re.compile(
    rf"(?:(?i:(square|sq|cubic))\.? )?(?:(?i:({_any_of(_WORDS)}))|({_any_of(_SYMBOLS)})([23²³])?)(?![^\W_])"
)
_COUNTED = re.compile(r"(?:inhabitants?|people|persons?)(?= per |/)")
_PER = re.compile(r" per | ?/ ?")


class Unit(NamedTuple):
    name: str  # the same for all spellings of one unit
    end: int


def unit_at(text: str, place: int) -> Unit | None:
    """The unit that is written right after `place`, where a number ends.

    >>> unit_at("5 sq km in all", 1), unit_at("5km/h", 1).name, unit_at("5 mW", 1).name, unit_at("5 more", 1)
    (Unit(name='square kilometre', end=7), 'kilometre per hour', 'milliwatt', None)
    """
    start = place + text.startswith((" ", "-"), place)
    unit = _unit(text, start)
    return None if unit and text[start : unit.end] in _UNSURE_IN_TEXT else unit


def unit_named(words: str) -> str | None:
    """The unit's own name, if `words` are a unit and nothing else."""
    unit = _unit(words, 0)
    return unit.name if unit and unit.end == len(words) else None


def _unit(text: str, start: int) -> Unit | None:
    counted = _COUNTED.match(text, start)
    unit = Unit("person", counted.end()) if counted else _simple(text, start)
    per = unit and _PER.match(text, unit.end)
    if unit and per and (below := _simple(text, per.end())):
        return Unit(f"{unit.name} per {below.name}", below.end)
    return None if counted else unit


def _simple(text: str, start: int) -> Unit | None:
    if not (match := _SIMPLE.match(text, start)):
        return None
    before, word, symbol, after = match.groups()
    power = _POWERS.get((before or after or "").lower(), "")
    name = _WORDS.get(word.lower()) if word else _SYMBOLS[symbol]
    return Unit(f"{power} {name}".strip(), match.end()) if name else None
