"""From a cell to the words for it: its type's spelling, the wording's format, letter case and codes."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from babel import Locale, dates, numbers

from ...values.forms import spelling
from ...values.headers import read_header
from ...values.spellings import DECIMAL_COMMA, boolean
from ...values.terms import BOOLEAN, CODE, DATE, NAME, NUMBER, TRUTH, Amount, Term, is_year, parse_amount
from ...values.units import CURRENCIES, unit_named
from ..english import grammar
from ..tables.columns import Column, column_of, missing_marks, with_unit
from ..tables.notation import Notation
from .rules import Style
from .templates import ON, A

# The forms of a value, beside A and ON. With START after it, a form begins a sentence.
TEXT, THE, OWNING, BARE, START = "text", "the", "owning", "bare", "^"
PLAIN, GROUPED, COMPACT = "plain", "grouped", "compact"
CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": lambda text: re.sub(r"(?<![\w'’])\w+", lambda word: word[0].capitalize(), text),
    "sentence": str.capitalize,
}
_DATE_WIDTHS = ("short", "medium", "long", "full")
_SIMPLE_NUMBER = re.compile(r"(-?)([1-9][0-9]{0,17}|0)(\.[0-9]+)?").fullmatch
_CALENDAR = re.compile("'[^']*'|Y+|D+")
_CACHED = 16_384  # values of a column


class Value(dict[str, str]):
    """The words for one value, by form. Each form is made when it is first needed.

    Attributes:
        label: The value as it was read.
        shape: All that the layout of a text may depend on; rows whose values have the same shapes share a layout.
    """

    __slots__ = ("_rank", "label", "shape")
    _rank: float | str
    label: str
    shape: "ValueTraits"

    def __missing__(self, form: str) -> str:
        text, type = self[TEXT], self.shape.type
        if form[-1] == START:
            words = self[form[:-1]]
            words = words if words[:1].isupper() or (type == CODE and words == text) else grammar.capitalized(words)
        elif form == A:
            words = grammar.indefinite(text)
        elif form == ON:
            is_day = type == DATE or re.search(r"\b[0-9]{1,2}\b.*\b[0-9]{2}\b|[0-9] \w+ [0-9]{4}|[0-9], [0-9]{4}", text)
            words = f"{'on' if is_day else 'in'} {text}"
        elif form == THE:
            words = grammar.definite(text) if type in (NAME, CODE) else text
        elif form == OWNING:
            words = grammar.possessive(self[THE])
        else:
            match = re.search(r"[-−]?[0-9](?:[0-9.,\s]*[0-9])?", text) if self.shape.has_unit else None
            words = "-" * (text[0] == "-" != match[0][0]) + match[0] if match else text
        self[form] = words
        return words

    @property
    def rank(self) -> float | str:
        """What conditions compare."""
        try:
            return self._rank
        except AttributeError:
            self._rank = rank_of(self.label, self.shape.type)
            return self._rank


@lru_cache(maxsize=1024)
def rank_of(label: str, type: str = "") -> float | str:
    if type != BOOLEAN and (amount := parse_amount(label)):
        return float(amount.whole.replace(",", "") + amount.fraction) * (-1 if re.search("[-−]", amount.sign) else 1)
    return branch_of(label)


def branch_of(label: str) -> str:
    """A value as a key among codes, phrases or pronouns. All spellings of a boolean are yes or no."""
    label = " ".join(label.casefold().split())
    return label if label not in TRUTH else "yes" if TRUTH[label] else "no"


class ValueTraits:
    """There is one object for each combination, so that they are quick to compare."""

    def __init__(
        self, type: str, has_unit: bool, is_one: bool, has_comma: bool, has_stop: bool, is_odd: bool, branch: str
    ):
        self.type, self.has_unit, self.is_one = type, has_unit, is_one
        self.has_comma, self.has_stop = has_comma, has_stop
        self.is_odd = is_odd  # it is not of its column's type, or none of its codes
        self.branch = branch  # the value itself, where a phrase or a pronoun goes by it


def check_format(format: str) -> str:
    if format in (PLAIN, GROUPED, *_DATE_WIDTHS) or re.fullmatch(f"{COMPACT}(?: [0-3])?", format):
        return format
    try:
        if len(format) > 60 or not re.search("[0#dMy]", format):
            raise ValueError
        if re.search("[0#]", format):
            numbers.format_decimal(1, format, locale="en")
        else:
            dates.format_date(date.min, format, locale="en")
    except (ValueError, KeyError, AttributeError, NotImplementedError):
        raise ValueError('expected grouped, compact, long or a pattern such as "#,##0.0", "0%" or "d MMMM y"') from None
    return format if "w" in format or re.search("[0#]", format) else _CALENDAR.sub(_as_calendar, format)


def _as_calendar(field: re.Match[str]) -> str:
    """To Babel, YYYY is the year of the week and DD the day of the year, which nobody means beside a month."""
    return field[0] if field[0].startswith("'") else field[0].lower()


@cache
def _symbols(language: str) -> dict[int, str]:
    return str.maketrans({",": numbers.get_group_symbol(language), ".": numbers.get_decimal_symbol(language)})


class Formatter(dict[Any, Value | None]):
    """One column's values, by cell or by term. It has None for a cell that is empty or missing."""

    def __init__(
        self, words: str, style: Style, language: str, branches: Collection[str] = (), notation: Notation | None = None
    ) -> None:
        """`branches` are the values that a phrase or a pronoun goes by, and `notation` is that of the data's file."""
        self.words, self.style, self._branches, self._notation = words, style, branches, notation or Notation()
        self._language, self._shape, header = language, cache(ValueTraits), read_header(words)
        self._symbols = None if language == "en" else _symbols(language)
        self._unit = header.unit if style.unit is None else style.unit
        keys = {*branches, *style.codes}
        type = style.type or (BOOLEAN if keys and keys <= {"yes", "no"} and not header.is_region else "")
        usual = {NUMBER: self._notation.decimals, DATE: self._notation.dates}.get(type, "")
        missing = missing_marks(type) - set(style.keep)
        self.column = Column(words, type, self._unit, missing, style.written or usual) if type else None
        is_simple = not (
            style.case or style.written or style.missing or keys or self._symbols or usual == DECIMAL_COMMA
        )
        self._is_simple_number = is_simple and type == NUMBER and style.format in ("", GROUPED)
        self._is_simple_words = is_simple and type in (NAME, CODE)

    def __missing__(self, given: str | Term) -> Value | None:
        if len(self) == _CACHED:
            self.clear()
        value = self[given] = self.of_term(given) if isinstance(given, Term) else self._of_cell(str.strip(given))
        return value

    def _of_cell(self, cell: str) -> Value | None:
        if self._is_simple_number and (match := _SIMPLE_NUMBER(cell)):  # by far the commonest cell that is new
            sign, whole, fraction = match.groups("")
            text = sign + _grouped(whole, fraction) if self.style.format else cell
            label, text = (with_unit(cell, self._unit), with_unit(text, self._unit)) if self._unit else (cell, text)
            is_one = cell in ("1", "1.0")
            return _value(text, label, self._shape(NUMBER, bool(self._unit), is_one, False, False, False, ""))
        cell = " ".join(cell.split())
        if not cell or cell in self.style.missing:
            return None
        column = self.column or replace(column_of(self.words, [cell], self._notation), unit=self._unit)
        if cell in column.missing and cell not in self.style.keep:
            return None
        if self._is_simple_words:
            return _value(
                cell, cell, self._shape(column.type, False, False, ", " in cell, cell[-1] in ".!?", False, "")
            )
        term = column.fact(cell)[1]
        is_odd = term.type != column.type and column.is_contradicted_by(cell)
        if self._stands(term, cell):
            cell = with_unit(cell, column.unit) if term.type == NUMBER and term.label != column.value(cell) else cell
        else:
            cell = ""
        return self.of_term(term, is_odd or (bool(self._unit) and term.type != NUMBER), cell)

    def _stands(self, term: Term, cell: str) -> bool:
        """Whether no line of the wording asks for another spelling than the cell's."""
        style = self.style
        if term.type != NUMBER:
            return not (style.type or style.format or style.written)
        is_kept = style.format == GROUPED and bool(re.search("[0-9][eE]", cell))
        return is_kept or not (style.format or style.written or self._symbols)

    def of_term(self, term: Term, is_odd: bool = False, as_written: str = "") -> Value | None:
        if term.label in self.style.missing:
            return None
        style, branch, amount = self.style, branch_of(term.label), term.amount if term.type == NUMBER else None
        type = NAME if branch in style.codes else term.type
        text = style.codes[branch] if branch in style.codes else as_written or self._text(term)
        amount = amount if type == NUMBER else None
        shape = self._shape(
            type,
            bool(amount and (amount.unit or style.unit or term.unit)),
            amount is not None and amount.whole == "1" and amount.fraction in ("", ".0"),
            ", " in text and type != DATE,
            text.endswith((".", "!", "?")),
            is_odd or (bool(style.codes) and branch not in style.codes),
            branch if branch in self._branches or term.type == BOOLEAN else "",
        )
        return _value(CASES[style.case](text) if style.case else text, term.label, shape)

    def _text(self, term: Term) -> str:
        style, unit = self.style, self.style.unit or term.unit
        if term.type == NUMBER and (amount := term.amount):
            is_bare = unit and not amount.unit and not term.label.endswith(unit)
            amount = (is_bare and parse_amount(with_unit(term.label, unit))) or amount
            text = self._number(amount, may_be_year=not (unit or amount.unit or style.type == NUMBER))
            return with_unit(text, unit) if is_bare and not amount.unit else text
        if term.date and style.format != PLAIN and (style.type or style.format or style.written):
            return self._date(term.label)
        if term.type == BOOLEAN:
            return branch_of(term.label)
        return spelling(term) if term.may_tidy and term.is_words else term.label

    def _number(self, amount: Amount, may_be_year: bool) -> str:
        (sign, whole, fraction, after, _), format = amount, self.style.format
        number = Decimal(whole.replace(",", "") + fraction)
        if format.startswith(COMPACT):
            places = int(format.removeprefix(COMPACT) or 1)
            digits = numbers.format_compact_decimal(
                number, format_type="long", locale=self._language, fraction_digits=places
            )
        elif re.search("[0#]", format):
            return _by_pattern(number, amount, format, self._language)
        else:
            is_year_like = may_be_year and is_year(whole) and fraction in ("", ".0")
            digits = _grouped(whole, fraction) if format == GROUPED and not is_year_like else whole + fraction
            digits = digits.translate(self._symbols) if self._symbols and format != PLAIN else digits
        return sign + digits + after

    def _date(self, label: str) -> str:
        format = self.style.format
        format = "long" if re.search(f"^$|[0#]|{COMPACT}|{GROUPED}", format) else format
        try:
            return dates.format_date(date.fromisoformat(label), format, locale=_locale(self._language))
        except ValueError:  # the 30th of February
            return label


