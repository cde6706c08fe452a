"""Which of a table's first rows is its header."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ...values.headers import words_of
from ...values.terms import BOOLEAN, DATE, NAME, NUMBER, YEAR, type_of

Cells = Sequence[Any]

_TELLING = frozenset(("name", "title", "label", "id", "mr", "text", "subject", "subj", "sub"))
_MOST_ABOVE = 12  # rows
_BODY = 20
_IDENTIFIER = re.compile(r"<?\w+://\S+|[/_][\w/.]+|\w+:\w+|P[0-9]+")  # of a predicate, as knowledge graphs have them


class TableForm(NamedTuple):
    """How a table was saved, so that it can come back in the same way."""

    top: Sequence[Cells] = ()  # the rows above its header, and the header as it is written
    delimiter: str = ""
    is_csv: bool = False  # whether a .csv file may have that delimiter
    encoding: str = "utf-8"
    newline: str = "\n"
    sheet: tuple[bytes, str] | None = None  # a workbook, and the name of its sheet's part
    header_line: int = 0


class HiddenRow(list[str]):
    """Stands for a workbook's hidden row, whose cells are not read."""


def plain(header: Any) -> str:
    """A column's name, whatever its case and separators."""
    return words_of(str(header).strip()).lower()


def filled(cells: Cells) -> list[str]:
    return [cell for cell in map(str.strip, cells) if cell]


def is_telling(cells: Cells) -> bool:
    return not _TELLING.isdisjoint(map(plain, cells))


def header_place(rows: Sequence[Cells]) -> int | None:
    """It is below any titles, comments and empty rows, and Excel's `sep=;`."""
    places = [place for place, cells in enumerate(rows[: 10 * _BODY]) if filled(cells)]
    for index, place in enumerate(places):
        cells, below = rows[place], [rows[other] for other in places[index + 1 :][:_BODY]]
        is_set_apart = bool(below) and places[index + 1] > place + 1
        if _width(cells) > 1 and (index > _MOST_ABOVE or not _is_title(cells, below, is_set_apart)):
            return place
    return None


def _width(cells: Cells) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _is_title(cells: Cells, below: Sequence[Cells], is_set_apart: bool) -> bool:
    """A row of two cells or more is a title only if a likelier header follows."""
    widest, is_comment = max(map(_width, below), default=0), cells[0].startswith("#")
    if len(filled(cells)) == 1:
        return bool(cells[0].strip()) or _width(cells) != 2 or widest != 2  # else it is the header of a series
    if is_comment and (_width(cells) != widest or below[0][0].startswith("# ")):
        return bool(below)
    if is_telling(cells) and (_width(cells) >= widest or len(below) < 2 or not is_telling(below[0])):
        return False
    wide = [row for row in below if _width(row) > _width(cells)]
    if 2 * len(wide) > max(2, len(below)) and _width(wide[0]) == widest and _may_be_header(wide[0]):
        return True
    is_header_next = len(below) > 1 and _may_be_header(below[0])
    return is_set_apart and is_header_next and (is_telling(below[0]) or has_typed_column(below))


def _may_be_header(cells: Cells) -> bool:
    names = filled(cells)
    return len(set(names)) == len(names) > 1 and not any(_type(name) in (NUMBER, DATE, BOOLEAN) for name in names)


def _type(cell: str) -> str:
    return type_of(cell.strip().replace(",", "", 1) if cell.count(",") == 1 else cell.strip())


def _columns(rows: Sequence[Cells]) -> list[tuple[str, list[str]]]:
    header, *body = rows
    return [
        (name.strip(), filled([row[place] for row in body if place < len(row)])) for place, name in enumerate(header)
    ]


def has_typed_column(rows: Sequence[Cells]) -> bool:
    """Whether words stand above numbers, dates or booleans."""
    typed = {NUMBER, YEAR, DATE, BOOLEAN}
    return any(
        name and _type(name) not in typed and cells and set(map(_type, cells)) <= typed
        for name, cells in _columns(rows)
    )


def _is_series(names: Sequence[str]) -> bool:
    """Whether the numbers among them go in small even steps, as years in a header do."""
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 10]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return len(steps) == 1 and abs(steps.pop()) <= 10


def value_in_header(rows: Sequence[Cells]) -> str | None:
    """A cell of the first row that is like those below it, which shows that the table has no header."""
    if is_telling(rows[0]) or has_typed_column(rows):
        return None
    columns = _columns([row for row in rows if row is rows[0] or row != rows[0]])
    is_series = _is_series([name for name, _ in columns])
    for name, cells in columns:
        is_typed = _type(name) in (NUMBER, YEAR, DATE, BOOLEAN) and not (is_series and name.isdecimal())
        if is_typed and all(_type(cell) == _type(name) for cell in cells):
            return name
    return next((name for name, cells in columns[1:] if name in cells and not name.islower()), None)


class Sign(NamedTuple):
    reason: str
    is_sure: bool


def sign_of_triples(rows: Sequence[Cells]) -> Sign | None:
    """What shows that the first row is a triple like those below it, and no header.

    The middle column must hold predicates, which are no numbers and, unlike names, do not start with one capital.
    """
    first, *others = [filled(row) for row in rows]
    is_bare = len(first) == 3  # a further column may hold a weight or a time
    others = [row[:3] for row in others if len(row) == len(first) and row != first]
    if (
        not (is_bare or (len(first) == 4 and not has_typed_column(rows)))
        or not others
        or all(cell.startswith("?") for cell in first)
    ):
        return None
    predicates = [row[1] for row in (first, *others)]
    if any(_type(word) != NAME or (word[0].isupper() and word != word.upper()) for word in predicates):
        return None
    return _sign_among(first, others)


def _sign_among(first: Cells, others: Sequence[Cells]) -> Sign | None:
    predicates, is_bare = [row[1] for row in (first, *others)], len(first) == 3
    entities = {cell for row in others for cell in row[::2]}
    recurring = [cell for cell in first[:3:2] if cell in entities] + [
        word for word in predicates[1:] if word == first[1]
    ]
    if recurring and plain(first[0]) not in _TELLING:
        return Sign(f"its {recurring[0]!r:.40} looks like a value", is_sure=is_bare)
    if all(map(_IDENTIFIER.fullmatch, predicates)):
        return Sign(f"its {first[1]!r:.40} looks like a predicate", is_sure=is_bare)
    is_like_a_triple = is_bare and first[0][0].isupper() and first[1][0].islower() and plain(first[0]) not in _TELLING
    return Sign(f"its {first[1]!r:.40} looks like a predicate", is_sure=False) if is_like_a_triple else None


def has_second_header(rows: Sequence[Cells]) -> bool:
    """Whether names are repeated in the first row, and told apart by a second, as pandas writes two levels."""
    names = filled(rows[0])
    return len(set(names)) < len(names) and len(rows) > 2 and has_typed_column(rows[1:])
