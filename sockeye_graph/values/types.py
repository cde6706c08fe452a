"""The type of a value, as its header or its predicate suggests it."""

import re
from collections.abc import Collection

from . import spellings
from .headers import Header, read_header
from .spellings import DIGITS, LETTERS, YEAR_FIRST
from .terms import BOOLEAN, CODE, DATE, NUMBER, TRUTH, YEAR, Term, type_of
from .units import unit_named

# What programs write for a missing value, and no one means otherwise.
_EXCELS_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
MISSING = frozenset(("N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NULL", "null", "\\N", "<NA>", "NaT", *_EXCELS_ERRORS))
DASHES = frozenset(("-", "--", "–", "—"))
# These say something among names ("rating: ?"), and nothing among numbers, dates or booleans.
SIGNS_FOR_NOTHING = frozenset(("na", "NA", "Na", "n.a.", "N.A.", "N.a.", "Null", "?", ".", ".."))
_PARTICIPLE, _MANY = re.compile(r"\w{2,}[^e]ed"), 20  # `scored` counts goals, unless so many cells have only 1 and 0


def is_long_number(value: str) -> bool:
    return len(spellings.digits(value)) > len("2020")


def are_booleans(header: Header, cells: Collection[str]) -> bool:
    """N may be north, F female, "no" Norwegian and 1 a count, unless something else in the column says otherwise."""
    values = {cell.lower() for cell in cells}
    is_asked = header.is_question or (len(cells) >= _MANY and bool(_PARTICIPLE.fullmatch(header.words)))
    words, others = values & TRUTH.keys(), values - TRUTH.keys() - LETTERS.keys() - DIGITS.keys()
    if (header.is_region and words <= {"no"}) or not values or len(others) > (len(words) > 1 or is_asked):
        return False
    return bool(words or (is_asked and not others) or values in ({"y", "n"}, {"t", "f"}))


def unit_of(header: Header, values: Collection[str]) -> str:
    """The unit that a header gives its values. Under "win %" there is none for 0.81, which may well be 81%."""
    is_percent = bool(header.unit) and unit_named(header.unit) == "percent"
    is_share = is_percent and all(re.fullmatch(r"-?0?\.[0-9]+|0|1|1\.0", value) for value in values)
    return "" if is_share else header.unit


def is_missing(label: str, predicate: str) -> bool:
    """Whether a triple's object is no value. A dash may be its value, unless that should be a date or a measure."""
    if label in DASHES or label in SIGNS_FOR_NOTHING:
        header = read_header(predicate)
        return header.is_date or header.is_year or bool(header.unit)
    return label in MISSING


def term_of(label: str, predicate: str) -> Term:
    """A triple's object, which has no column. Its digits and its predicate stay as they are.

    >>> term_of("0", "is vegan")[:2], term_of("90210", "zip code")[:2], term_of("300", "height in feet")[:3]
    (('false', 'boolean'), ('90210', 'code'), ('300', 'number', 'feet'))
    """
    header = read_header(predicate)
    if header.is_date or not header.is_code:
        label = spellings.without_midnight(label, header.is_date)
    type = type_of(label)
    if len(label) <= len("false") and are_booleans(header, [label]):
        return Term(spellings.boolean(label) or label, BOOLEAN)
    if type == BOOLEAN:
        return Term(label, CODE)
    if type == DATE:
        return Term(label, CODE if header.is_code and not header.is_date else DATE)
    if type not in (NUMBER, YEAR):
        return Term(label, type)
    if header.is_year and (year := spellings.year(label)):
        return Term(year, YEAR)
    if header.is_surely_date and is_long_number(label):
        return Term(day, DATE) if (day := spellings.day(label, YEAR_FIRST)) else Term(label, CODE)
    return Term(label, CODE if header.is_code else NUMBER if header.unit else type, unit_of(header, [label]))
