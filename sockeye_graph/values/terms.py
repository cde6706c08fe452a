"""A label with its type. The type is set when the label is read, and decides how a text may write it."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from .units import CURRENCIES, unit_named

BOOLEAN, NUMBER, YEAR, DATE, CODE, NAME, PROSE = TYPES = "boolean", "number", "year", "date", "code", "name", "prose"
NAMELESS = "nameless"  # the type of an event, a blank node, or another subject that has no name

# A model may have learned to spell some kinds of label and to translate others. These are part of the model format.
AMOUNT, LATIN = "amount", "latin"
TRANSLATED = (LATIN, AMOUNT, BOOLEAN, DATE)  # the kinds of English label that a text in another script does not spell

TRUTH = {"true": True, "yes": True, "false": False, "no": False}
YEARS = range(1000, 2101)

_DATE = re.compile(r"([0-9]{4})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")
_AMOUNT = re.compile(
    rf"((?:[<>≤≥~±] ?)?[-−+]?[{CURRENCIES}]?)([0-9]{{1,3}}(?:,[0-9]{{3}})+|[0-9]{{1,18}})(\.[0-9]+)?"
    r"(?: \((.+)\)|( ?)([^0-9 ].*))?"
)
_LONGEST_NAME = 200  # characters


class Amount(NamedTuple):
    """A number as its label writes it, in parts."""

    sign: str
    whole: str
    fraction: str
    after: str  # the unit, with any space before it
    unit: str | None  # its own name


class Date(NamedTuple):
    year: str
    month: int
    day: int


@lru_cache(maxsize=4096)
def parse_amount(text: str) -> Amount | None:
    """
    >>> parse_amount("−1219.0 (ft)"), parse_amount("12 (as of 2010)")
    (Amount(sign='−', whole='1219', fraction='.0', after=' ft', unit='foot'), None)
    """
    if not (match := _AMOUNT.fullmatch(text)):
        return None
    sign, whole, fraction, bracketed, space, plain = match.groups("")
    if not (words := bracketed or plain):
        return Amount(sign, whole, fraction, "", unit_named(sign[-1:]) if sign else None)
    unit = unit_named(words)
    return Amount(sign, whole, fraction, f" {bracketed}" if bracketed else space + plain, unit) if unit else None


def parse_date(text: str) -> Date | None:
    match = _DATE.fullmatch(text)
    return Date(match[1], int(match[2]), int(match[3])) if match else None


def is_year(text: str) -> bool:
    return len(text) == 4 and text.isdecimal() and int(text) in YEARS


def type_of(label: str) -> str:
    """The type of a label of which nothing else is known.

    >>> [type_of(label) for label in ("1932-03-15", "1932", "5 km", "False", "Ur")]
    ['date', 'year', 'number', 'boolean', 'name']
    """
    if label.lower() in TRUTH:
        return BOOLEAN
    if parse_date(label):
        return DATE
    if parse_amount(label):
        return YEAR if is_year(label) else NUMBER
    return PROSE if len(label) > _LONGEST_NAME else NAME


def script_of(word: str) -> str | None:
    """That of its first letter, such as "latin" or "cyrillic"."""
    letter = next(filter(str.isalpha, word), None)
    return letter and unicodedata.name(letter, "other").split()[0].lower()


class _Fields(NamedTuple):
    label: str
    type: str
    unit: str  # of a bare number, as its predicate gives it in `height in feet`
    namesake: int  # numbers the resources that have one label, from 1
    may_tidy: bool  # an IRI or a label with underscores may lose its final brackets, or be shortened


class Term(_Fields):
    """A label and its type, which the label alone decides if none is given."""

    __slots__ = ()

    def __new__(cls, label: str, type: str = "", unit: str = "", namesake: int = 0, may_tidy: bool = False) -> "Term":
        return tuple.__new__(cls, (label, type or type_of(label), unit, namesake, may_tidy))

    @property
    def amount(self) -> Amount | None:
        """Of a number or a year, and of a code that is all digits."""
        return parse_amount(self.label) if self.type in (NUMBER, YEAR, CODE) else None

    @property
    def date(self) -> Date | None:
        return parse_date(self.label) if self.type == DATE else None

    @property
    def truth(self) -> bool | None:
        return TRUTH[self.label.lower()] if self.type == BOOLEAN else None

    @property
    def is_words(self) -> bool:
        return not (self.amount or self.date)

    @property
    def unit_name(self) -> str | None:
        """The own name of a number's unit, from its label or else from its predicate."""
        amount = self.amount
        return (amount.unit or unit_named(self.unit)) if amount else None

    @property
    def kind(self) -> str:
        """
        >>> [Term(label).kind for label in ("1932-03-15", "5 km", "5", "false", "Ur", "Ур")]
        ['date', 'amount', 'number', 'boolean', 'latin', 'cyrillic']
        """
        if self.type in (BOOLEAN, DATE):
            return self.type
        if amount := self.amount:
            return AMOUNT if amount.after else NUMBER
        return script_of(self.label) or NUMBER
