"""AMR in PENMAN notation, with `~e.N` or JAMR alignments where the file has them."""

import logging
import re
import sys
import threading
from collections.abc import Iterator
from typing import Any

import penman

from ..errors import InputError
from ..graph import Graph
from ..transforms.entities import Entity, anonymize
from ..transforms.simplify import simplify
from .amr_entries import Entry, split_entries
from .amr_graph import Amr
from .lines import Lines
from .row import Format, ReadSettings, Record, attempt

# penman warns of what is an error here; without a handler, Python would print that warning too.
logging.getLogger("penman").addHandler(logging.NullHandler())

_JAMR_SPAN = re.compile(r"([0-9]{1,6})-([0-9]{1,6})\|(\S+)")
_INDEX = re.compile(r"[0-9]{1,9}")
_ESCAPE = re.compile(r'\\(["\\])')
_START = re.compile(r"\(\s*[^\s()/]+\s*/")
_METADATA = re.compile(r"#\s*::\w")
_CHINESE_ROLE = re.compile(r":[\w-]+\((?:x\d[^()\s]*)?\)\s*\(")
_BARE_PUNCTUATION = re.compile(r"(?:/|:[\w-]+\s)\s*([^\s()\"/:]+[/:][^\s()]+)")
_RECURSION_LIMIT = threading.Lock()


def _recognises(line: str, strictly: bool) -> object:
    return _METADATA.match(line) or _START.match(line) and (":" in line or not strictly)


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    return parse_entries(split_entries(lines, lines.name, settings), settings.sentence_key)


def parse_entries(entries: Iterator[Entry], sentence_key: str | None) -> Iterator[Record]:
    for entry in entries:
        yield entry.error or attempt(_parse, entry, sentence_key)


def _normalize(graph: Amr, anonymizes: bool, keep_case: bool) -> tuple[Graph, list[Entity]]:
    graph, entities = anonymize(graph) if anonymizes else (graph, [])
    return simplify(graph, keep_case), entities


def _parse(entry: Entry, sentence_key: str | None) -> Amr:
    with _RECURSION_LIMIT:
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(usual_limit + 2 * entry.deepest)  # penman recurses twice for each level
        try:
            graph = _Builder(entry).build(next(penman.iterparse(entry.code)).node, sentence_key)
        except penman.DecodeError as error:
            line = entry.numbers[(error.lineno or 1) - 1]
            found = (error.text or "")[error.offset :][:30]
            fault = InputError(f"not valid PENMAN at {found!r} ({error.message})", entry.origin(line))
            raise _explained(fault, entry) from None
        except InputError as error:
            raise _explained(error, entry) from None
        finally:
            sys.setrecursionlimit(usual_limit)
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


class _Builder:
    """Turns penman's tree into a graph, keeping roles as they are written."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.defined: set[str] = set()
        self.variables: dict[str, int] = {}
        self.nodes: list[str] = []
        self.edges: list[tuple[int, Any, str]] = []  # a re-entrant edge ends in a variable's name at first
        self.constants: set[int] = set()
        self.alignments: dict[int, list[int]] = {}
        self.children: list[list[int]] = []  # JAMR's addresses count these; re-entrancies are not among them

    def build(self, tree: Any, sentence_key: str | None) -> Amr:
        self._find_variables(tree)
        self._add_variable(tree)
        metadata = self.entry.metadata
        if "|" in metadata.get("alignments", ""):
            self._add_jamr_alignments(metadata["alignments"])
        own = metadata.get("tok") or metadata.get("snt")
        text = metadata.get(sentence_key) if sentence_key else own
        is_aligned = not own or text == own  # alignments count the tokens of ::tok
        return Amr.unchecked(
            nodes=tuple(self.nodes),
            edges=tuple([(a, b if type(b) is int else self.variables[b], role) for a, b, role in self.edges]),
            root=0,
            text=text and text.removesuffix(" <ROOT>"),  # which some parsers add
            constants=self.constants,
            alignments=self.alignments if is_aligned else None,
            keys=self.entry.keys() if text is None else (),
            origin=self.entry.origin(),
        )

    def _find_variables(self, tree: Any) -> None:
        variable, branches = tree
        if not branches or branches[0][0] != "/" or branches[0][1] is None:
            pattern = rf"\(\s*{re.escape(variable or '')}\s*/?\s*(?:[):]|$)"
            raise self._error(f"the node {variable or '()'} has no concept", pattern)
        if variable in self.defined:
            raise self._error(f"the variable {variable} is defined twice", rf"\(\s*{re.escape(variable)}\s*/", skip=1)
        self.defined.add(variable)
        for _, target in branches:
            if type(target) is tuple:
                self._find_variables(target)

    def _add_variable(self, tree: Any) -> None:
        variable, branches = tree
        node = self.variables[variable] = self._add_node(branches[0][1])
        for role, target in branches[1:]:
            if "~" in role:
                role = role.partition("~")[0]
            if target is None:
                raise self._error(f"the role {role} has no value", rf"{re.escape(role)}\s*[):]")
            if type(target) is not tuple and (name := target.partition("~")[0]) in self.defined:
                self.edges.append((node, name, role))
                continue
            self.edges.append((node, len(self.nodes), role))
            self.children[node].append(len(self.nodes))
            if type(target) is tuple:
                self._add_variable(target)
            else:
                self.constants.add(self._add_node(target))

    def _add_node(self, text: str) -> int:
        node = len(self.nodes)
        if text[-1] != '"' and "~" in text:
            text, _, alignment = text.rpartition("~")
            self.alignments[node] = list(map(int, _INDEX.findall(alignment)))
        if text[0] == '"':
            text = _ESCAPE.sub(r"\1", text[1:-1]) if "\\" in text else text[1:-1]
        self.nodes.append(text)
        self.children.append([])
        return node

    def _add_jamr_alignments(self, alignments: str) -> None:
        """Reads items such as `17-21|0.1+0.1.0`. One that fits no node is left to string matching."""
        for start, end, addresses in _JAMR_SPAN.findall(alignments):
            for address in addresses.split("+"):
                try:
                    node = 0
                    for step in address.split(".")[1:]:
                        node = self.children[node][int(step)]
                except (ValueError, IndexError):
                    continue
                self.alignments.setdefault(node, []).extend(range(int(start), int(end))[:100])

    def _error(self, cause: str, pattern: str, skip: int = 0) -> InputError:
        """Places the error at the first line that matches `pattern`, after `skip` matches."""
        entry = self.entry
        lines = [n for n, code in zip(entry.numbers, entry.code, strict=True) for _ in re.findall(pattern, code)]
        return InputError(cause, entry.origin(lines[skip] if skip < len(lines) else None))


FORMAT = Format(
    "amr",
    Amr,
    _read,
    _recognises,
    openers="(#",  # a header with nothing below is an empty bank
    flags=("sentence_key",),
    copies=True,
    has_entities=True,
    normalize=_normalize,
)
