"""Graphs as other libraries hold them. A library is looked for only among those that the caller has imported."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..errors import InputError, Origin
from ..graphs.graph import Graph
from ..values.terms import is_year
from .base import ReadSettings, Record, attempt, telling_omissions
from .json.graphs import build_graph, read_values
from .labels import as_cell
from .lines import Lines
from .parsing import tree_of
from .rdf.files import from_rdflib, graphs_of
from .registry import detect
from .triples import build_triples

NAME = "<graphs>"
_KINDS = "a Graph, a PENMAN string, a list of triples, or a graph of penman, networkx, rdflib or spaCy"


def records_of(values: Iterable[Any], settings: ReadSettings) -> Iterator[Record]:
    return telling_omissions(lambda per_file: read_values(_items(values, per_file), per_file), NAME, settings)


def _items(values: Iterable[Any], settings: ReadSettings) -> Iterator[tuple[Any, Origin] | Record]:
    """A DataFrame holds many graphs, and so does an RDF graph that is read by subject."""
    for number, value in enumerate(values, 1):
        if _is_a(value, "pandas", "DataFrame"):
            yield from settings.table_reader(Origin(NAME)).read_rows(_rows_of(value), settings)
        elif settings.per_subject and _is_a(value, "rdflib", "Graph"):
            yield from graphs_of(value.triples((None, None, None)), Origin(NAME), settings)
        elif isinstance(value, Mapping):
            yield value, Origin(NAME, None, str(number))
        else:
            yield attempt(_as_graph, value, number, settings)


def _rows_of(frame: Any) -> Iterator[tuple[Origin, list[Any]]]:
    """pandas turns a column of whole numbers into floats where it has a gap."""
    if any(frame.index.names):
        frame = frame.reset_index()
    elif frame.index.dtype.kind not in "iu" or (len(frame) and all(is_year(str(label)) for label in frame.index)):
        frame = frame.rename_axis("").reset_index()
    columns = [values for _, values in frame.items()]
    columns = [column.convert_dtypes() if column.hasnans and column.dtype.kind == "f" else column for column in columns]
    cells = [
        column.astype(str if column.dtype == "float32" else object).where(column.notna(), None) for column in columns
    ]
    yield Origin(NAME), list(map(str, frame.columns))
    for number, row in enumerate(zip(*cells, strict=True), 1):
        yield Origin(NAME, None, str(number)), list(map(as_cell, row))


def _as_graph(value: Any, number: int, settings: ReadSettings) -> Graph:
    """The graph that the same content gives in a file. A pair is a graph and its text, or its list of texts."""
    if isinstance(value, Graph):
        return value
    origin, limits = Origin(NAME, None, str(number)), settings.limits
    if isinstance(value, str):
        return _from_text(value, number, settings)
    if isinstance(value, Mapping):
        return _only(checked(read_values([(value, origin)], settings)), origin)
    if _is_pair(value):
        texts = Graph(["text"], text=value[1], origin=origin).references
        return _as_graph(value[0], number, settings).with_texts(texts)
    if isinstance(value, list | tuple):
        return build_triples(value, origin, limits, settings.omissions)
    if _is_a(value, "penman", "Graph") or _is_a(value, "penman", "Tree"):
        return _from_text(_to_penman(value, origin), number, settings)
    if _is_a(value, "rdflib", "Graph"):
        return from_rdflib(value, origin, settings)
    if _is_a(value, "networkx", "Graph"):
        return build_graph(_networkx_fields(value), origin, settings)
    if _is_a(value, "spacy.tokens", "Doc") or _is_a(value, "spacy.tokens", "Span"):
        limits.check(origin, len(value))
        if not all(token.dep_ for token in value):
            raise InputError("the Doc is not parsed; run a spaCy pipeline that has a parser", origin)
        return tree_of(value, None, value.text, origin)
    raise InputError(f"expected {_KINDS}, not {type(value).__name__}", origin)


def is_one_graph(value: Any) -> bool:
    """Most of these can be iterated over, so they might be mistaken for a list of graphs."""
    libraries = [("penman", "Graph"), ("rdflib", "Graph"), ("networkx", "Graph"), ("spacy.tokens", "Doc")]
    return isinstance(value, Graph | str | Mapping) or any(_is_a(value, *library) for library in libraries)


def _is_a(value: Any, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _is_pair(value: Any) -> bool:
    """Two triples are no pair: the first of them is three labels, not a graph."""
    if not isinstance(value, list | tuple) or len(value) != 2 or not isinstance(value[1], str | list | tuple):
        return False
    first = value[0]
    if isinstance(first, list | tuple):
        return all(isinstance(part, list | tuple | Mapping) for part in first) or isinstance(value[1], str)
    return not (isinstance(first, str) and first.count(" | ") == 2)


def _from_text(text: str, number: int, settings: ReadSettings) -> Graph:
    return _only(graphs_in_text(text, name := f"graph {number}", settings), Origin(f"<{name}>"))


def _only(graphs: list[Graph], origin: Origin) -> Graph:
    if len(graphs) != 1:
        raise InputError(f"expected one graph in the string, found {len(graphs)}", origin)
    return graphs[0]


def graphs_in_text(text: str, name: str, settings: ReadSettings) -> list[Graph]:
    lines = Lines(f"<{name}>", settings.limits, content=text)
    row = detect(lines, settings)
    return checked(row.records(lines, settings))


def checked(records: Iterable[Record]) -> list[Graph]:
    """Raises the first error."""
    graphs = []
    for record in records:
        if isinstance(record, InputError):
            raise record
        if record:
            graphs.append(record)
    return graphs


def _to_penman(value: Any, origin: Origin) -> str:
    import penman

    try:
        return penman.encode(value) if isinstance(value, penman.Graph) else penman.format(value)
    except penman.PenmanError as error:
        raise InputError(f"penman cannot write the graph ({error})", origin) from None


def _networkx_fields(graph: Any) -> dict[str, Any]:
    """Nodes and edges are labelled by their attribute `label`; a node that has none, by itself."""
    index = {node: number for number, node in enumerate(graph.nodes)}
    attributes = [values for _, values in graph.nodes(data=True)]
    shared = set.intersection(*map(set, attributes)) if attributes else set()
    return {
        **graph.graph,
        "nodes": [str(values.get("label", node)) for node, values in zip(index, attributes, strict=True)],
        "edges": [(index[a], index[b], str(values.get("label", "edge"))) for a, b, values in graph.edges(data=True)],
        "root": index.get(graph.graph.get("root"), graph.graph.get("root")),
        "factors": {name: [str(values[name]) for values in attributes] for name in shared - {"label"}} or None,
    }


def listed(graphs: Iterable[Any]) -> list[Any]:
    if _is_a(graphs, "pandas", "DataFrame"):
        return [graphs]
    if isinstance(graphs, os.PathLike) or is_one_graph(graphs):
        raise InputError("expected a list of graphs, so put a single one in brackets; read_graphs gets one from a file")
    return list(graphs)
