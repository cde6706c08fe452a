"""A table that was translated comes back as a table."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sockeye import constants as C

from ..errors import OptionError
from ..graph import Graph
from ..inference.translation import Translation
from ..options.translation import TranslateSettings
from ..system.spreadsheets import row_writer


def wants_table(settings: TranslateSettings, first: Graph | None) -> bool:
    name = (settings.output or "").lower()
    if name.endswith(".xlsx"):
        raise OptionError("a workbook cannot be written; end the output's name in .csv")
    is_plain = settings.output_type == C.OUTPUT_HANDLER_TRANSLATION
    return bool(first and first.record and is_plain and re.search(r"\.[ct]sv(?:\.gz)?$", name))


@contextmanager
def result_table(path: str) -> Iterator[Callable[[Graph | None, Translation | None], None]]:
    """The rows are kept until the end, since a late record may bring a new column."""
    rows: list[tuple[dict[tuple[str, int], Any], list[str]]] = []

    def add(graph: Graph | None, translation: Translation | None) -> None:
        cells: dict[tuple[str, int], Any] = {}
        for name, value in graph.record if graph else ():
            is_nested = isinstance(value, list | dict | bool)
            cells[name, sum(name == other for other, _ in cells)] = (
                json.dumps(value, ensure_ascii=False) if is_nested else "" if value is None else str(value)
            )
        reasons = translation.verdict.reasons() if translation and translation.verdict else []
        rows.append((cells, [translation.text if translation else "", "; ".join(reasons)]))

    with row_writer(path) as write:
        yield add
        columns = list(dict.fromkeys(column for cells, _ in rows for column in cells))
        has_text = any(name.strip().lower() == "text" for name, _ in columns)
        write([*(name for name, _ in columns), "generated_text" if has_text else "text", "doubtful_facts"])
        for cells, results in rows:
            write([*(cells.get(column, "") for column in columns), *results])
