"""Rows for a spreadsheet, in which nobody's text can become a formula."""

import csv
import io
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import Any

from ..errors import InputError, Origin
from .files import PathLike, open_output, whole_file

WriteRow = Callable[[Sequence[Any]], object]

# In cells that each follow a NUL. A figure such as -3% or +47 22 00 00 computes nothing.
_FORMULA = re.compile(r"\0(?=\s*[-=+@])(?!(?:-+|[-+][$€£¥₹]?[0-9][0-9 .,]*%?)(?:\0|$))")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]{0,9}[1-9])?")
_MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767


def is_workbook(path: PathLike) -> bool:
    return str(path).lower().endswith(".xlsx")


def row_writer(
    path: PathLike, delimiter: str = "", encoding: str = "utf-8", newline: str = "\n"
) -> AbstractContextManager[WriteRow]:
    """A workbook if the name ends in .xlsx. In .csv, commas or the `delimiter` part the cells, and elsewhere TABs."""
    is_csv = str(path).lower().removesuffix(".gz").endswith(".csv")
    return (
        _workbook(path)
        if is_workbook(path)
        else _delimited(path, (delimiter or ",") if is_csv else "\t", encoding, newline)
    )


@contextmanager
def _delimited(path: PathLike, delimiter: str, encoding: str, newline: str) -> Iterator[WriteRow]:
    with open_output(path, encoding) as stream:
        write = csv.writer(stream, delimiter=delimiter, lineterminator=newline).writerow
        yield lambda row: write(_as_text(row))


def _as_text(row: Sequence[Any]) -> Sequence[Any]:
    """
    >>> _as_text(["=1+1", " @a", "-1+1", "-3%", "+47 22 00", -3, "a"])
    ["'=1+1", "' @a", "'-1+1", '-3%', '+47 22 00', '-3', 'a']
    """
    try:
        joined = "\0" + "\0".join(row)
    except TypeError:
        return _as_text(["" if cell is None else str(cell) for cell in row])
    if "\r" not in joined and not _FORMULA.search(joined):
        return row
    cells = (cell.replace("\r\n", "\n").replace("\r", "\n") for cell in row)
    return [f"'{cell}" if _FORMULA.match("\0" + cell.replace("\0", " ")) else cell for cell in cells]


@contextmanager
def _workbook(path: PathLike) -> Iterator[WriteRow]:
    """A cell is a number only if it would be shown as it was written."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    count = 0

    def write(row: Sequence[Any]) -> None:
        nonlocal count
        cells = ["" if cell is None else str(cell) for cell in row]
        if count == _MOST_ROWS or len(cells) > MOST_COLUMNS or max(map(len, cells), default=0) > LONGEST_CELL:
            limits = f"{_MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {LONGEST_CELL:,} characters in a cell"
            raise InputError(f"a workbook holds at most {limits}; write .csv instead", Origin(str(path), count + 1))
        for column, cell in enumerate(cells):
            if count and len(cell) < 12 and cell != "-0" and _NUMBER.fullmatch(cell):
                sheet.write_number(count, column, float(cell))
            elif cell.startswith("<r>") and cell.endswith("</r>"):  # which XlsxWriter would take for its own markup
                sheet.write_string(count, column, f"{cell} ")
            elif cell:
                sheet.write_string(count, column, cell.encode(errors="backslashreplace").decode())
        count += 1

    with whole_file(path) as partial, tempfile.TemporaryDirectory() as scratch:
        book = Workbook(content := io.BytesIO(), {"constant_memory": True, "tmpdir": scratch})
        book.set_properties({"created": datetime(1980, 1, 1)})  # the same rows give the same bytes
        sheet = book.add_worksheet("texts")
        sheet.freeze_panes(1, 0)
        yield write
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        partial.write_bytes(content.getbuffer())
