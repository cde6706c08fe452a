"""The formats that are read, and telling them apart."""

from collections.abc import Iterator
from itertools import islice

import regex

from ..errors import Origin
from ..graphs.graph import Graph
from ..graphs.triples import Triples
from . import conllu, edge_list, graphml, text, unread, webnlg
from .amr import graphs as amr
from .amr import umr
from .base import TABLE_FLAGS, Format, ReadSettings, Record
from .json import files as json_files
from .lines import Lines
from .rdf import files as rdf


def _read_table(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    return settings.table_reader(Origin(lines.name)).read_file(lines, settings)


TABLE = Format("table", Triples, _read_table, flags=(*TABLE_FLAGS, "sheet"))
# In the order in which they are tried.
FORMATS = {
    row.name: row
    for row in (
        edge_list.FORMAT,
        amr.FORMAT,
        umr.FORMAT,
        conllu.FORMAT,
        json_files.LINES,
        webnlg.FORMAT,
        json_files.DOCUMENT,
        rdf.FORMAT,
        graphml.FORMAT,
        TABLE,
        text.FORMAT,
    )
}
_FIRST_OF_CLASS = {row.graph_class: row for row in reversed(FORMATS.values())}

_XML_ROOT = regex.compile(
    r"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>)\s*)*+<(?:\w+:)?(\w+)[\s>]", regex.S
)
_OPENING_LINES = 4
_LOOK_AHEAD = 20  # a damaged first graph should be reported as such, not taken for text


def format_of(graph: Graph) -> Format:
    """The first format that gives graphs of this class."""
    return next(_FIRST_OF_CLASS[base] for base in type(graph).__mro__ if base in _FIRST_OF_CLASS)


def detect(lines: Lines, settings: ReadSettings) -> Format:
    """Tells a file's format. Where plain text is expected, only an unmistakable first line says otherwise."""
    if settings.source_format:
        return FORMATS[settings.source_format]
    return TABLE if lines.binary() else _by_first_lines(lines, settings)


def _by_first_lines(lines: Lines, settings: ReadSettings) -> Format:
    strictly, guess, seen, start = settings.expect_text, None, 0, ""
    for number, line in ((number, line.strip()) for number, line in lines.peek() if line.strip()):
        row = _by_xml_root(lines) if not seen and line[0] == "<" else None
        if row := row or _recognised(line, strictly):
            return row
        if not seen:
            guess = next((row for row in FORMATS.values() if line[0] in row.openers), None)
        if line[0] == "#":
            continue
        start += f"{line[:200]} "
        if seen < _OPENING_LINES and not strictly:
            unread.refuse_text(start, Origin(lines.name, number - seen))
        if not seen and _is_table(lines, line, settings):
            return TABLE
        seen += 1
        if strictly or seen == _LOOK_AHEAD:
            break
    return guess if guess and not strictly else text.FORMAT


def _recognised(line: str, strictly: bool) -> Format | None:
    return next((row for row in FORMATS.values() if row.recognises(line, strictly)), None)


def _is_table(lines: Lines, first: str, settings: ReadSettings) -> bool:
    return first[0] not in "({[<" and bool(settings.tables and settings.tables.is_table(lines, settings.expect_text))


def _by_xml_root(lines: Lines) -> Format | None:
    match = _XML_ROOT.match("".join(f"{line[:2000]}\n" for _, line in islice(lines.peek(), _LOOK_AHEAD * 5)))
    if not match:
        return None
    unread.refuse_xml(match[1], Origin(lines.name))
    return next((row for row in FORMATS.values() if row.xml_root == match[1]), None)
