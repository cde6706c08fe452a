"""The format of Beck et al.'s code: a line of nodes and a line of (from,to,label) edges."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from ..errors import InputError, Origin
from ..graphs.graph import ReadyGraph
from ..graphs.limits import Limits
from .base import Format, Record, attempt, one_per_line
from .lines import Lines

_EDGE = re.compile(r"\s*\(\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*,\s*([^\s()]+)\s*\)")


def _recognises(line: str, strictly: bool) -> object:
    return "\t" in line and _EDGE.match(line.rpartition("\t")[2])


def read_pair(node_lines: Lines, edge_lines: Lines) -> Iterator[Record]:
    """Reads nodes from one file and edges from another."""
    pairs = zip_longest(node_lines, edge_lines)
    for first, second in pairs:
        number = (first or second)[0]
        nodes, edges = first[1] if first else "", second[1] if second else ""
        if not (nodes + edges).strip():
            yield None
        elif first and second:
            yield attempt(_parse, nodes, edges, Origin(edge_lines.name, number), node_lines.limits)
        else:
            longer, shorter = (node_lines, edge_lines) if first else (edge_lines, node_lines)
            total = number + sum(1 for _ in pairs)
            raise InputError(f"has {total} lines, but {shorter.name} has {number - 1}", Origin(longer.name))


def _parse_joined(line: str, origin: Origin, limits: Limits) -> ReadyGraph:
    nodes, tab, edges = line.strip().rpartition("\t")
    if not tab:
        raise InputError("expected nodes, a TAB, and (from,to,label) edges", origin)
    return _parse(nodes, edges, origin, limits)


def _parse(node_line: str, edge_line: str, origin: Origin, limits: Limits) -> ReadyGraph:
    nodes = re.findall(r"[^ \t]+", node_line.strip())
    limits.check(origin, len(nodes), edge_line.count("("))
    edges, end = [], 0
    while match := _EDGE.match(edge_line, end):
        edges.append((int(match[1]), int(match[2]), match[3]))
        end = match.end()
    if rest := edge_line[end:].strip():
        raise InputError(f"expected an edge such as (0,1,d), found {rest[:30]!r}", origin)
    roles = {index for index, node in enumerate(nodes) if node.startswith(":") and node[1:2].isalpha()}
    return ReadyGraph(nodes, edges, origin=origin, markers=roles)


FORMAT = Format("edge-list", ReadyGraph, one_per_line(_parse_joined), _recognises)
