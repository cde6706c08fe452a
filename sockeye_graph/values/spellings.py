"""The ways in which files spell booleans, numbers and dates, each to the one spelling that a term has."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from .forms import MONTHS
from .terms import TRUTH, is_year, parse_amount
from .units import CURRENCIES

DECIMAL_COMMA, NEW_YEAR = "decimal comma", "new year"
DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day first", "month first", "year first"

LETTERS = {"y": "yes", "n": "no", "t": "true", "f": "false"}
DIGITS = {"1": "true", "0": "false", "1.0": "true", "0.0": "false"}
_BOOLEANS = {word: word for word in TRUTH} | LETTERS | DIGITS

_EXPONENT = re.compile(r"[-+]?[0-9]+(?:\.[0-9]*)?[eE][-+]?[0-9]{1,2}")
_MOST_ZEROS = 21
_FULL_WIDTH = {code + 0xFEE0: code for code in b"0123456789.,-+%"}
_OTHER_NUMBERS: tuple[tuple[re.Pattern[str], Any], ...] = (
    (re.compile(r"^([-−]?)\.(?=[0-9])"), r"\g<1>0."),  # .5
    (re.compile(rf"^([{CURRENCIES}]) ?([-−]?)"), r"\2\1"),  # $ -5
    (re.compile(r"^[-−]?[0-9]{1,3}(?:[ '’][0-9]{3})+(?![0-9,])"), lambda match: re.sub("[ '’]", "", match[0])),  # 1 200
)
_WITH_COMMA = re.compile(r"([^0-9.,]*)([1-9][0-9]{0,2}(?:[. ][0-9]{3})+|[0-9]+)(?:,([0-9]+))?((?![.,])[^0-9].*)?")
_TIMESTAMP = re.compile(
    r"(\+?)(-?[0-9]{4}-[0-9]{2}-[0-9]{2})([T ]00:00(?::00(?:\.0+)?)?(?:Z|[-+][0-9]{2}:?[0-9]{2})?)?"
)
_MIDNIGHT = r"(?: 0?0:00(?::00)?)?"
_YEAR_FIRST = re.compile(rf"([0-9]{{4}})([-/.])([0-9]{{1,2}})\2([0-9]{{1,2}}){_MIDNIGHT}")
_RUN_TOGETHER = re.compile(r"(1[5-9][0-9]{2}|20[0-9]{2})([0-9]{2})([0-9]{2})")
_YEAR_LAST = re.compile(rf"([0-9]{{1,2}})([-/.])([0-9]{{1,2}})\2([0-9]{{4}}){_MIDNIGHT}")
_DAY, _MONTH = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|\.)?", r"(?P<month>[A-Za-z]{3,9})\.?"
_NAMED = [re.compile(rf"{a}[ -]{b},?[ -](?P<year>[0-9]{{4}})") for a, b in ((_DAY, _MONTH), (_MONTH, _DAY))]
_MONTH_NUMBERS = {name[:size].lower(): n for n, name in enumerate(MONTHS, 1) for size in (3, 9)} | {"sept": 9}


def boolean(text: str) -> str | None:
    return _BOOLEANS.get(text.lower())


def number(text: str, spelling: str = "") -> str | None:
    """
    >>> number("1e-5"), number("1.234,5 kg", DECIMAL_COMMA), number("1,5"), number("-.5")
    ('0.00001', '1234.5 kg', None, '-0.5')
    """
    if spelling == DECIMAL_COMMA:
        if not (match := _WITH_COMMA.fullmatch(text)):
            return None
        before, whole, fraction, after = match.groups("")
        text = f"{before}{re.sub('[. ]', '', whole)}{'.' * bool(fraction)}{fraction}{after}"
    if parse_amount(text):
        return text
    text = without_exponent(text.translate(_FULL_WIDTH))
    for pattern, replacement in _OTHER_NUMBERS:
        text = pattern.sub(replacement, text)
    return text if parse_amount(text) else None


def digits(text: str) -> str:
    """Those of a whole number, whatever format a spreadsheet gave it; otherwise none.

    >>> digits("19,320,315"), digits("19.320.315"), digits("19320315.0"), digits("15.03.1932")
    ('19320315', '19320315', '19320315', '')
    """
    plain = (number(text) or number(text, DECIMAL_COMMA) or "").replace(",", "").removesuffix(".0")
    return plain if plain.isdecimal() else ""


def without_exponent(text: str) -> str:
    is_short = _EXPONENT.fullmatch(text) and abs(Decimal(text).adjusted()) <= _MOST_ZEROS
    return f"{Decimal(text):f}" if is_short else text


def year(text: str, spelling: str = "") -> str | None:
    """pandas writes 2008.0 in a column with gaps, and a year that was stored as a date is its first day."""
    text = without_midnight(text, True).removesuffix("-01-01") if spelling == NEW_YEAR else text.removesuffix(".0")
    return text if is_year(text) else None


def without_midnight(text: str, is_date: bool) -> str:
    """Zeros stand for a month or day that is not known, if anything says that this is a date and no code.

    >>> [without_midnight(text, False) for text in ("+1901-07-04T00:00:00Z", "1987-00-00", "1234-00-00")]
    ['1901-07-04', '1987', '1234-00-00']
    """
    if not (match := _TIMESTAMP.fullmatch(text)):
        return text
    is_date = is_date or bool(match[1] or match[3]) or "1500" <= match[2][:4] <= "2100"
    return match[2].removesuffix("-00").removesuffix("-00") if is_date else text


def day(text: str, spelling: str = "") -> str | None:
    """Rewrites a date as ISO 8601 has it.

    Where the day and the month could be either, only a `spelling` decides. Bare digits
    need one too.

    >>> day("15 Mar 1932"), day("3/4/1932", MONTH_FIRST), day("3/4/1932"), day("1932-02-30")
    ('1932-03-15', '1932-03-04', None, None)
    >>> day("19320315", YEAR_FIRST), day("19320315")
    ('1932-03-15', None)
    """
    parts: tuple[int | str, ...]
    if match := _YEAR_FIRST.fullmatch(text) or _YEAR_FIRST.fullmatch(without_midnight(text, False)):
        parts = match.group(1, 3, 4)
    elif spelling == YEAR_FIRST and (match := _RUN_TOGETHER.fullmatch(digits(text))):
        parts = match.groups()
    elif spelling in (DAY_FIRST, MONTH_FIRST) and (match := _YEAR_LAST.fullmatch(text)):
        parts = match.group(4, 3, 1) if spelling == DAY_FIRST else match.group(4, 1, 3)
    elif match := _NAMED[0].fullmatch(text) or _NAMED[1].fullmatch(text):
        parts = match["year"], _MONTH_NUMBERS.get(match["month"].lower(), 0), match["day"]
    else:
        return None
    with suppress(ValueError):
        return date(*map(int, parts)).isoformat()
    return None
