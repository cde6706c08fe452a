"""GraphML, through networkx. Edges and the attributes of nodes are facts."""

import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError, Origin
from ..graphs.triples import Triples
from .base import Format, ReadSettings, Record, attempt
from .labels import Label, text_of
from .lines import Lines
from .triples import build_triples
from .unread import UnreadError

_GRAPH = re.compile(r"<(?:\w+:)?graph[\s>]")
_UNDIRECTED = re.compile(r"""\sedgedefault\s*=\s*["']undirected["']|(?<=<graph)(?=[\s>])(?![^>]*edgedefault)""")
_NODE_NAMES, _EDGE_NAMES = ("name", "label", "title"), ("label", "labelE", "relation", "type", "name")
_DRAWING = ("x", "y", "z", "r", "g", "b", "shape_type", "id")  # what Gephi, yEd and networkx add


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    origin = Origin(lines.name)
    try:
        import networkx
    except ImportError:
        raise InputError("the file is GraphML, which needs networkx: pip install networkx", origin) from None
    text = lines.document("the graph, which is the whole file,")
    if len(_GRAPH.findall(text)) > 1:
        raise UnreadError("several or nested graphs", "save each graph, flat, in a file of its own", origin)
    try:  # networkx would give an undirected edge's ends in any order
        graph = networkx.parse_graphml(
            _UNDIRECTED.sub(r' edgedefault="directed"', text.lstrip()), force_multigraph=True
        )
    except Exception as error:  # its parser fails in many ways
        raise InputError(f"not valid GraphML ({error})", origin) from None
    yield attempt(lambda: build_triples(list(_triples(graph, settings)), origin, settings.limits, settings.omissions))


def _triples(graph: Any, settings: ReadSettings) -> Iterator[tuple[Label, str, Any]]:
    for kind, elements in (("node", graph.nodes), ("edge", graph.edges)):
        for values in elements.values():
            values.update({**graph.graph.get(f"{kind}_default", {}), **values})
    things = {
        node: Label(_take(values, _NODE_NAMES) or str(node), identity=str(node)) for node, values in graph.nodes.items()
    }
    for node, values in graph.nodes.items():
        yield from ((things[node], key, value) for key, value in values.items() if key not in _DRAWING)
    for start, end, values in graph.edges(data=True):
        yield things[start], _take(values, _EDGE_NAMES) or "linked to", things[end]
        for key in values.keys() - set(_DRAWING):
            settings.omissions.add(("attribute of an edge", "attributes of edges"), key)


def _take(values: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((text_of(values.pop(key)) for key in keys if key in values), "")


FORMAT = Format("graphml", Triples, _read, xml_root="graphml")
