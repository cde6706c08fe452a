"""AMR in PENMAN notation, with `~e.N` or JAMR alignments where the file has them."""

import re
from collections.abc import Iterator
from typing import Any

from ...errors import InputError, Origin
from ...graphs.amr import Amr
from ..base import Format, ReadSettings, Record, attempt
from ..lines import Lines
from .branches import Branch, parsed_branches
from .entries import Entry, split_entries
from .pointers import as_penman

_JAMR_SPAN = re.compile(r"([0-9]{1,6})-([0-9]{1,6})\|(\S+)")
_ESCAPE = re.compile(r'\\(["\\])')
_START = re.compile(r"\(\s*[^\s()/]+\s*/")
_IN_FIELD = re.compile(
    r"\s*(?:#\s*::\w|\(\s*[A-Za-z][\w-]*\s*/\s*[^\s()]+\s+:\w|\(\s*(?:[a-z]{1,2}[0-9]*|pointer-0) / [^\s()]{2,}\s*\))"
)
_METADATA = re.compile(r"#\s*::\w")
_CHINESE_ROLE = re.compile(r":[\w-]+\((?:x\d[^()\s]*)?\)\s*\(")
_BARE_PUNCTUATION = re.compile(r"(?:/|:[\w-]+\s)\s*([^\s()\"/:]+[/:][^\s()]+)")


def _recognises(line: str, strictly: bool) -> object:
    return _METADATA.match(line) or (_START.match(as_penman(line)) and (":" in line or not strictly))


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    numbered = ((number, as_penman(line)) for number, line in lines)
    return parse_entries(split_entries(numbered, lines.name, settings), settings.sentence_key)


def is_amr(value: object) -> bool:
    """Whether a record's field holds an AMR. "(m / f)" is none, though it could be."""
    return isinstance(value, str) and bool(_IN_FIELD.match(as_penman(value[:5000])))


def from_field(text: str, origin: Origin, settings: ReadSettings) -> Amr:
    """Reads the one AMR of a record's field. Errors point to the record."""
    numbered = ((origin.line or 1, as_penman(line)) for line in text.splitlines())
    records = list(parse_entries(split_entries(numbered, origin.file, settings), None))
    for record in records:
        if isinstance(record, InputError):
            raise InputError(record.cause, origin)
    if len(records) != 1 or not isinstance(graph := records[0], Amr):
        raise InputError(f"expected one AMR in the field, found {len(records)}", origin)
    return graph.changed(origin=origin._replace(id=origin.id or (graph.origin and graph.origin.id)))


def parse_entries(entries: Iterator[Entry], sentence_key: str | None) -> Iterator[Record]:
    for entry in entries:
        yield entry.error or attempt(_parse, entry, sentence_key)


def _parse(entry: Entry, sentence_key: str | None) -> Amr:
    try:
        graph = _build(entry, parsed_branches(entry), sentence_key)
    except InputError as error:
        raise _explained(error, entry) from None
    entry.limits.check(graph.origin, len(graph.nodes), len(graph.edges))
    return graph


def _explained(error: InputError, entry: Entry) -> InputError:
    """Names the cause where it is a known departure from PENMAN."""
    for number, code in zip(entry.numbers, entry.code, strict=True):
        if _CHINESE_ROLE.search(code):
            return InputError("roles such as :arg0() are Chinese AMR (CAMR), which is not read", entry.origin(number))
        bare = _BARE_PUNCTUATION.search(re.sub('"[^"]*"', '""', code))
        if bare and error.origin and error.origin.line == number:
            return InputError(f'{error.cause}; quote a label that holds / or :, as in "{bare[1][:40]}"', error.origin)
    return error


def _sentence(metadata: dict[str, str], key: str | None) -> tuple[str | None, bool]:
    """The text, and whether alignments count its tokens. Some parsers end it in <ROOT>."""
    tokens = metadata.get("tok") or metadata.get("snt")
    text = metadata.get(key) if key else tokens
    return text and text.removesuffix(" <ROOT>"), not tokens or text == tokens


def _build(entry: Entry, branches: list[Branch], sentence_key: str | None) -> Amr:
    """Roles stay as they are written."""
    variables: dict[str, Any] = {variable: None for _, variable, _, _, _ in branches if variable}
    nodes: list[str] = []
    edges: list[tuple[int, Any, str]] = []  # a re-entrant edge ends in a variable's name at first
    parents: list[int] = []
    owners: list[str] = []
    constants, alignments = set(), {}
    for role, variable, label, aligned, closed in branches:
        node = len(nodes)
        if not variable and label in variables:
            edges.append((parents[-1], label, role))
        else:
            if label[0] == '"':
                label = _ESCAPE.sub(r"\1", label[1:-1]) if "\\" in label else label[1:-1]
            nodes.append(label)
            owners.append(variable or owners[parents[-1]])
            if node:
                edges.append((parents[-1], node, role))
            if aligned:
                alignments[node] = aligned
            if not variable:
                constants.add(node)
            elif variables[variable] is None:
                variables[variable] = node
                parents.append(node)
            else:
                pattern = rf"\(\s*{re.escape(variable)}\s*/"
                raise entry.error_at(f"the variable {variable} is defined twice", pattern, skip=1)
        if closed:
            del parents[-closed:]

    metadata = entry.metadata
    if "|" in metadata.get("alignments", ""):
        _add_jamr_alignments(metadata["alignments"], edges, alignments)
    text, is_aligned = _sentence(metadata, sentence_key)
    return Amr.unchecked(
        nodes=tuple(nodes),
        edges=tuple([edge if type(edge[1]) is int else (edge[0], variables[edge[1]], edge[2]) for edge in edges]),
        root=0,
        text=text,
        constants=constants,
        variables=owners,
        alignments=alignments if is_aligned else None,
        keys=entry.keys() if text is None else (),
        origin=entry.origin(),
    )


def _add_jamr_alignments(items: str, edges: list[tuple[int, Any, str]], alignments: dict[int, list[int]]) -> None:
    """Reads items such as `17-21|0.1+0.1.0`. One that fits no node is left to string matching."""
    children: dict[int, list[int]] = {}
    for a, b, _ in edges:
        if type(b) is int:  # addresses do not count re-entrancies
            children.setdefault(a, []).append(b)
    for start, end, addresses in _JAMR_SPAN.findall(items):
        for address in addresses.split("+"):
            try:
                node = 0
                for step in address.split(".")[1:]:
                    node = children[node][int(step)]
            except (ValueError, LookupError):
                continue
            alignments.setdefault(node, []).extend(range(int(start), int(end))[:100])


FORMAT = Format(
    "amr",
    Amr,
    _read,
    _recognises,
    openers="(#",  # a header with nothing below is an empty bank
    flags=("sentence_key",),
)
