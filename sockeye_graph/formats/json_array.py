"""One JSON array of graphs, laid out in any way, as DART ships it. It is read an item at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError, Origin
from .json_graphs import build_graph, json_errors
from .lines import Lines
from .row import ReadSettings, Record, attempt
from .triples import format_of_triples

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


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

    def take(self, expected: str) -> str:
        found = self.next_character()
        if not found or found not in expected:
            cause = f"expected {' or '.join(expected)}, found {found!r}" if found else "the array is cut short"
            raise InputError(f"not valid JSON: {cause}", self.origin)
        self._move_to(self._place + 1)
        return found

    def value(self) -> Any:
        start = self.origin
        try:
            with json_errors(start):
                value, end = _DECODER.raw_decode(self._text, self._place)
        except json.JSONDecodeError as error:
            reaches = len(self._text) if error.msg.startswith("Unterminated") else error.pos
            if reaches - self._place >= self.lines.limits.max_characters:
                raise self.lines.limits.too_long("the graph", start) from None
            self._move_to(error.pos)
            raise InputError(f"not valid JSON: {error.msg}", self.origin) from None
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


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    window = _Window(lines)
    while window.next_character():  # files that were joined hold one array after another
        window.take("[")
        if window.next_character() == "]":
            window.take("]")
            continue
        while True:
            window.next_character()
            origin = window.origin
            yield attempt(build_graph, window.value(), origin, lines.limits)
            if window.take(",]") == "]":
                break


FORMAT = format_of_triples(
    name="json", read=_read, recognises=lambda line, strictly: re.match(r'\[\s*(\{\s*("|$)|$)', line), openers="["
)
