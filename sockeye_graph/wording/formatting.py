"""From a cell to the words for it: its type's spelling, the wording's format, letter case and codes."""

import re
from collections.abc import Callable, Collection
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from babel import Locale, dates, numbers

from ..english import grammar
from ..values.columns import MISSING, Column, column_of, missing_marks, with_unit
from ..values.forms import spelling
from ..values.headers import read_header
from ..values.spellings import boolean
from ..values.terms import BOOLEAN, CODE, DATE, NAME, NUMBER, TRUTH, Amount, Term, is_year, parse_amount
from ..values.units import CURRENCIES
from .rules import Style
from .templates import ON, A

# The forms of a value, beside A and ON. With START after it, a form begins a sentence.
TEXT, THE, OWNING, BARE, START = "text", "the", "owning", "bare", "^"
PLAIN, COMPACT = "plain", "compact"
CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": lambda text: re.sub(r"(?<![\w'’])\w+", lambda word: word[0].capitalize(), text),
    "sentence": str.capitalize,
}
_DATE_WIDTHS = ("short", "medium", "long", "full")
_SIMPLE_NUMBER = re.compile(r"(-?)([1-9][0-9]{0,17}|0)(\.[0-9]+)?").fullmatch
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
    shape: "Shape"

    def __missing__(self, form: str) -> str:
        text, type = self[TEXT], self.shape.type
        if form[-1] == START:
            words = self[form[:-1]]
            words = words if words[:1].isupper() or type == CODE and words == text else grammar.capitalized(words)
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
            found = re.search(r"[-−]?[0-9](?:[0-9.,\s]*[0-9])?", text) if self.shape.has_unit else None
            words = "-" * (text[0] == "-" != found[0][0]) + found[0] if found else text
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


class Shape:
    """There is one object for each combination, so that they are quick to compare."""

    def __init__(
        self, type: str, has_unit: bool, is_one: bool, has_comma: bool, has_stop: bool, is_odd: bool, branch: str
    ):
        self.type, self.has_unit, self.is_one = type, has_unit, is_one
        self.has_comma, self.has_stop = has_comma, has_stop
        self.is_odd = is_odd  # it is not of its column's type, or none of its codes
        self.branch = branch  # the value itself, where a phrase or a pronoun goes by it


def check_format(format: str) -> str:
    if format in (PLAIN, *_DATE_WIDTHS) or re.fullmatch(f"{COMPACT}(?: [0-3])?", format):
        return format
    try:
        if len(format) > 60 or not re.search("[0#dMy]", format):
            raise ValueError
        if re.search("[0#]", format):
            numbers.format_decimal(1, format, locale="en")
        else:
            dates.format_date(date.min, format, locale="en")
    except (ValueError, KeyError, AttributeError, NotImplementedError):
        raise ValueError('expected plain, compact, long or a pattern such as "#,##0.0", "0%" or "d MMMM y"') from None
    return format


@cache
def _symbols(language: str) -> dict[int, str]:
    return str.maketrans({",": numbers.get_group_symbol(language), ".": numbers.get_decimal_symbol(language)})


class Formatter(dict[Any, Value | None]):
    """One column's values, by cell or by term. It has None for a cell that is empty or missing."""

    def __init__(self, words: str, style: Style, language: str, branches: Collection[str] = ()) -> None:
        self.words, self.style, self._branches = words, style, branches
        self._language = language
        self._symbols = None if language == "en" else _symbols(language)
        self._shape = cache(Shape)
        type = style.type or BOOLEAN * bool({*branches, *style.codes} & {"yes", "no"})
        self._unit = read_header(words).unit if style.unit is None else style.unit
        missing = missing_marks(type) - set(style.keep)
        self.column = Column(words, type, self._unit, missing, style.written) if type else None
        is_simple = not (style.format or style.case or style.codes or style.written or branches or self._symbols)
        self._is_simple_number, self._is_simple_words = is_simple and type == NUMBER, is_simple and type in (NAME, CODE)

    def __missing__(self, given: str | Term) -> Value | None:
        if len(self) == _CACHED:
            self.clear()
        value = self[given] = self.of_term(given) if isinstance(given, Term) else self._of_cell(given)
        return value

    def _of_cell(self, cell: str) -> Value | None:
        if self._is_simple_number and (found := _SIMPLE_NUMBER(cell)):  # by far the commonest cell that is new
            sign, whole, fraction = found.groups("")
            text = sign + self._digits(whole, fraction, True)
            value = Value({TEXT: with_unit(text, self._unit) if self._unit else text})
            value.label = with_unit(cell, self._unit) if self._unit else cell
            value.shape = self._shape(NUMBER, bool(self._unit), text == "1", False, False, False, "")
            return value
        if not (cell := " ".join(cell.split())):
            return None
        column = self.column or (None if cell in MISSING else column_of(self.words, [cell]))
        if column is None or cell in column.missing and cell not in self.style.keep:
            return None
        if self._is_simple_words:
            value = Value({TEXT: cell})
            value.label, value.shape = (
                cell,
                self._shape(column.type, False, False, ", " in cell, cell[-1] in ".!?", False, ""),
            )
            return value
        if not self.column and self.style.unit is not None:
            column = Column(self.words, column.type, self.style.unit)
        term = column.fact(cell)[1]
        is_odd = term.type != column.type and column.type in (NUMBER, BOOLEAN)
        return self.of_term(term, is_odd or bool(self._unit) and term.type != NUMBER)

    def of_term(self, term: Term, is_odd: bool = False) -> Value:
        style, branch, amount = self.style, branch_of(term.label), term.amount if term.type == NUMBER else None
        unit = style.unit or term.unit
        if branch in style.codes:
            text, amount = style.codes[branch], None
        elif amount:
            text = self._number(amount, bool(unit) or style.type == NUMBER)
            text = with_unit(text, unit) if unit and not amount.unit and not term.label.endswith(unit) else text
        elif term.type == DATE and (day := term.date) and style.format != PLAIN:
            text = self._date(term.label, day)
        else:
            text = branch if term.type == BOOLEAN else spelling(term) if term.may_tidy and term.is_words else term.label
        value = Value({TEXT: CASES[style.case](text) if style.case else text})
        value.label = term.label
        has_unit = bool(amount and (amount.unit or unit))
        is_one = amount is not None and amount.whole == "1" and amount.fraction in ("", ".0")
        is_odd = is_odd or bool(style.codes) and branch not in style.codes
        type = NAME if branch in style.codes else term.type
        branch = branch if branch in self._branches or term.type == BOOLEAN else ""
        has_comma = ", " in text and type != DATE
        value.shape = self._shape(type, has_unit, is_one, has_comma, text[-1:] in (".", "!", "?"), is_odd, branch)
        return value

    def _digits(self, whole: str, fraction: str, is_sure: bool) -> str:
        """A number keeps its value. It gets no separator if it may be a year, and nothing says that it is none."""
        if (
            len(whole) > 3
            and whole.isdecimal()
            and whole[0] != "0"
            and (is_sure or len(whole) > 4 or not is_year(whole) or fraction not in ("", ".0"))
        ):
            whole = f"{int(whole):,}"
        return whole if fraction == ".0" else whole + fraction

    def _number(self, amount: Amount, is_sure: bool) -> str:
        sign, whole, fraction, after, unit = amount
        format = self.style.format
        if format == PLAIN:
            return sign + whole + fraction + after
        if not re.search(f"[0#]|{COMPACT}", format):
            digits = self._digits(whole, fraction, is_sure or bool(unit))
            return sign + (digits.translate(self._symbols) if self._symbols else digits) + after
        number = Decimal(whole.replace(",", "") + fraction)
        if format.startswith(COMPACT):
            places = int(format.removeprefix(COMPACT) or 1)
            return (
                sign
                + numbers.format_compact_decimal(
                    number, format_type="long", locale=self._language, fraction_digits=places
                )
                + after
            )
        if "%" in format and unit == "percent":
            number, after = number / 100, ""
        text = numbers.format_decimal(_rounded(number, format), format, locale=self._language)
        sign = sign.rstrip(CURRENCIES) if re.search(rf"[{CURRENCIES}]", format) else sign
        return sign + text + after

    def _date(self, label: str, day: Any) -> str:
        try:
            moment = date(int(day.year), day.month, day.day)
        except ValueError:  # the 30th of February
            return label
        format = self.style.format
        format = format if format and not re.search(f"[0#]|{COMPACT}", format) else "long"
        return dates.format_date(moment, format, locale=_locale(self._language))


def _rounded(number: Decimal, format: str) -> Decimal:
    """Half up, as a spreadsheet does, where Babel would round to an even digit."""
    places = numbers.parse_pattern(format).frac_prec[1] + 2 * ("%" in format)
    return number.quantize(Decimal(10) ** -places, "ROUND_HALF_UP") if number.adjusted() + places < 27 else number


@cache
def _locale(language: str) -> Locale:
    return Locale.parse(language)


@lru_cache(maxsize=1024)
def as_boolean(text: str) -> str:
    """A condition's constant, beside a boolean."""
    return branch_of(boolean(text) or text)
