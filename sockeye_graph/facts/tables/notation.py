"""How a file writes its decimals and its dates. That is decided once, so that no cell changes how others are read."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...values.spellings import DAY_FIRST, DECIMAL_COMMA, MONTH_FIRST, day, number

DECIMAL_POINT, _EITHER = "decimal point", "either"
_MARKED = re.compile(r"[0-9][.,][0-9]")
_YEAR_LAST = re.compile(r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}")


class Notation(NamedTuple):
    """Each is empty where the cells do not show it."""

    decimals: str = ""
    dates: str = ""


def notation_of(columns: Iterable[Sequence[str]], may_have_decimal_commas: bool = True) -> Notation:
    """Counts the cells that can be read in one way only.

    >>> notation_of([["12.480", "3.905"], ["35,2", "18,75"], ["03/25/2021", "03/04/2021"]])
    Notation(decimals='decimal comma', dates='month first')
    >>> notation_of([["1.100", "2.250", "1,5"]])
    Notation(decimals='', dates='')
    """
    marks: Counter[str] = Counter()
    orders = set()
    for cells in columns:
        in_column = Counter(_decimal_mark(cell) for cell in cells if may_have_decimal_commas and _MARKED.search(cell))
        if in_column[DECIMAL_COMMA] < in_column[DECIMAL_POINT] + in_column[_EITHER] and not any(
            map(_has_both_marks, cells)
        ):
            del in_column[DECIMAL_COMMA]  # they are slips
        marks += in_column
        orders.add(_order([cell for cell in cells if _YEAR_LAST.match(cell)]))
    commas, points, unclear = marks[DECIMAL_COMMA], marks[DECIMAL_POINT], marks[_EITHER]
    is_enough = not unclear or (commas > 1 and 10 * commas >= unclear)
    decimals = DECIMAL_COMMA if commas > points and is_enough else DECIMAL_POINT if points > commas else ""
    orders.discard("")
    return Notation(decimals, orders.pop() if len(orders) == 1 else "")


def _decimal_mark(cell: str) -> str:
    """A comma before three digits is no evidence, and needs none: it stays as it is written."""
    readings = bool(number(cell)), bool(number(cell, DECIMAL_COMMA))
    unclear = _EITHER if "." in cell else ""
    return {(True, False): DECIMAL_POINT, (False, True): DECIMAL_COMMA, (True, True): unclear}.get(readings, "")


def _has_both_marks(cell: str) -> bool:
    return "." in cell and "," in cell and _decimal_mark(cell) == DECIMAL_COMMA


def _order(dates: Sequence[str]) -> str:
    day_first, month_first = (sum(bool(day(date, order)) for date in dates) for order in (DAY_FIRST, MONTH_FIRST))
    return "" if day_first == month_first else DAY_FIRST if day_first > month_first else MONTH_FIRST