def _value(text: str, label: str, shape: ValueTraits) -> Value:
    value = Value({TEXT: text})
    value.label, value.shape = label, shape
    return value


def _grouped(whole: str, fraction: str) -> str:
    whole = f"{int(whole):,}" if len(whole) > 3 and whole.isdecimal() and whole[0] != "0" else whole
    return whole if fraction == ".0" else whole + fraction


def _by_pattern(number: Decimal, amount: Amount, format: str, language: str) -> str:
    """Applies one of Babel's patterns. Its own sign, currency or percent takes the place of the value's."""
    pattern, sign, after = numbers.parse_pattern(format), amount.sign, amount.after
    if "%" in format and amount.unit == "percent":
        number, after = number / 100, ""
    if re.search(f"[{CURRENCIES}]", format) and amount.unit in map(unit_named, CURRENCIES):
        sign, after = sign.rstrip(CURRENCIES), ""
    if not sign.endswith(tuple(CURRENCIES)) or ";" in format:
        number, sign = -number if re.search("[-−]", sign) else number, re.sub("[-−+]", "", sign)
    places = pattern.frac_prec[1] + pattern.scale
    if not pattern.exp_prec and number.adjusted() + places < 27:  # half up, as a spreadsheet rounds
        number = number.quantize(Decimal(10) ** -places, "ROUND_HALF_UP")
    return sign + numbers.format_decimal(number, pattern, locale=language) + after


@cache
def _locale(language: str) -> Locale:
    return Locale.parse(language)


@lru_cache(maxsize=1024)
def as_boolean(text: str) -> str:
    """A condition's constant, beside a boolean."""
    return branch_of(boolean(text) or text)
