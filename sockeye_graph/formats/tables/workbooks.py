"""The first sheet of an .xlsx workbook as the lines of a CSV file, with dates and numbers as they are shown."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

from ...errors import InputError, Origin

_MOST_UNPACKED = 1_000_000_000  # bytes
_DIGITS = re.compile(r'(?:"[^"]*"|\[[^\]]*\]|[\\_*].)|([#0?][#0?,]*(?:\.[#0?]+)?)')
_DATE_PART = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.|am/pm|y+|m+|d+|h+|s+', re.IGNORECASE)
_OF_THE_LOCALE = ("mm-dd-yy", "m/d/yy h:mm")  # Excel shows these as its user's country writes dates


def sheet_lines(content: bytes, name: str) -> Iterator[str]:
    from openpyxl import load_workbook

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MOST_UNPACKED:
            raise InputError(f"the workbook unpacks to more than {_MOST_UNPACKED:,} bytes", Origin(name))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which hold no data
            books = [load_workbook(io.BytesIO(content), read_only=True, data_only=kind) for kind in (True, False)]
        sheets: list[Any] = [book.worksheets[0] for book in books]
        for sheet in sheets:
            sheet.reset_dimensions()
        for number, (cells, written) in enumerate(zip(*(sheet.iter_rows() for sheet in sheets), strict=True), 1):
            for shown, source in zip(cells, written, strict=True):
                if source.data_type == "f" and shown.value is None and shown.data_type == "n" or shown.data_type == "e":
                    cause = f"the formula in {source.coordinate} has no result; mend it, or open and save the workbook"
                    raise InputError(cause, Origin(name, number))
            line = io.StringIO()
            csv.writer(line, lineterminator="\n").writerow(
                " ".join(_shown(c.value, c.number_format).split()) for c in cells
            )
            yield line.getvalue()
    except InputError:
        raise
    except Exception as error:  # its parser fails in many ways
        raise InputError(f"a zip file, but no readable .xlsx workbook ({error})", Origin(name)) from None


def _shown(value: Any, style: str | None) -> str:
    """
    >>> [_shown(*pair) for pair in [(0.256, "0.0%"), (1234.5, '"$"#,##0.00'), (7, "000"), (0.1 + 0.2, "General")]]
    ['25.6%', '$1,234.50', '007', '0.3']
    """
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).lower()
    if isinstance(value, date | time):
        return _date(value, (style or _OF_THE_LOCALE[0]).split(";")[0])
    return _number(Decimal(f"{value:.15g}"), style or "") if isinstance(value, int | float) else str(value)


def _number(value: Decimal, styles: str) -> str:
    style = styles.split(";")[0]
    digits = next((found for found in _DIGITS.finditer(style) if found[1]), None)
    if not digits or re.search(r"(?i)e[-+]|/", _literal_free(style)) or digits[1].endswith(","):
        return f"{value:f}"
    whole, _, fraction = digits[1].partition(".")
    with localcontext(prec=400):
        rounded = abs(value * (100 if "%" in _literal_free(style) else 1)).quantize(
            Decimal(10) ** -len(fraction), ROUND_HALF_UP
        )
    left, _, right = format(rounded, ",f" if "," in whole else "f").partition(".")
    right = right.rstrip("0").ljust(fraction.count("0"), "0")
    number = left.zfill(whole.count("0")) + (f".{right}" if right else "")
    return f"{'-' * (value < 0)}{_words(style[: digits.start()])}{number}{_words(style[digits.end() :])}".strip()


def _literal_free(style: str) -> str:
    return re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", style)


def _words(style: str) -> str:
    """What a number's style adds around it, such as a currency."""
    return re.sub(
        r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|\[[^\]]*\]|[_*].', lambda m: m[1] or m[2] or m[3] or "", style
    )


def _date(value: date | time, style: str) -> str:
    if style in _OF_THE_LOCALE or isinstance(value, time):
        return value.isoformat().removesuffix("T00:00:00").replace("T", " ")
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in style.lower() else moment.hour

    def part(found: re.Match[str]) -> str:
        code, size = found[0].lower()[0], len(found[0])
        if code == "m" and (style[: found.start()].endswith(":") or style.startswith(":", found.end())):
            return f"{moment.minute:0{size}}"
        if code in "md" and size > 2:
            return moment.strftime({"m": "%b%B", "d": "%a%A"}[code][2 * (size > 3) :][:2])
        if code in "ay":
            return moment.strftime("%p" if code == "a" else "%Y" if size > 2 else "%y")
        number = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}.get(code)
        return _words(found[0]) if number is None else f"{number:0{size}}"

    return _DATE_PART.sub(part, style)
