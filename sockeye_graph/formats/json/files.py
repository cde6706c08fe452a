"""JSON files: a graph on each line, or a document that is laid out in any way and is read a graph at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from ...errors import InputError, Origin
from ...graphs.graph import Graph
from ...graphs.triples import Triples
from .. import sparql
from ..base import TABLE_FLAGS, Format, ReadSettings, Record
from ..labels import NAMING, WrittenNumber
from ..lines import Lines
from ..rdf.files import is_json_ld
from .graphs import EXPECTED, GRAPH_KEYS, by_key, is_graph, read_values

_FLAGS = ("sentence_key", "language", "per_subject", *TABLE_FLAGS)
_LISTS_OF_RECORDS = ("data", "records", "items", "rows", "results", "entries")
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(parse_float=WrittenNumber)
_LIST_OF_OBJECTS = re.compile(r"\[\s*\{")
_BINDINGS = re.compile(r'\{[^{\[]{0,200}"bindings"\s*:\s*\[')


@contextmanager
def _json_errors(origin: Origin) -> Iterator[None]:
    """For the ways in which decoding fails other than bad syntax, whose place only the caller knows."""
    try:
        yield
    except RecursionError:
        raise InputError("the JSON is past the limit on nesting", origin) from None
    except (InputError, json.JSONDecodeError):
        raise
    except ValueError:
        raise InputError("not valid JSON: a number is too long", origin) from None


def _cause(error: json.JSONDecodeError) -> str:
    return _misplaced(error.doc, error.pos) or error.msg


def _misplaced(text: str, place: int) -> str | None:
    """What people often add to JSON, and it does not allow."""
    if text.startswith(("]", "}"), place) and text[max(0, place - 200) : place].rstrip().endswith(","):
        return "a comma before the closing bracket"
    if text.startswith(("//", "/*", "#"), place):
        return "a comment"
    return "a Markdown fence" if text.startswith("```", place) else None


class _Window:
    """The text ahead. Unless the file ends first, it holds as much as the largest graph may take."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self._pieces = lines.pieces()
        self._text, self._place, self._line = "", 0, 1

    @property
    def origin(self) -> Origin:
        return Origin(self.lines.name, self._line)

    def next_character(self) -> str:
        """The one after any white space, without taking it; "" at the end."""
        while True:
            self._fill()
            if not (space := _SPACE.match(self._text, self._place)) or not space[0]:
                return self._text[self._place : self._place + 1]
            self._move_to(space.end())

    def is_at(self, pattern: re.Pattern[str]) -> bool:
        return bool(self.next_character() and pattern.match(self._text, self._place))

    def items(self, brackets: str) -> Iterator[None]:
        """Stops before each item of an array or an object, for the caller to take it."""
        self.take(brackets[0])
        if self.next_character() == brackets[1]:
            self.take(brackets[1])
            return
        while True:
            self.next_character()
            yield
            if self.take("," + brackets[1]) != ",":
                return

    def take(self, expected: str) -> str:
        character = self.next_character()
        if not character or character not in expected:
            cause = f"expected {' or '.join(expected)}, found {character!r}" if character else "it is cut short"
            raise InputError(f"not valid JSON: {_misplaced(self._text, self._place) or cause}", self.origin)
        self._move_to(self._place + 1)
        return character

    def value(self) -> Any:
        self.next_character()
        start = self.origin
        try:
            with _json_errors(start):
                value, end = _DECODER.raw_decode(self._text, self._place)
        except json.JSONDecodeError as error:
            reaches = len(self._text) if error.msg.startswith("Unterminated") else error.pos
            if reaches - self._place >= self.lines.limits.max_characters:
                raise self.lines.limits.too_long("the graph", start) from None
            self._move_to(error.pos)
            raise InputError(f"not valid JSON: {_cause(error)}", self.origin) from None
        self._move_to(end)
        return value

    def _move_to(self, place: int) -> None:
        self._line += self._text.count("\n", self._place, place)
        self._place = place

    def _fill(self) -> None:
        room = self.lines.limits.max_characters
        size = len(self._text) - self._place
        if size >= room:
            return
        more = []
        while size < 2 * room and (piece := next(self._pieces, "")):
            more.append(piece)
            size += len(piece)
        if more:
            self._text, self._place = self._text[self._place :] + "".join(more), 0


