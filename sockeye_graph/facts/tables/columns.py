"""A column has one type, which is decided from its header and a sample of its cells."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...values import spellings
from ...values.headers import Header, read_header
from ...values.spellings import DAY_FIRST, DECIMAL_COMMA, NEW_YEAR, YEAR_FIRST
from ...values.terms import BOOLEAN, CODE, DATE, NAME, NUMBER, PROSE, YEAR, Term, parse_amount, type_of
from ...values.types import DASHES, MISSING, SIGNS_FOR_NOTHING, are_booleans, is_long_number, unit_of
from ...values.units import CURRENCIES
from .notation import Notation, notation_of

# These are values wherever they stand, but tell nothing of their column's type.
_WORDS_FOR_NOTHING = frozenset(
    spelling for word in ("none", "nil", "unknown", "missing") for spelling in (word, word.upper(), word.capitalize())
)
_MOST = 0.6  # of a column's values, for their type to be the column's
_PROSE_WORDS = 8
_CODE = re.compile(
    r"(?=.*[0-9_])[\w./#:+-]+|[A-Z]{1,5}(?:[.-][A-Z]+)?|\w+://\S+|www\.\S+|\S+@\S+|[+(]?[0-9][0-9 ()/-]{6,}"
)
_NO_QUANTITY = re.compile(r"0[0-9]+|[0-9]{16,}")
_SERIAL = re.compile(r"[2-5][0-9]{4}")
_EITHER_WAY = re.compile(r"[0-9]{1,2}[-/][0-9]{1,2}[-/][0-9]{4}")
_MOMENT = re.compile(
    r"[12][0-9]{3}-[01][0-9](?:-[0-9]{2}[T ][0-9:.+Z-]+)?|[0-9]{1,2}([-/.])[0-9]{1,2}\1[0-9]{2,4}(?: [0-9].*)?"
)


@dataclass(frozen=True)
class Column:
    """
    Attributes:
        words: Its header's.
        unit: That of its bare numbers, as the header gives it.
        missing: The marks that stand for no value.
        spelling: Where numbers or dates can be written in several ways, the one that it uses.
    """

    words: str
    type: str = NAME
    unit: str = ""
    missing: frozenset[str] = MISSING
    spelling: str = ""

    @cached_property
    def header(self) -> Header:
        return read_header(self.words)

    def value(self, cell: str) -> str | None:
        """The cell in the one spelling of the column's type, or None if it is not of that type."""
        if self.type == NUMBER:
            return spellings.number(cell, self.spelling)
        if self.type == DATE:
            return spellings.day(cell, self.spelling)
        if self.type == YEAR:
            return spellings.year(cell, self.spelling)
        return spellings.boolean(cell) if self.type == BOOLEAN else cell

    def fact(self, cell: str) -> tuple[str, Term]:
        """The predicate and the value. A cell that is not of the column's type stays plain, under the whole header.

        >>> column = column_of("weight (g)", ["1999"])
        >>> [(words, term.label, term.type) for words, term in map(column.fact, ["1999", "about 2 kg"])]
        [('weight', '1999 g', 'number'), ('weight (g)', 'about 2 kg', 'name')]
        """
        if (value := self.value(cell)) is None:
            cell = spellings.without_midnight(cell, True) if self.type == DATE else cell
            return self.header.words, Term(cell, YEAR if self.type == DATE and type_of(cell) == YEAR else NAME)
        if self.unit and (amount := parse_amount(value)):
            return self.header.quantity, Term(value if amount.unit else with_unit(value, self.unit), NUMBER)
        return self.header.words, Term(value, self.type)

    def is_contradicted_by(self, cell: str) -> bool:
        """Whether a cell that is not of the column's type needs a look. A date may well be just a month."""
        return self.type in (NUMBER, BOOLEAN) or bool(
            self.type == DATE and self.spelling and _EITHER_WAY.fullmatch(cell)
        )

    def doubt_of_dates(self, values: Sequence[str]) -> str:
        """Why its values stay as they are written, if they look like dates."""
        if self.type == DATE and not self.spelling and (date := next(filter(_EITHER_WAY.fullmatch, values), None)):
            return f"the day and the month of {date} could be either"
        is_named_so = self.header.is_date and self.type in (NUMBER, DATE) and "time" not in self.words
        are_counts = is_named_so and values and all(map(_SERIAL.fullmatch, values))
        return f"{values[0]} is a spreadsheet's count of days" if are_counts else ""


