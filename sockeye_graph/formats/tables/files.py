"""The format of tables: whether a file is one, and where its rows come from."""

import re
from collections.abc import Iterator

from ...errors import InputError, Origin
from .. import unread
from ..base import TABLE_FLAGS, ReadSettings, Record
from ..lines import Lines
from ..triples import format_of_triples
from . import delimited, parquet
from .header import TableForm, has_typed_column, is_telling, plain
from .layouts import read_sheet, read_table

_IS_NAMED_SO = re.compile(r"\.(?:csv|tsv|xlsx)(?:\.gz)?$", re.IGNORECASE)
_MOST_WORDS = 8  # in a column's name


def is_table(lines: Lines, strictly: bool) -> bool:
    """Sentences have commas too, so without a telling name for the file or a column, the layout must be strict."""
    if _IS_NAMED_SO.search(lines.name) and not strictly:
        return True
    delimiter, (header, *body) = delimited.layout(lines)
    if len(header) < 2 or any(len(name.split()) > _MOST_WORDS for name in header):
        return False
    rows = body[:15]
    if delimiter in "\t " and rows and all(len(row) == len(header) + 1 for row in rows) and not strictly:  # R's
        return True
    is_even = bool(rows) and all(len(row) == len(header) for row in rows[:-1] or rows) and len(rows[-1]) <= len(header)
    if strictly:  # plain text is expected, as in references
        return is_even and not {"text", "mr"}.isdisjoint(map(plain, header))
    is_spaced = delimiter in ",;" and any(name != name.strip() for name in header)
    if is_telling(header) or rows and has_typed_column([header, *rows]) and all(len(row) > 1 for row in rows):
        return True
    return is_even and (not is_spaced or len(header) > 2 and not re.search(r"[.!?]$", "".join(rows[0])))


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    origin, content = Origin(lines.name), lines.binary()
    unread.refuse_bytes(content, origin)
    if settings.sheet and (not content or parquet.is_parquet(content)):
        raise InputError("--sheet is for workbooks, and this table is none", origin)
    if parquet.is_parquet(content):
        yield from read_table(parquet.rows_of(content, origin), settings)
    elif content:
        from . import workbooks  # openpyxl is slow to import

        part, rows = workbooks.open_sheet(content, origin, settings)
        yield from read_sheet(rows, TableForm(sheet=(content, part)), origin, settings)
    else:
        delimiter = delimited.layout(lines)[0]
        form = TableForm(
            delimiter=delimiter,
            is_csv=".csv" in lines.name.lower() or delimiter == ";",
            encoding=lines.encoding,
            newline=lines.newline,
        )
        yield from read_sheet(delimited.rows_of(lines, delimiter), form, origin, settings)


FORMAT = format_of_triples(name="table", read=_read, flags=(*TABLE_FLAGS, "sheet"))
