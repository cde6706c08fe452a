"""A table that was translated comes back as a table."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from ...errors import InputError, Origin
from ...formats.corpus import Corpus
from ...graphs.graph import Graph
from ...system.spool import Spool
from ...system.spreadsheets import is_workbook, row_writer
from .header import TableForm
from .records import Row
from .sheet_copies import copy_with_columns

# Takes a row, or the error in its place, with its text and its doubts. Cells past the header go after those.
AddRow = Callable[[Row | Graph | InputError | None, str, str], None]


def result_table(path: str, corpus: Corpus) -> AbstractContextManager[AddRow]:
    """Opens the output. If the corpus is one table, that is a copy of it with two more columns."""
    row = getattr(corpus.first, "row", corpus.first)
    form = row.schema.form if corpus.only_file and isinstance(row, Row) else None
    if not (form and form.top):
        return _from_records(path)
    return _in_own_workbook(path, form, form.sheet) if form.sheet and is_workbook(path) else _streamed(path, form)


def _new_names(names: Sequence[str]) -> list[str]:
    has_text = any(name.strip().lower() == "text" for name in names)
    return ["generated_text" if has_text else "text", "doubtful_facts"]


@contextmanager
def _streamed(path: str, form: TableForm) -> Iterator[AddRow]:
    *titles, header = form.top
    width = len(header)

    def add(item: Any, text: str, doubts: str) -> None:
        cells = item.cells if type(item) is Row else [cell for _, cell in item.record] if item else []
        write([*cells, text, doubts] if len(cells) == width else [*cells[:width], text, doubts, *cells[width:]])

    with row_writer(path, form.delimiter if form.is_csv else "", form.encoding, form.newline) as write:
        for cells in (*titles, [*header, *_new_names(header)]):
            write(cells)
        yield add


@contextmanager
def _in_own_workbook(path: str, form: TableForm, sheet: tuple[bytes, str]) -> Iterator[AddRow]:
    added = {form.header_line: _new_names(form.top[-1])}

    def add(item: Any, text: str, doubts: str) -> None:
        if item and any(cell for _, cell in item.record):
            added[item.origin.line] = [text, doubts]

    yield add
    copy_with_columns(*sheet, added, Origin(path))


@contextmanager
def _from_records(path: str) -> Iterator[AddRow]:
    """The rows wait on disk until the end, since a late record may bring a new column."""
    columns: dict[tuple[str, int], None] = {}

    def add(item: Any, text: str, doubts: str) -> None:
        record = item.record if item else ()
        names, cells = [name for name, _ in record if name is not None], [_cell(cell) for _, cell in record]
        keys = [(name, names[:place].count(name)) for place, name in enumerate(names)]
        columns.update(dict.fromkeys(keys))
        spool.append((dict(zip(keys, cells, strict=False)), [text, doubts, *cells[len(keys) :]]))

    with row_writer(path) as write, Spool() as spool:
        yield add
        names = [name for name, _ in columns]
        write([*names, *_new_names(names)])
        for cells, results in spool:
            write([*(cells.get(column, "") for column in columns), *results])


def _cell(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
