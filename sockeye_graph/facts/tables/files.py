"""The reader of tables that the core is given: whether a file is one, and where its rows come from."""

import re
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from ...errors import InputError, Origin
from ...formats import unread
from ...formats.base import ReadSettings, Record, TableReader
from ...formats.lines import Lines
from . import delimited, parquet
from .header import TableForm, has_typed_column, is_telling, plain
from .layouts import read_sheet, read_table
from .records import Records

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
    if delimiter in "\t " and set(map(len, rows)) == {len(header) + 1} and not strictly:  # R's
        return True
    is_even = bool(rows) and all(len(row) == len(header) for row in rows[:-1] or rows) and len(rows[-1]) <= len(header)
    if strictly:  # plain text is expected, as in references
        return is_even and not {"text", "mr"}.isdisjoint(map(plain, header))
    if is_telling(header) or (rows and has_typed_column([header, *rows]) and min(map(len, rows)) > 1):
        return True
    return is_even and not _is_prose(delimiter, header, rows[0])


def _is_prose(delimiter: str, header: Sequence[str], row: Sequence[str]) -> bool:
    """Sentences have a space after each comma, and end in a stop."""
    is_spaced = delimiter in ",;" and any(name != name.strip() for name in header)
    return is_spaced and (len(header) <= 2 or "".join(row).endswith((".", "!", "?")))


def read_file(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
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


def record_reader(first: Sequence[Any], origin: Origin, settings: ReadSettings) -> Callable[[Any, Origin], Any]:
    records = Records(first, settings, origin)
    return lambda record, place: records.row(record, place).as_record(settings)


TABLES: TableReader = SimpleNamespace(
    is_table=is_table, read_file=read_file, read_rows=read_table, record_reader=record_reader
)
