"""Replaces operators in a finished symbol, whoever built it. All other nodes stay exactly as they are."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import mxnet as mx

from ...encoders.layers import Symbol

_SPLICE = "splice "  # variables named so stand for entries of the rewritten graph


class Node(NamedTuple):
    op: str
    attrs: Mapping[str, str]
    inputs: Sequence[Symbol]
    shapes: Sequence[tuple[int, ...]]  # of the inputs
    sources: Sequence[tuple[str, str]]  # the operator and the name of the node behind each input


Rule = Callable[[Node], Symbol | None]


class Rewriter:
    def __init__(self, symbol: Symbol, input_shapes: Mapping[str, tuple[int, ...]]) -> None:
        self._old = graph = json.loads(symbol.tojson())
        # Operators may have hidden outputs, which have no place among the internals.
        internals = symbol.get_internals()
        heads = json.loads(internals.tojson())["heads"]
        shapes = internals.infer_shape(**input_shapes)[1]
        self._shapes = {(node, index): shape for (node, index, _), shape in zip(heads, shapes, strict=True)}
        self._nodes: list[dict[str, Any]] = []
        self._moved: dict[tuple[int, int], list[int]] = {}
        self._by_name: dict[str, int] = {}
        self._heads = graph["heads"]

    def nodes(self, *ops: str) -> list[Node]:
        return [self._describe(node) for node in self._old["nodes"] if node["op"] in ops]

    def apply(self, rules: Mapping[str, Rule], more_outputs: Callable[[], Sequence[Symbol]] = list) -> Symbol:
        """A rule gives what takes the place of a node of its operator, or None. `more_outputs` is called last."""
        for number, node in enumerate(self._old["nodes"]):
            replacement = rules[node["op"]](self._describe(node)) if node["op"] in rules else None
            if node["op"] == "null":  # a replacement may not tell its parameters' shapes, as the operator did
                node = node | {"attrs": node.get("attrs", {}) | {"__shape__": str(self._shapes[number, 0])}}
            if replacement is None:
                self._moved[number, -1] = [self._add(node, self._entry)]
            else:
                self._moved |= {(number, index): entry for index, entry in enumerate(self._splice(replacement))}
        heads = [
            *map(self._entry, self._heads),
            *(entry for output in more_outputs() for entry in self._splice(output)),
        ]
        variables = [number for number, node in enumerate(self._nodes) if node["op"] == "null"]
        graph = {"nodes": self._nodes, "arg_nodes": variables, "heads": heads, "attrs": self._old["attrs"]}
        return mx.sym.load_json(json.dumps(graph))

    def _describe(self, node: dict[str, Any]) -> Node:
        entries = [(number, index) for number, index, _ in node["inputs"]]
        return Node(
            node["op"],
            node.get("attrs", {}),
            [mx.sym.Variable(f"{_SPLICE}{number} {index}") for number, index in entries],
            [self._shapes[entry] for entry in entries],
            [self._source(number) for number, _ in entries],
        )

    def _source(self, number: int) -> tuple[str, str]:
        node = self._old["nodes"][number]
        return self._source(node["inputs"][0][0]) if node["op"] == "expand_dims" else (node["op"], node["name"])

    def _entry(self, old: Sequence[int]) -> list[int]:
        return self._moved.get((old[0], old[1])) or [self._moved[old[0], -1][0], *old[1:]]

    def _add(self, node: dict[str, Any], entry: Callable[[Sequence[int]], list[int]]) -> int:
        self._nodes.append(node | {"inputs": list(map(entry, node["inputs"]))})
        return len(self._nodes) - 1

    def _splice(self, symbol: Symbol) -> list[list[int]]:
        """Adds a symbol's nodes, and returns its outputs. A node whose name ends in `shared` is added only once."""
        graph = json.loads(symbol.tojson())
        places: list[list[int]] = []

        def entry(reference: Sequence[int]) -> list[int]:
            return places[reference[0]] if len(places[reference[0]]) > 1 else [*places[reference[0]], *reference[1:]]

        for node in graph["nodes"]:
            name = node["name"]
            if name.startswith(_SPLICE):
                places.append(self._entry([*map(int, name.split()[1:]), 0]))
            elif name.endswith("shared") and name in self._by_name:
                places.append([self._by_name[name]])
            else:
                self._by_name[name] = self._add(node, entry)
                places.append([self._by_name[name]])
        return list(map(entry, graph["heads"]))
