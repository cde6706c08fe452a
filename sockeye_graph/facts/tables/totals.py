"""A row of totals is one that is called so, and whose numbers are the sums of those above it."""

import math
import re
from collections.abc import Sequence

from ...values.spellings import DECIMAL_COMMA
from ...values.terms import CODE, NUMBER, YEAR
from ...values.words import word_list
from .columns import Column
from .header import Cells

_FIGURE = re.compile(r"([-−]?)[^\w.]?([0-9][0-9,]*(?:\.[0-9]*)?|\.[0-9]+)(?: ?[^\s0-9]{1,4})?")
_BATCH = 1000  # rows, which are added up a column at a time


class Totals:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = {place: column for place, column in enumerate(columns) if column.type in (NUMBER, YEAR, CODE)}
        self._sums = dict.fromkeys(self._columns, 0.0)
        self._earlier = dict(self._sums)  # as they were at the last subtotal
        self._waiting: list[Cells] = []
        self._count = 0
        self._words = {
            spelling + colon
            for word in word_list("totals")
            for spelling in (word, word.upper(), word.title(), word.capitalize())
            for colon in ("", ":", " ")
        }

    def is_total(self, cells: Cells) -> bool:
        """To be asked of every row, in order."""
        is_called_so = str(cells[0]) in self._words or (len(cells) > 1 and str(cells[1]) in self._words)
        if is_called_so and self._holds_sums(cells):
            self._earlier = dict(self._sums)
            return True
        self._waiting.append(cells)
        if len(self._waiting) == _BATCH:
            self._add_up()
        return False

    def _add_up(self) -> None:
        for place, column in self._columns.items():
            cells = [row[place] for row in self._waiting if row[place]]
            try:
                total = math.nan if column.spelling else sum(map(float, cells))
            except (ValueError, TypeError):
                total = math.nan
            self._sums[place] += sum(_figure(cell, column) or 0 for cell in cells) if math.isnan(total) else total
        self._count += len(self._waiting)
        self._waiting = []

    def _holds_sums(self, cells: Cells) -> bool:
        """Half of them will do, as the others may be means. Cells may be shown rounded."""
        self._add_up()
        others = [
            (place, cell) for place, cell in enumerate(cells) if str(cell).strip() and str(cell) not in self._words
        ]
        if any(place not in self._columns and any(map(str.isalpha, str(cell))) for place, cell in others):
            return False
        fits = []
        for place, cell in others:
            if place in self._columns and (figure := _figure(cell, self._columns[place])) is not None:
                places = len(f"{figure:.6f}".rstrip("0").partition(".")[2])
                slack = min(self._count * 10**-places / 2, abs(figure) / 100) + 1e-9
                sums = self._sums[place], self._sums[place] - self._earlier[place]
                fits.append(any(abs(figure - total) <= slack for total in sums))
        return self._count > 0 and 2 * sum(fits) >= len(fits) > 0


def _figure(cell: object, column: Column) -> float | None:
    text = str(cell).strip()
    match = _FIGURE.fullmatch((column.value(text) or "") if column.spelling == DECIMAL_COMMA else text)
    return float(match[2].replace(",", "")) * (-1 if match[1] else 1) if match else None