def _read_document(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    return read_values(_values(_Window(lines), settings), settings)


def _values(window: _Window, settings: ReadSettings) -> Iterator[Any]:
    while first := window.next_character():  # files that were joined hold one document after another
        yield from _in_object(window, settings) if first == "{" else _whole_if_expanded(_in_array(window))


def _whole_if_expanded(items: Iterator[tuple[Any, Origin]]) -> Iterator[tuple[Any, Origin]]:
    """The items of expanded JSON-LD refer to one another, and so are one document."""
    for first, origin in items:
        if is_json_ld(first) and "@context" not in first and any("://" in key for key in first):
            first = {"@graph": [first, *(item for item, _ in items)]}
        yield from chain([(first, origin)], items)


def _in_array(window: _Window) -> Iterator[tuple[Any, Origin]]:
    for _ in window.items("[]"):
        origin, value = window.origin, window.value()
        if isinstance(value, dict) and len(value) == 1 and is_graph(inner := next(iter(value.values()))):
            value = inner  # WebNLG's JSON has each entry under its number
        yield value, origin


def _in_object(window: _Window, settings: ReadSettings) -> Iterator[Any]:
    """The object is a graph, or has lists of graphs under keys such as "data"."""
    fields, origin, has_graphs = {}, window.origin, False
    for _ in window.items("{}"):
        key = window.value()
        window.take(":")
        if key == "results" and window.is_at(_BINDINGS):
            has_graphs = True
            yield from _bindings(window, settings)
            continue
        if not window.is_at(_LIST_OF_OBJECTS) or str(key).lower() in GRAPH_KEYS:
            fields[str(key)] = window.value()
            continue
        items = _in_array(window)
        first = next(items)
        if is_graph(first[0]) or (key in _LISTS_OF_RECORDS and by_key(fields).keys().isdisjoint(NAMING)):
            has_graphs = True
            yield from chain([first], items)
        else:
            fields[str(key)] = [value for value, _ in chain([first], items)]
    if not has_graphs:
        yield fields, origin


def _bindings(window: _Window, settings: ReadSettings) -> Iterator[Any]:
    """The results of a SPARQL query: records, or the graphs that their triples make."""
    for _ in window.items("{}"):
        key = window.value()
        window.take(":")
        if key != "bindings":
            window.value()
            continue
        records = ((sparql.from_binding(value), origin) for value, origin in _in_array(window))
        for first, start in records:
            if isinstance(first, dict) and sparql.are_parts(first):
                rows = ((origin, [record.get(name, "") for name in first]) for record, origin in records)
                top = [(start, list(first)), (start, list(first.values()))]
                yield from settings.table_reader(start).read_rows(chain(top, rows), settings)
            else:
                yield from chain([(first, start)], records)


def _read_lines(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    if _is_document(lines):
        yield from _read_document(lines, settings)
        return
    values = (_parse_line(line.strip(), Origin(lines.name, n)) if line.strip() else None for n, line in lines)
    yield from read_values(values, settings)


def _is_document(lines: Lines) -> bool:
    """Its first line is a list of graphs, or is continued by the second. A damaged line is not."""
    first, *second = [*islice((line for _, line in lines.peek() if line.strip()), 2)] or [""]
    starts_with_list = re.match(r'\s*(?:\[|\{.{0,2000}?"\s*:\s*\[\s*\{)', first)
    if len(first) > lines.limits.max_characters:
        return bool(starts_with_list)
    for text in (first, "\n".join([first, *second])):
        try:
            value = json.loads(text)
            return text != first or (bool(starts_with_list) and not is_graph(value))
        except json.JSONDecodeError as error:
            if error.pos < len(text.rstrip()):
                return False
        except (RecursionError, ValueError):
            return False
    return bool(second)


def _parse_line(line: str, origin: Origin) -> tuple[Any, Origin] | InputError:
    if not line.startswith("{"):
        return InputError(f"each line must be one {EXPECTED}, and this is {_misplaced(line, 0) or 'none'}", origin)
    try:
        with _json_errors(origin):
            return _DECODER.decode(line), origin
    except json.JSONDecodeError as error:
        return InputError(f"not valid JSON: {_cause(error)} at column {error.colno}", origin)
    except InputError as error:
        return error


LINES = Format(
    "jsonl",
    Graph,
    _read_lines,
    recognises=lambda line, strictly: re.match(r'\{\s*"', line),
    openers="{",
    flags=_FLAGS,
)
DOCUMENT = Format(
    "json",
    Triples,
    _read_document,
    # A bracket alone may also open Turtle, so the next line decides unless only the first may.
    recognises=lambda line, strictly: re.match(r'\[\s*\{\s*("|$)|\{$', line) or (strictly and line == "["),
    openers="[",
    flags=_FLAGS,
)
