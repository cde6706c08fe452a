"""The formats that are read, and telling them apart."""

from itertools import islice

import regex

from ..errors import Origin
from ..graph import Graph
from . import conllu, edge_list, graphml, text, unread, webnlg
from .amr import graphs as amr
from .amr import umr
from .base import Format
from .json import files as json_files
from .lines import Lines
from .rdf import files as rdf
from .tables import files as tables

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
        tables.FORMAT,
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
    """The row that says what this graph implies. Formats with one class of graph imply the same."""
    return next(_FIRST_OF_CLASS[base] for base in type(graph).__mro__ if base in _FIRST_OF_CLASS)


def detect(lines: Lines, expect_text: bool = False) -> Format:
    """Where plain text is expected, only an unmistakable first line says otherwise."""
    if lines.binary():
        return tables.FORMAT
    guess, seen, start = None, 0, ""
    for number, line in lines.peek():
        if not (line := line.strip()):
            continue
        if not seen and line[0] == "<" and (row := _by_xml_root(lines)):
            return row
        for row in FORMATS.values():
            if row.recognises(line, expect_text):
                return row
        guess = guess if seen else next((row for row in FORMATS.values() if line[0] in row.openers), None)
        if line[0] == "#":
            continue
        start += f"{line[:200]} "
        if seen < _OPENING_LINES and not expect_text:
            unread.refuse_text(start, Origin(lines.name, number - seen))
        if not seen and line[0] not in "({[<" and tables.is_table(lines, expect_text):
            return tables.FORMAT
        seen += 1
        if expect_text or seen == _LOOK_AHEAD:
            break
    return guess if guess and not expect_text else text.FORMAT


def _by_xml_root(lines: Lines) -> Format | None:
    found = _XML_ROOT.match("".join(f"{line[:2000]}\n" for _, line in islice(lines.peek(), _LOOK_AHEAD * 5)))
    if not found:
        return None
    unread.refuse_xml(found[1], Origin(lines.name))
    return next((row for row in FORMATS.values() if row.xml_root == found[1]), None)
