"""The graph: an immutable value that readers make and transforms rewrite."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, ClassVar, TypeVar

from .errors import InputError, Origin

Edge = tuple[int, int, str]
G = TypeVar("G", bound="Graph")

DEFAULT, REVERSE, SELF, LEFT, RIGHT = "default", "reverse", "self", "left", "right"


@dataclass(frozen=True)
class Graph:
    """A directed graph with labelled nodes and edges. Cycles, parallel edges and separate parts are allowed.

    Args:
        nodes: The label of each node.
        edges: (from, to, label) triples; the ends are indices into `nodes`.
        root: The node that distances are measured from. By default, every node with no parent.
        text: The sentence that the graph stands for, as a training target or a reference.

    >>> Graph(["want", "boy"], [(0, 1, ":ARG0")], root=0, text="the boy wants").edges
    ((0, 1, ':ARG0'),)
    """

    nodes: Sequence[str]
    edges: Sequence[Edge] = ()
    root: int | None = None
    text: str | None = None
    origin: Origin | None = field(default=None, compare=False, repr=False, kw_only=True)
    # Nodes that carry structure and no content, such as roles and brackets. They are never copied.
    _markers: Collection[int] = field(default=(), compare=False, repr=False, kw_only=True)

    _format: ClassVar[str] = "jsonl"

    def __post_init__(self) -> None:
        try:
            object.__setattr__(
                self, "nodes", tuple(_text(node, "a node's label") for node in _list(self.nodes, "nodes"))
            )
            if not self.nodes:
                raise InputError("the graph has no nodes")
            object.__setattr__(self, "edges", tuple(map(self._edge, _list(self.edges, "edges"))))
            if self.root is not None:
                object.__setattr__(self, "root", self._index(self.root, "the root"))
            if self.text is not None:
                object.__setattr__(self, "text", _text(self.text, "the text"))
        except InputError as error:
            raise InputError(error.cause, self.origin) from None

    def _index(self, value: Any, what: str) -> int:
        if type(value) is not int and (isinstance(value, bool) or not isinstance(value, Integral)):
            raise InputError(f"{what} must be a whole number, not {value!r:.40}")
        if not 0 <= int(value) < len(self.nodes):
            raise InputError(f"{what} is {value}, out of range for nodes 0 to {len(self.nodes) - 1}")
        return int(value)

    def _edge(self, edge: Any) -> Edge:
        if not isinstance(edge, list | tuple) or len(edge) != 3:
            raise InputError(f"an edge must be [from, to, label], not {edge!r:.40}")
        return (
            self._index(edge[0], "an edge's start"),
            self._index(edge[1], "an edge's end"),
            _text(edge[2], "an edge's label"),
        )

    @classmethod
    def _trusted(cls: type[G], **fields: Any) -> G:
        """Builds a graph without the checks, for readers and transforms whose result is sound by construction."""
        graph = object.__new__(cls)
        vars(graph).update(fields)
        return graph

    def _with(self: G, **changes: Any) -> G:
        return self._trusted(**{**vars(self), **changes})


@dataclass(frozen=True)
class Amr(Graph):
    """An AMR as written: a node for each variable and each constant, in the order of the file."""

    constants: Collection[int] = field(default=(), compare=False)
    # Node -> indices of the tokens of `text` that it is aligned to.
    alignments: Mapping[int, Sequence[int]] | None = field(default=None, compare=False)

    _format = "amr"

    def without(self, dropped: Collection[int], edges: Sequence[Edge]) -> Amr:
        """Removes nodes, and keeps those of `edges` that join the rest."""
        kept = [node for node in range(len(self.nodes)) if node not in dropped]
        new = {node: index for index, node in enumerate(kept)}
        return self._with(
            nodes=[self.nodes[node] for node in kept],
            edges=[(new[a], new[b], label) for a, b, label in edges if a in new and b in new],
            constants={new[node] for node in self.constants if node in new},
            alignments={new[node]: tokens for node, tokens in (self.alignments or {}).items() if node in new},
        )


@dataclass(frozen=True)
class Tree(Graph):
    """A dependency tree, or several: the words in order, and an edge from each head to its dependent."""

    # (word, relation) for each word that has no head.
    root_relations: Sequence[tuple[int, str]] = ()

    _format = "conllu"


class Sentence(Graph):
    """Words in order, not parsed."""

    _format = "text"


class ReadyGraph(Graph):
    """A graph that arrives transformed, with its own reverse and self edges, and is used as it is."""

    _format = "edge-list"


def _list(value: Any, what: str) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{what} must be a list, not {value!r:.40}")
    return value


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be a string, not {value!r:.40}")
    if value.isascii():
        return value
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InputError(f"{what} holds half of a surrogate pair: {value!a:.40}") from None
    return unicodedata.normalize("NFC", value)
