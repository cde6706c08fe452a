"""Uniform Meaning Representation: each sentence's own graph. Alignments and document-level graphs are passed over."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...graphs.graph import Graph
from ..base import ReadSettings, Record
from ..lines import Lines
from . import graphs as amr
from .entries import split_entries

_SENTENCE = re.compile(r"#\s*::\s+(snt\d+)\b(.*)", re.IGNORECASE)
_SECTION = re.compile(r"#\s*(sentence[ -]level graph|alignments?|document[ -]level annotation)\s*:?$", re.IGNORECASE)
_GENERATED = re.compile(r'("[^"]*")|/\s*(#[^\s()"]+)')  # Czech has concepts such as #Rcp, which are no comments
_EMPTY = "umr-empty"
_WORDS = re.compile(r"(?:words|tx)\s*:(.*)", re.IGNORECASE)


def _recognises(line: str, strictly: bool) -> object:
    return _SENTENCE.match(line) or re.match(r"#\s*meta-info\b", line)


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    for record in amr.parse_entries(split_entries(_as_amr(lines), lines.name, settings), None):
        yield None if isinstance(record, Graph) and record.nodes == (_EMPTY,) else record


def _as_amr(lines: Lines) -> Iterator[tuple[int, str]]:
    """The lines that an AMR bank would have, under their own numbers."""
    section = "alignment"
    empty: list[tuple[int, str]] = []  # what stands for a graph section that has had no line so far
    for number, line in lines:
        line = line.strip()
        if match := _SENTENCE.match(line):
            yield from empty
            section, empty = "header", []
            yield number, f"# ::id {match[1]}"
            if match[2].strip():
                yield number, f"# ::snt {match[2]}"
        elif match := _SECTION.match(line):
            section = match[1].lower()
            empty = [(number, f"(e / {_EMPTY})")] if section.startswith("sentence") else empty
        elif section == "header" and (match := _WORDS.match(line)):
            yield number, f"# ::tok {' '.join(match[1].split())}"
        elif section.startswith("sentence") and not line.startswith("#"):
            empty = [] if line else empty
            yield number, _GENERATED.sub(lambda match: match[0] if match[1] else f'/ "{match[2]}"', line)
    yield from empty


FORMAT = replace(amr.FORMAT, name="umr", read=_read, recognises=_recognises, openers="", flags=())
