"""What a column's header, or a predicate, says about its values."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .units import unit_named
from .words import word_list, word_table

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")
_SYMBOL = re.compile(r"[a-z][A-Z][A-Za-z]?")  # pH, kWh
_BRACKETED = re.compile(r"(.*\S)(?: [(\[]|[(\[](?!s\)))(?:in )?([^()\[\]]+)[)\]]")  # not the plural of "age(s)"
_BRACKETS = str.maketrans("（）", "()")
_PROPERTY = re.compile(r"\w{2,}(?:proof|less)|\w{4,}[ai]ble|(?:.* )?\w*(?:friendly|free|accessible)")
_MOST_UNIT_WORDS = 5


class Header(NamedTuple):
    words: str  # "body mass g"
    quantity: str  # the words without their unit: "body mass"
    unit: str  # "g"
    is_code: bool
    is_year: bool
    is_date: bool
    is_surely_date: bool
    is_question: bool  # or a property, such as "waterproof"
    is_region: bool  # its values may be the codes of countries or languages, such as NA and no


def split_words(text: str) -> str:
    """
    >>> [split_words(text) for text in ("cityServed", "ISBN_number", "1st_runway_SurfaceType", "pH", "count.x")]
    ['city served', 'ISBN number', '1st runway surface type', 'pH', 'count.x']
    """
    words = []
    for word in text.replace("_", " ").split():
        is_symbol = _SYMBOL.fullmatch(bare := word.strip("()")) or (len(bare) <= 3 and unit_named(bare))
        parts = _HUMP.sub(" ", word).split()
        words += [word] if is_symbol else [part if part.isupper() and len(part) > 1 else part.lower() for part in parts]
    return " ".join(words)


@lru_cache(maxsize=4096)
def words_of(header: str) -> str:
    return " ".join(header.replace("_", " ").lower().split()) if header.isupper() else split_words(header)


@lru_cache(maxsize=4096)
def read_header(words: str) -> Header:
    """
    >>> [read_header(words)[1:3] for words in ("dose mg per kg", "length (in)", "height in feet", "price eur")]
    [('dose', 'mg per kg'), ('length', 'in'), ('height', 'feet'), ('price', 'EUR')]
    >>> {read_header(words).unit for words in ("cost per km", "calories per 100 g", "temp min", "made in", "price kg")}
    {''}
    """
    is_asked, words = words.endswith("?"), words.translate(_BRACKETS).rstrip("?: ") or words
    quantity, unit = _unit_in(words)
    first, last = ([*quantity.lower().split()] or [""])[0], ([""] + quantity.lower().split())[-1]
    is_sum = quantity.lower().endswith(" to date")
    return Header(
        words,
        quantity,
        unit,
        is_code=(last in word_list("codes") and first != "number") or words.lower() == "number",
        is_year=not unit and (last in word_list("years") or first in word_list("years")),
        is_date=last in word_list("dates") or first in word_list("dates"),
        is_surely_date=not (unit or is_sum) and (last in word_list("sure dates") or first == "date"),
        is_question=is_asked or _is_property(words.lower()),
        is_region=last in word_list("regions"),
    )


def _is_property(words: str) -> bool:
    first, _, rest = words.partition(" ")
    return bool(
        (rest and first in word_list("questions")) or words in word_list("properties") or _PROPERTY.fullmatch(words)
    )


def _unit_in(words: str) -> tuple[str, str]:
    """The unit is the header's whole ending, or there is none: the "km" of "cost per km" measures no cost."""
    if match := _BRACKETED.fullmatch(words):
        unit = _unit(match[1], match[2], is_marked=True)
        return (match[1], unit) if unit and _measures(unit, match[1].split(), is_marked=True) else (words, "")
    parts = words.split()
    for start in range(max(1, len(parts) - _MOST_UNIT_WORDS), len(parts)):
        before, is_marked = parts[:start], start > 1 and parts[start - 1] == "in"
        if unit := _unit(" ".join(before), " ".join(parts[start:]), is_marked):
            last = before[-1]
            is_counted = not is_marked and unit.isalpha() and len(unit) > 3 and unit.islower()  # "car hours"
            if is_counted and last not in word_list("quantities"):
                break
            if not _measures(unit, before, is_marked):
                break
            is_part = last in ("per", "of", "to", "by") or last[-1].isdigit() or _unit("", last, False)
            return (words, "") if is_part else (" ".join(before[:-1] if is_marked else before).rstrip(",:"), unit)
    return words, ""


def _measures(unit: str, quantity: Sequence[str], is_marked: bool) -> bool:
    """Whether the unit is the quantity's own. In `price_kg` it is a rate's, and in `sales_mm` a scale."""
    name, words = unit_named(unit) or "", {word.lower().strip(",:") for word in quantity}
    measured = [
        quantities
        for base, quantities in word_table("measured in").items()
        if name.endswith(base) and " per " not in name
    ]
    if not measured or any(not words.isdisjoint(its_quantities) for its_quantities in measured):
        return True
    return is_marked and words.isdisjoint(word_list("money"))


def _unit(quantity: str, text: str, is_marked: bool) -> str:
    """As a text should write it. Brackets or an "in" before it mark it as a unit, unless it is a single letter."""
    unsure = word_table("unsure units")
    spelling = next((variant for variant in (text, text.upper()) if variant in unsure), None)
    if spelling is None:
        if len(text) == 2 and not is_marked and text not in word_list("short units"):
            return ""
        is_currency = len(text) == 3 and not unit_named(text)
        return next((variant for variant in (text, text.upper() if is_currency else "") if unit_named(variant)), "")
    is_sure = (is_marked and (len(text) > 1 or text == "g")) or not unsure[spelling].isdisjoint(
        quantity.lower().split()
    )
    return "" if not is_sure else f"°{spelling}" if spelling in ("C", "F") else spelling
