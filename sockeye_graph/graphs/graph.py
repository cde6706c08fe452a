"""The graph: an immutable value that readers make and transforms rewrite."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, TypeVar

from ..errors import InputError, Origin
from ..values.terms import Term
from .drawing import to_svg

Edge = tuple[int, int, str]
Source = str | int | None  # what a node stands for in the input
G = TypeVar("G", bound="Graph")

DEFAULT, REVERSE, SELF, LEFT, RIGHT = "default", "reverse", "self", "left", "right"
NEXT, PREVIOUS = "next piece", "previous piece"
NO_FACTOR = "_"


def _aside(default: Any) -> Any:
    """A field that comes with a graph, and plays no part in comparing it."""
    return field(default=default, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Graph:
    """A directed graph with labelled nodes and edges. Cycles, parallel edges and separate parts are allowed.

    Args:
        nodes: The label of each node.
        edges: (from, to, label) triples; the ends are indices into `nodes`.
        root: The node that distances are measured from. By default, every node with no parent.
        text: The sentence that the graph stands for, as a training target or a reference. Of a list of
            sentences, the first becomes `text`, and `references` gives them all.
        category: A name to group scores by.
        factors: For each name that `--node-factors` may ask for, a value for each node.
        constraints: Phrases that a translation must hold.
        avoid: Phrases that it must not hold.

    >>> Graph(["want", "boy"], [(0, 1, ":ARG0")], root=0, text="the boy wants").edges
    ((0, 1, ':ARG0'),)
    """

    nodes: Sequence[str]
    edges: Sequence[Edge] = ()
    root: int | None = None
    text: str | None = None
    other_texts: Sequence[str] = field(default=(), repr=False, kw_only=True)
    category: str | None = _aside(None)
    factors: Mapping[str, Sequence[str]] | None = _aside(None)
    constraints: Sequence[str] = _aside(())
    avoid: Sequence[str] = _aside(())
    origin: Origin | None = _aside(None)
    # Nodes that stand for structure, such as roles, predicates and brackets. No pointer copies them.
    markers: Collection[int] = _aside(())
    terms: Sequence[Term] = _aside(())  # one for each node, if the graph is of triples
    is_later_webnlg: bool = _aside(False)  # of a release after 2017's, which is scored by other rules
    record: Sequence[tuple[str, Any]] = _aside(())  # the row that it comes from, by column
    row: Any = _aside(None)  # that row with its columns, if the graph is of a single record
    keys: Sequence[str] = _aside(())  # of its record in the file, if none of them gave a text

    def __post_init__(self) -> None:
        try:
            self._check()
        except InputError as error:
            raise InputError(error.cause, self.origin) from None

    def _check(self) -> None:
        fields = vars(self)
        fields["nodes"] = _texts(self.nodes, "nodes", "a node's label")
        if not self.nodes:
            raise InputError("the graph has no nodes")
        fields["edges"] = tuple(map(self._edge, _list(self.edges, "edges")))
        if self.root is not None:
            fields["root"] = self._index(self.root, "the root")
        if isinstance(self.text, list | tuple):
            fields.update(_as_text_fields(_texts(self.text, "the texts", "a text")))
        elif self.text is not None:
            fields["text"] = _text(self.text, "the text")
        for name in ("other_texts", "constraints", "avoid"):
            fields[name] = _texts(fields[name], name, f"each of {name}")
        if self.category is not None:
            fields["category"] = _text(self.category, "the category")
        if self.factors is not None:
            if not isinstance(self.factors, Mapping):
                raise InputError(f"factors must map names to lists, not be {self.factors!r:.40}")
            fields["factors"] = {name: self._factor(name, values) for name, values in self.factors.items()}

    def _index(self, value: Any, what: str) -> int:
        is_whole = isinstance(value, float) and value.is_integer()  # as pandas writes a column with gaps
        if type(value) is not int and not is_whole and (isinstance(value, bool) or not isinstance(value, Integral)):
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

    def _factor(self, name: str, values: Any) -> tuple[str, ...]:
        values = _texts(values, f"the factor {name}", f"a value of the factor {name}")
        if len(values) != len(self.nodes):
            raise InputError(f"the factor {name} has {len(values)} values for {len(self.nodes)} nodes")
        return values

    @property
    def references(self) -> tuple[str, ...]:
        """All of the graph's sentences, `text` first."""
        return () if self.text is None else (self.text, *self.other_texts)

    @classmethod
    def unchecked(cls: type[G], **fields: Any) -> G:
        """Builds a graph without the checks, for readers and transforms whose result is sound by construction."""
        graph = object.__new__(cls)
        vars(graph).update(fields)
        return graph

    def changed(self: G, **changes: Any) -> G:
        """A copy with other values, unchecked."""
        return self.unchecked(**{**vars(self), **changes})

    def with_texts(self: G, texts: Sequence[str]) -> G:
        return self.changed(**_as_text_fields(texts))

    def require_text(self, remedy: str) -> None:
        if self.text is None:
            keys = f"; its keys are {', '.join(self.keys)}, and --sentence-key picks one" if self.keys else ""
            raise InputError(f"the graph has no ::tok, ::snt or text{remedy}{keys}", self.origin)

    def terms_of(self, nodes: Sequence[int | None], labels: Sequence[str]) -> list[Term]:
        """The terms for a new list of nodes, in which None stands for a node that is added."""
        pairs = zip(nodes, labels, strict=True) if self.terms else ()
        return [Term(label) if node is None else self.terms[node] for node, label in pairs]

    def factors_of(self, nodes: Sequence[int | None]) -> dict[str, list[str]] | None:
        """The factors for a new list of nodes, in which None stands for a node that is added."""
        if not self.factors:
            return None
        return {
            name: [NO_FACTOR if node is None else values[node] for node in nodes]
            for name, values in self.factors.items()
        }

    def predicates_by_subject(self) -> dict[int, list[str]]:
        predicates: dict[int, dict[str, None]] = {}
        for subject, _, predicate in self.edges:
            predicates.setdefault(subject, {})[predicate] = None
        return {subject: list(distinct) for subject, distinct in predicates.items()}

    def roots(self, edges: Sequence[Edge]) -> list[int]:
        """The graph's own root; failing that, every node with no parent along `edges`; failing that, node 0."""
        if self.root is not None:
            return [self.root]
        children = {b for a, b, _ in edges if a != b}
        return [node for node in range(len(self.nodes)) if node not in children] or [0]

    def sources(self) -> Sequence[Source]:
        """What names each node in the input: here its index, and None for a marker."""
        return [None if node in self.markers else node for node in range(len(self.nodes))]

    def _repr_svg_(self) -> str | None:
        """A notebook shows this picture, where Graphviz is installed."""
        return to_svg(self.nodes, self.edges)

    def arcs(self) -> Sequence[Edge]:
        """What becomes a node in the Levi graph, in order. An arc from -1 has a label but no start."""
        return self.edges

    def downward_edges(self) -> Sequence[Edge]:
        """The edges from parent to child."""
        return self.edges

    def reordered(self: G, place: Sequence[int]) -> G:
        """The same graph with each node moved to its `place`."""
        order = sorted(range(len(place)), key=place.__getitem__)
        return self.changed(
            nodes=[self.nodes[node] for node in order],
            edges=[(place[a], place[b], label) for a, b, label in self.edges],
            root=None if self.root is None else place[self.root],
            markers={place[node] for node in self.markers},
            factors=self.factors_of(order),
            terms=[self.terms[node] for node in order] if self.terms else (),
        )


class Sentence(Graph):
    """Words in order, not parsed."""


class ReadyGraph(Graph):
    """A graph that arrives transformed, with its own reverse and self edges, and is used as it is."""

    def downward_edges(self) -> Sequence[Edge]:
        """The edges labelled `d` or `default`, or failing that all but loops."""
        return [edge for edge in self.edges if edge[2] in (DEFAULT, "d")] or [e for e in self.edges if e[0] != e[1]]


def _as_text_fields(texts: Sequence[str]) -> dict[str, Any]:
    """A blank among several sentences is a missing one."""
    kept = [text for text in texts if text.strip()] or texts[:1]
    return {"text": kept[0] if kept else None, "other_texts": tuple(kept[1:])}


def _list(value: Any, what: str) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{what} must be a list, not {value!r:.40}")
    return value


def _texts(values: Any, whole: str, item: str) -> tuple[str, ...]:
    return tuple([_text(value, item) for value in _list(values, whole)])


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
