"""Readers, and telling a file's format from its content. A new format is one module and one row of READERS."""

import re
from collections.abc import Callable, Iterator

from . import amr, conllu, edge_list, jsonl, text
from .lines import Lines
from .records import Record

READERS: dict[str, Callable[[Lines], Iterator[Record]]] = {
    "amr": amr.read,
    "conllu": conllu.read,
    "jsonl": jsonl.read,
    "edge-list": edge_list.read,
    "text": text.read,
}

_AMR = re.compile(r"\(\s*[^\s()/]+\s*/")
_WORD_NUMBER = re.compile(r"\d+([-.]\d+)?")
_LOOK_AHEAD = 20  # a damaged first graph should be reported as such, not taken for text


def detect(lines: Lines, expect_text: bool = False) -> str:
    """Names the format. Where plain text is expected, only an unmistakable first line says otherwise."""
    guess, seen = "text", 0
    for line in lines.peek():
        line = line.strip()
        if not line:
            continue
        if "\t" in line and edge_list.EDGE.match(line.rpartition("\t")[2]):
            return "edge-list"
        if line.startswith("#"):
            if re.match(r"#\s*::\w", line):
                return "amr"
            if re.match(r"#\s*(sent_id|text)\s*=", line):
                return "conllu"
            guess = guess if expect_text or seen else "amr"  # a header with nothing below is an empty bank
            continue
        fields = conllu.columns(line)
        if _WORD_NUMBER.fullmatch(fields[0]) and (
            len(fields) >= 8 if "\t" in line else len(fields) in (8, 10) and "_" in fields
        ):
            return "conllu"
        if re.match(r'\{\s*"', line):
            return "jsonl"
        if expect_text:
            return "amr" if _AMR.match(line) and ":" in line else "text"
        if _AMR.match(line):
            return "amr"
        if not seen:
            guess = {"(": "amr", "{": "jsonl", "[": "jsonl"}.get(line[0], "text")
        seen += 1
        if seen == _LOOK_AHEAD:
            break
    return guess
