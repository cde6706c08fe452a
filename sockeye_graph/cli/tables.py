"""A table that was translated comes back as a table."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..system.spreadsheets import row_writer

Record = Sequence[tuple[str | None, Any]]


@contextmanager
def result_table(path: str) -> Iterator[Callable[[Record, str, str], None]]:
    """Takes each row's cells, its text and its doubts. All are kept until the end, as a record may bring a column."""
    rows: list[tuple[dict[tuple[str, int], Any], list[str]]] = []

    def add(record: Record, text: str, doubts: str) -> None:
        cells: dict[tuple[str, int], Any] = {}
        for name, value in record:
            if name is not None:
                cells[name, sum(name == other for other, _ in cells)] = _cell(value)
        rows.append((cells, [text, doubts, *(value for name, value in record if name is None)]))

    with row_writer(path) as write:
        yield add
        columns = list(dict.fromkeys(column for cells, _ in rows for column in cells))
        has_text = any(name.strip().lower() == "text" for name, _ in columns)
        write([*(name for name, _ in columns), "generated_text" if has_text else "text", "doubtful_facts"])
        for cells, results in rows:
            write([*(cells.get(column, "") for column in columns), *results])


def _cell(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
