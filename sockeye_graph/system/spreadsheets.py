"""Rows for a spreadsheet, in which nobody's text can become a formula."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from .files import PathLike, open_output

_FORMULA_STARTS = ("=", "+", "-", "@")
_FIGURE = re.compile(r"-+|[-+][$€£¥₹]?[0-9][0-9 .,]*%?")  # it computes nothing


@contextmanager
def row_writer(path: PathLike) -> Iterator[Callable[[Iterable[Any]], Any]]:
    """Commas part the cells if the name ends in .csv, and otherwise TABs."""
    is_csv = str(path).lower().removesuffix(".gz").endswith(".csv")
    with open_output(path) as stream:
        writer = csv.writer(stream, delimiter="," if is_csv else "\t", lineterminator="\n")
        yield lambda row: writer.writerow(map(_as_text, row))


def _as_text(cell: Any) -> Any:
    """
    >>> [_as_text(cell) for cell in ("=1+1", " @a", "-1+1", "-3%", "+47 22 00", -3, "a")]
    ["'=1+1", "' @a", "'-1+1", '-3%', '+47 22 00', -3, 'a']
    """
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) and not _FIGURE.fullmatch(cell) else cell
