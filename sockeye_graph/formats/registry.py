"""The formats that are read, and telling them apart."""

import re

from ..errors import InputError, Origin
from ..graph import Graph
from . import conllu, edge_list, text, webnlg
from .amr import graphs as amr
from .amr import umr
from .base import Format
from .json import files as json_files
from .lines import Lines
from .rdf import files as rdf
from .tables import delimited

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
        delimited.FORMAT,
        text.FORMAT,
    )
}
_FIRST_OF_CLASS = {row.graph_class: row for row in reversed(FORMATS.values())}

_NOT_READ = {"constituency trees in brackets": re.compile(r"(?:\(\s*(?:[A-Z][\w$=-]*\s*)?)+\([A-Z][\w$=-]*\s+[^\s/]")}
_OPENING_LINES = 4
_LOOK_AHEAD = 20  # a damaged first graph should be reported as such, not taken for text


def format_of(graph: Graph) -> Format:
    """The row that says what this graph implies. Formats with one class of graph imply the same."""
    return next(_FIRST_OF_CLASS[base] for base in type(graph).__mro__ if base in _FIRST_OF_CLASS)


def detect(lines: Lines, expect_text: bool = False) -> Format:
    """Where plain text is expected, only an unmistakable first line says otherwise."""
    guess, seen, start = text.FORMAT, 0, ""
    for number, line in lines.peek():
        line = line.strip()
        if lines.is_workbook:
            return delimited.FORMAT
        if not line:
            continue
        for row in FORMATS.values():
            if row.recognises(line, expect_text):
                return row
        is_comment = line[0] == "#"
        if expect_text:
            if is_comment:
                continue
            break
        start += "" if is_comment else f"{line[:100]} "
        if not is_comment and seen < _OPENING_LINES:
            _refuse_if_known(start, Origin(lines.name, number - seen))
        if not seen:
            guess = next((row for row in FORMATS.values() if line[0] in row.openers), text.FORMAT)
        if not is_comment:
            seen += 1
        if seen == _LOOK_AHEAD:
            break
    could_be_table = guess in (text.FORMAT, amr.FORMAT) and (seen or expect_text) and not start.startswith("(")
    return delimited.FORMAT if could_be_table and delimited.is_table(lines, expect_text) else guess


def _refuse_if_known(line: str, origin: Origin) -> None:
    for name, pattern in _NOT_READ.items():
        if pattern.match(line):
            raise InputError(f"the file holds {name}, which are not read; the formats are {', '.join(FORMATS)}", origin)
