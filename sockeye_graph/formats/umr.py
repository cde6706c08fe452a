"""Uniform Meaning Representation: each sentence's own graph. Alignments and document-level graphs are passed over."""

import re
from collections.abc import Iterator
from dataclasses import replace

from . import amr
from .amr_entries import split_entries
from .lines import Lines
from .row import ReadSettings, Record

_SENTENCE = re.compile(r"#\s*::\s+(snt\d+)\b(.*)", re.IGNORECASE)
_SECTION = re.compile(r"#\s*(sentence[ -]level graph|alignments?|document[ -]level annotation)\s*:?$", re.IGNORECASE)
_WORDS = re.compile(r"(?:words|tx)\s*:(.*)", re.IGNORECASE)


def _recognises(line: str, strictly: bool) -> object:
    return _SENTENCE.match(line) or re.match(r"#\s*meta-info\b", line)


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    return amr.parse_entries(split_entries(_as_amr(lines), lines.name, settings), None)


def _as_amr(lines: Lines) -> Iterator[tuple[int, str]]:
    """The lines that an AMR bank would have, under their own numbers."""
    section = "alignment"
    for number, line in lines:
        line = line.strip()
        if match := _SENTENCE.match(line):
            section = "header"
            yield number, f"# ::id {match[1]}"
            if match[2].strip():
                yield number, f"# ::snt {match[2]}"
        elif match := _SECTION.match(line):
            section = match[1].lower()
        elif section == "header" and (match := _WORDS.match(line)):
            yield number, f"# ::tok {' '.join(match[1].split())}"
        elif section.startswith("sentence") and not line.startswith("#"):
            yield number, line


FORMAT = replace(amr.FORMAT, name="umr", read=_read, recognises=_recognises, openers="", flags=())
