"""Rows from text whose cells are parted by commas, semicolons, TABs or bars, as in Markdown."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ...errors import InputError, Origin
from ...formats.lines import Lines
from .header import Cells, filled, header_place, is_telling

_DELIMITERS = "\t;|,"  # the likelier first, where two fit alike: cells hold commas more often than the others
_SAMPLE = 30  # lines
_RULE = re.compile(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?\s*)?|\s*```\w*\s*")  # below Markdown's header; its fences
_NO_ROW = "\ufffe"  # stands in for such a line, so that the others keep their numbers
_OUTER_BARS = re.compile(r"^\s*\||(?<!\\)\|\s*$")
_QUOTED_NAMES = re.compile(r'"[^"]*"(?: "[^"]*")+')  # between spaces, as R's write.table has its header
_STRAY_QUOTE = re.compile(r'(?:^|\t)"[^"\t]*(?:"[^"\t]|\t)')


def layout(lines: Lines) -> tuple[str, list[list[str]]]:
    """The delimiter under which most rows are as wide as the header, and the first rows from that on."""
    sample = [line[:20_000] for _, line in islice(lines.peek(), _SAMPLE)]

    def under(delimiter: str) -> tuple[float, str, list[list[str]]]:
        rows = list(csv.reader(_texts(sample, delimiter), delimiter=delimiter, **_style(sample, delimiter)))
        rows = [row for row in rows if row != [_NO_ROW]]
        place = header_place(rows)
        rows = [[]] if place is None else [row for row in rows[place:] if filled(row)]
        evenness = sum(len(row) == len(rows[0]) for row in rows) / len(rows)
        return -1 if place is None else is_telling(rows[0]) + evenness - 0.02 * place, delimiter, rows

    is_of_r = bool(sample and _QUOTED_NAMES.fullmatch(sample[0]))
    return max(map(under, " " if is_of_r else _DELIMITERS), key=lambda match: match[0])[1:]


def rows_of(lines: Lines, delimiter: str) -> Iterator[tuple[Origin, Cells]]:
    csv.field_size_limit(max(csv.field_size_limit(), lines.limits.max_characters))
    style = _style([line for _, line in islice(lines.peek(), 1000)], delimiter)
    texts = _texts((line for _, line in lines), delimiter)
    reader, start = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True, **style), 1
    try:
        for cells in reader:
            if cells != [_NO_ROW]:
                yield Origin(lines.name, start), cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"not a valid table: {error}; is a quote left open, or one inside a cell not doubled?",
            Origin(lines.name, start),
        ) from None


def _texts(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    for line in lines:
        if (delimiter == "|" or line.startswith("```")) and _RULE.fullmatch(line):
            line = _NO_ROW
        elif delimiter == "|" and line.lstrip().startswith("|"):
            line = re.sub(r"\\(?!\|)", r"\\\\", _OUTER_BARS.sub("", line))
        elif '" ' in line and delimiter != " ":  # a space after a closing quote, in columns that are lined up
            line = re.sub(rf'(?<=[^"{delimiter}]") +(?=[{delimiter}]|$)', "", line)
        yield line.replace("\r", " ") + "\n"


def _style(sample: list[str], delimiter: str) -> dict[str, Any]:
    """Markdown has no quotes, and between TABs one is more often part of the value than around it."""
    if delimiter == "|" and any(line.lstrip().startswith("|") for line in sample):
        return {"quoting": csv.QUOTE_NONE, "escapechar": "\\"}
    if delimiter == " ":
        return {"escapechar": "\\"}
    is_raw = delimiter == "\t" and (any(map(_STRAY_QUOTE.search, sample)) or "".join(sample[:1]).startswith("?"))
    return {"quoting": csv.QUOTE_NONE if is_raw else csv.QUOTE_MINIMAL}