def missing_marks(type: str) -> frozenset[str]:
    """The marks of a missing value, in a column whose values give no reason to keep one."""
    return MISSING | DASHES | ({"NA"} if type in (NAME, CODE, PROSE) else SIGNS_FOR_NOTHING)


def with_unit(number: str, unit: str) -> str:
    """
    >>> with_unit("5", "kg"), with_unit("5", "%"), with_unit("-5", "$")
    ('5 kg', '5%', '-$5')
    """
    if unit in CURRENCIES:
        return unit + number if number[0].isdigit() else re.sub("(?=[0-9])", unit, number, count=1)
    return f"{number}{'' if unit in ('%', '°') else ' '}{unit}"


def column_of(words: str, cells: Sequence[str], notation: Notation | None = None) -> Column:
    """Decides a column's type. With no `notation` of its file, its own cells tell the order of day and month.

    >>> [column_of("x", cells).type for cells in (["Y", "N"], ["1", "0"], ["007", "12"], ["3", "NA"], ["no", "sv"])]
    ['boolean', 'number', 'code', 'number', 'name']
    """
    header, distinct = read_header(words), set(cells) - {""}
    missing = MISSING | (frozenset() if "+" in distinct else DASHES)
    values = distinct - missing - SIGNS_FOR_NOTHING - _WORDS_FOR_NOTHING
    if ("NA" not in distinct and not header.is_region) or not _may_hold_namibia(header, values):
        missing |= {"NA"}
    counted = [cell for cell in cells if cell in values]
    for column in _candidates(Column(words), counted, notation or notation_of([counted], False)):
        fitting = {value for value in values if column.value(value)}
        if _is_most(fitting.__contains__, counted) or column.type == BOOLEAN:
            return replace(column, missing=missing | SIGNS_FOR_NOTHING)
    is_named_so = header.is_date and all(re.search("[0-9]{4}", value) for value in values)
    if not header.is_code and (is_named_so or _is_most(_MOMENT.fullmatch, counted)):
        return Column(words, DATE, missing=missing | SIGNS_FOR_NOTHING)  # of which some or all stay as written
    return Column(words, _type_of_words(header, list(values)), missing=missing)


def _is_most(test: Callable[[str], object], values: Sequence[str]) -> bool:
    return bool(values) and sum(map(bool, map(test, values))) >= _MOST * len(values)


def _may_hold_namibia(header: Header, values: Collection[str]) -> bool:
    """Whether NA may be a code among these, for Namibia or North America."""
    if not all(value.isalpha() and value.isupper() and len(value) <= 5 for value in values):
        return False
    if header.is_region or not values:
        return header.is_region
    from babel import Locale

    return all(value in Locale("en").territories for value in values)


def _as_years(plain: Column, values: Sequence[str]) -> list[Column]:
    header, columns = plain.header, []
    years = set(map(spellings.year, values))
    is_recent = None not in years and all(str(year) >= "1800" for year in years)
    if header.is_year or (is_recent and not (header.unit or header.is_code) and (len(years) >= 5 or header.is_date)):
        columns.append(replace(plain, type=YEAR))
    if header.is_year and not header.is_date and all(spellings.year(value, NEW_YEAR) for value in values):
        columns.append(replace(plain, type=YEAR, spelling=NEW_YEAR))
    return columns


def _candidates(plain: Column, values: Sequence[str], notation: Notation) -> list[Column]:
    """The typed columns that the header and the values do not rule out, in order."""
    header = plain.header
    if are_booleans(header, values):
        return [replace(plain, type=BOOLEAN)]
    columns = _as_years(plain, values)
    if header.is_surely_date and _is_most(is_long_number, values):
        return [*columns, replace(plain, type=DATE, spelling=YEAR_FIRST)]
    if header.is_date or not header.is_code:
        has_stops = any(value.count(".") == 2 for value in values)  # with which the day comes first everywhere
        columns.append(replace(plain, type=DATE, spelling=notation.dates or (DAY_FIRST if has_stops else "")))
    if not header.is_code and not any(map(_NO_QUANTITY.fullmatch, values)):
        spelling = DECIMAL_COMMA if notation.decimals == DECIMAL_COMMA else ""
        columns.append(Column(plain.words, NUMBER, unit_of(header, values), spelling=spelling))
    return columns


def _type_of_words(header: Header, values: Sequence[str]) -> str:
    if values and sum(value.count(" ") + 1 for value in values) > _PROSE_WORDS * len(values):
        return PROSE
    is_named_so = header.is_code and (not values or _is_most(lambda value: not value.istitle(), values))
    return CODE if is_named_so or _is_most(_CODE.fullmatch, values) else NAME
