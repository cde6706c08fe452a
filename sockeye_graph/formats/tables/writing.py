"""A table that was translated comes back as a table."""

import json
import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ...system.spreadsheets import row_writer

Record = Sequence[tuple[str | None, Any]]
# Takes a row's names, its cells, its text and its doubts. Cells past the names go after the results.
AddRow = Callable[[Sequence[str], Sequence[Any], str, str], None]


def split(record: Record) -> tuple[list[str], list[Any]]:
    return [name for name, _ in record if name is not None], [cell for _, cell in record]


@contextmanager
def result_table(path: str, has_one_header: bool) -> Iterator[AddRow]:
    """Without one header, the rows wait on disk until the end, since a late record may bring a new column."""
    with row_writer(path) as write, (_streamed if has_one_header else _spooled)(write) as add:
        yield add


def _header(names: Sequence[str]) -> list[str]:
    has_text = any(name.strip().lower() == "text" for name in names)
    return [*names, "generated_text" if has_text else "text", "doubtful_facts"]


@contextmanager
def _streamed(write: Callable[[Sequence[Any]], object]) -> Iterator[AddRow]:
    width = None

    def add(names: Sequence[str], cells: Sequence[Any], text: str, doubts: str) -> None:
        nonlocal width
        if width is None:
            width = len(names)
            write(_header(names))
        write([*cells, text, doubts] if len(cells) == width else [*cells[:width], text, doubts, *cells[width:]])

    yield add


@contextmanager
def _spooled(write: Callable[[Sequence[Any]], object]) -> Iterator[AddRow]:
    columns: dict[tuple[str, int], None] = {}

    def add(names: Sequence[str], cells: Sequence[Any], text: str, doubts: str) -> None:
        keys = [(name, names[:place].count(name)) for place, name in enumerate(names)]
        columns.update(dict.fromkeys(keys))
        pickle.dump((dict(zip(keys, map(_cell, cells), strict=False)), [text, doubts, *cells[len(keys) :]]), spool)

    with tempfile.TemporaryFile() as spool:
        yield add
        write(_header([name for name, _ in columns]))
        spool.seek(0)
        with suppress(EOFError):
            while True:
                cells, results = pickle.load(spool)
                write([*(cells.get(column, "") for column in columns), *results])


def _cell(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
