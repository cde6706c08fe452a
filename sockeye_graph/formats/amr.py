"""AMR in PENMAN notation, with `~e.N` or JAMR alignments where the file has them."""

import logging
import re
import sys
from collections.abc import Iterator
from typing import Any

import penman

from ..errors import InputError
from ..graph import Amr
from .amr_entries import Entry, split_entries
from .lines import Lines
from .records import Record, attempt

# penman warns of what is an error here; without a handler, Python would print that warning too.
logging.getLogger("penman").addHandler(logging.NullHandler())

_JAMR_SPAN = re.compile(r"([0-9]{1,6})-([0-9]{1,6})\|(\S+)")
_INDEX = re.compile(r"[0-9]{1,9}")
_ESCAPE = re.compile(r'\\(["\\])')


def read(lines: Lines) -> Iterator[Record]:
    for entry in split_entries(lines):
        yield entry.error or attempt(_parse, entry)


def _parse(entry: Entry) -> Amr:
    usual_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(usual_limit + 2 * entry.deepest)  # penman recurses twice for each level
    try:
        graph = _Builder(entry).build(next(penman.iterparse(entry.code)).node)
    except penman.DecodeError as error:
        line = entry.numbers[(error.lineno or 1) - 1]
        found = (error.text or "")[error.offset :][:30]
        raise InputError(f"not valid PENMAN at {found!r} ({error.message})", entry.origin(line)) from None
    finally:
        sys.setrecursionlimit(usual_limit)
    entry.limits.check(graph.origin, len(graph.nodes), len(graph.edges))
    return graph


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

    def build(self, tree: Any) -> Amr:
        self._find_variables(tree)
        self._add_variable(tree)
        metadata = self.entry.metadata
        if "|" in metadata.get("alignments", ""):
            self._add_jamr_alignments(metadata["alignments"])
        return Amr._trusted(
            nodes=tuple(self.nodes),
            edges=tuple([(a, b if type(b) is int else self.variables[b], role) for a, b, role in self.edges]),
            root=0,
            text=metadata.get("tok") or metadata.get("snt"),
            constants=self.constants,
            alignments=self.alignments,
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
