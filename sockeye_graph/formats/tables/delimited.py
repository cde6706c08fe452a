"""Tables: a record in each row, a triple in each row, or E2E's slots in a column called `mr`."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from ...errors import InputError, Origin
from ...graph import NAMELESS
from ..base import ReadSettings, Record, attempt
from ..labels import Label, is_iri
from ..lines import Lines
from ..triples import PART_KEYS, Triples, build_triples, format_of_triples
from .records import NAMING, cell, column, plain, record_graph

logger = logging.getLogger(__name__)

Row = tuple[Origin, Sequence[Any]]

_DELIMITERS = "\t,;|"
_SAMPLE = 30  # lines
_TELLING = {*NAMING, "id", "mr", "text", *PART_KEYS[0][:3]}
_TOTALS = ("total", "totals", "subtotal", "grand total", "sum")
_SLOT = re.compile(r"([^\[\],()]+)\[([^\[\]]*)\]")
_IS_NAMED_SO = re.compile(r"\.(?:csv|tsv|xlsx)(?:\.gz)?$", re.IGNORECASE)


def is_table(lines: Lines, strictly: bool) -> bool:
    """Sentences have commas too, so without a telling name for the file or a column, the layout must be strict."""
    if _IS_NAMED_SO.search(lines.name) and not strictly:
        return True
    delimiter, (header, *body) = _layout(lines)
    is_even = bool(body) and len(header) > 1 and all(len(row) == len(header) for row in body[: _SAMPLE // 2])
    are_names = all(len(name.split()) <= 5 and not re.search(r"[.!?]$|^[0-9.]+$", name.strip()) for name in header)
    is_spaced = any(name.startswith(" ") or name.endswith(" ") for name in header) and delimiter != "\t"
    is_told = len(header) > 1 and not _TELLING.isdisjoint(map(plain, header))
    if strictly:  # plain text is expected, as in references
        return are_names and not {"text", "mr"}.isdisjoint(map(plain, header)) and is_even
    return are_names and (is_told or is_even and not is_spaced)


def _layout(lines: Lines) -> tuple[str, list[list[str]]]:
    """The delimiter under which most rows are as wide as the header, and the first rows from that on."""
    sample = [f"{line[:20_000]}\n" for _, line in islice(lines.peek(), _SAMPLE)]

    def under(delimiter: str) -> tuple[tuple[float, int], str, list[list[str]]]:
        rows = list(csv.reader([line.replace("\r", " ") for line in sample], delimiter=delimiter))
        rows = [list(cells) for _, cells in _from_header((Origin(""), row) for row in rows)] or [[]]
        is_even = [len(row) == len(rows[0]) for row in rows]
        is_told = not _TELLING.isdisjoint(map(plain, rows[0]))
        return (is_told + sum(is_even) / len(is_even) if rows[0] else 0, len(rows[0])), delimiter, rows

    return max(map(under, _DELIMITERS), key=lambda found: found[0])[1:]


def _from_header(rows: Iterable[Row]) -> Iterator[Row]:
    """Without empty rows, Markdown's fences, and a title, a comment or Excel's `sep=;` above the header."""
    has_begun = False
    for origin, cells in rows:
        filled = [each for each in cells if each is not None and str(each).strip()]
        has_begun = has_begun or len(filled) > 1 and not str(filled[0]).startswith("# ")
        if has_begun and filled and filled != ["```"]:
            yield origin, cells


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    return graphs_of(_rows(lines), lines.name, settings)


def _rows(lines: Lines) -> Iterator[Row]:
    delimiter = "," if lines.is_workbook else _layout(lines)[0]
    # In a file of TABs, a quote is more often part of the value than around it.
    is_raw = delimiter == "\t" and any(
        re.search(r'(?:^|\t)"[^"\t]*(?:"[^"\t]|\t)', line) for _, line in islice(lines.peek(), 1000)
    )
    texts = (line.replace("\r", " ") + "\n" for _, line in lines)
    quoting: Any = csv.QUOTE_NONE if is_raw else csv.QUOTE_MINIMAL
    reader, start = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True, quoting=quoting), 1
    try:
        for cells in reader:
            yield Origin(lines.name, start), cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"not a valid table: {error}; is a quote left open?", Origin(lines.name, start)) from None


def graphs_of(rows: Iterable[Row], name: str, settings: ReadSettings) -> Iterator[Record]:
    rows = _from_header(rows)
    origin, first = next(rows, (Origin(name), ()))
    if not first:
        raise InputError(
            "the table needs a header with two columns or more, between commas, semicolons or TABs", origin
        )
    header = [str(each or "").strip() for each in first]
    keys = list(map(plain, header))
    if all(not any(map(str.isalpha, each)) for each in header[1:]):
        raise InputError("the first row must name the columns, and this one holds numbers", origin)
    parts = [column(header, None, [key for key in names if len(key) > 1], "", origin) for names in PART_KEYS]
    if [key for key in keys if key] == ["s", "p", "o"]:
        parts = [keys.index(key) for key in "spo"]
    text = column(header, settings.text_column, ["text", *(["ref"] if "mr" in keys else [])], "--text-column", origin)
    column(header, settings.subject_column, (), "--subject-column", origin)
    body = (_fitted(header, *row) for row in rows if list(map(plain, row[1])) != keys)  # joined files repeat it
    if "mr" in keys and not settings.subject_column:
        yield from _slots(body, keys.index("mr"), text, settings)
    elif None not in parts and not settings.subject_column:
        yield from _triples(
            body, [place or 0 for place in parts], column(header, None, ["id"], "", origin), text, settings
        )
    else:
        for row in body:
            if isinstance(row, InputError):
                yield row
            elif _is_total(row[1]):
                logger.warning("%s: passed over a row of totals", row[0])
            else:
                fields = [(key, value) for key, value in zip(header, row[1], strict=True) if key]
                yield attempt(record_graph, fields, row[0], settings)


def _is_total(cells: Sequence[Any]) -> bool:
    """It has figures under some columns, and nothing under the others."""
    first, *others = (plain("" if each is None else each) for each in cells)
    return first.rstrip(":") in _TOTALS and "" in others and not any(map(str.isalpha, "".join(others)))


def _fitted(header: Sequence[str], origin: Origin, cells: Sequence[Any]) -> Row | InputError:
    """A first column with no name is pandas' or R's numbering of the rows."""
    for place, value in enumerate(cells):
        is_unnamed = place >= len(header) or not header[place] and (place or not str(value).isdigit())
        if is_unnamed and value is not None and str(value).strip():
            advice = "which must be one row" if place < len(header) else "so quote a cell that holds the separator"
            return InputError(f"cell {place + 1}, {value!r:.40}, has no name in the header, {advice}", origin)
    return origin, [*cells, *[""] * len(header)][: len(header)]


def _grouped(rows: Iterable[Row | InputError], key: int) -> Iterator[list[Row] | InputError]:
    """In order of first mention."""
    groups: dict[Any, Any] = {}
    for row in rows:
        if isinstance(row, InputError):
            groups[row] = row
        else:
            groups.setdefault(cell(row[1][key]).words, []).append(row)
    return iter(groups.values())


def _texts(rows: Sequence[Row], text: int | None) -> list[str]:
    return [] if text is None else [str(cells[text]) for _, cells in rows if cell(cells[text]).words] or [""]


def _triples(
    rows: Iterable[Row | InputError], parts: Sequence[int], id: int | None, text: int | None, settings: ReadSettings
) -> Iterator[Record]:
    def graph(own: list[Row]) -> Triples:
        origin, first = own[0]
        triples = [[each if is_iri(each) else cell(each) for each in map(cells.__getitem__, parts)] for _, cells in own]
        for (place, _), triple in zip(own, triples, strict=True):
            if Label("") in triple[:2]:
                raise InputError("the row lacks its subject or its predicate", place)
        origin = origin if id is None else origin._replace(id=cell(first[id]).words)
        record = [*([] if id is None else [("id", first[id])]), ("subject", first[parts[0]])]
        return build_triples(
            triples, origin, settings.limits, text=list(dict.fromkeys(_texts(own, text))), record=record
        )

    for group in _grouped(rows, parts[0] if id is None else id):
        yield group if isinstance(group, InputError) else attempt(graph, group)


def _slots(rows: Iterable[Row | InputError], place: int, text: int | None, settings: ReadSettings) -> Iterator[Record]:
    def graph(own: list[Row]) -> Triples:
        origin, slots = own[0][0], str(own[0][1][place])
        fields = [(key.strip(), value) for key, value in _SLOT.findall(slots)]
        if not fields or not re.fullmatch(r"[\s,]*(?:\w+\([\s,]*\))?[\s,]*", _SLOT.sub("", slots)):
            raise InputError(f"expected slots such as name[...], area[...], not {slots!r:.80}", origin)
        name = next((value for key, value in fields if key == "name" and value), NAMELESS)
        facts = [(cell(name), Label(key), cell(value)) for key, value in fields if (key, value) != ("name", name)]
        if not any(value.words for _, _, value in facts):
            return record_graph([("name", name)], origin, settings).with_texts(_texts(own, text))
        return build_triples(facts, origin, settings.limits, text=_texts(own, text), record=[("mr", slots)])

    for group in _grouped(rows, place):
        yield group if isinstance(group, InputError) else attempt(graph, group)


FORMAT = format_of_triples(
    name="table", read=_read, recognises=lambda line, strictly: False, flags=("subject_column", "text_column")
)
