"""Knowledge-graph triples, whichever file they come from: their graph, and their labels as words."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import unquote

from ..errors import InputError, Origin
from ..graph import Graph
from ..transforms.levi import to_levi
from ..transforms.linearize import Step
from .limits import Limits
from .row import Format

logger = logging.getLogger(__name__)

_LITERAL = re.compile(r'"(.*)"(?:\^\^\S+|@[A-Za-z][\w-]*)?', re.DOTALL)
_QUOTED_AMOUNT = re.compile(r'"([^"]*)"\s*(\([^()]*\))')  # "52.0"(minutes)
_IRI = re.compile(r"<(\w+:[^\s<>]*)>")
_ADDRESS = re.compile(r"\w+://\S+|\S+@\S+\.\w+")
_AMOUNT = re.compile(r"([-+]?[0-9][0-9.,eE+-]*) ?\((\w+)\)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


class Triples(Graph):
    """A node for each entity, however often it occurs, and an edge for each triple. The labels are words."""


def build_triples(triples: Sequence[Any], origin: Origin | None, limits: Limits, **fields: Any) -> Triples:
    """From (subject, predicate, object) as they are written. `fields` go to the graph."""
    limits.check(origin, edges=len(triples))
    if not triples:
        raise InputError("the graph has no triples", origin)
    nodes: dict[str, int] = {}
    edges = []
    for triple in triples:
        subject, predicate, object_ = _parts(triple, origin)
        start = nodes.setdefault(subject, len(nodes))
        edges.append((start, nodes.setdefault(object_, len(nodes)), predicate))
    limits.check(origin, len(nodes))
    _warn_of_twins(list(nodes), origin)
    return Triples(list(nodes), list(dict.fromkeys(edges)), origin=origin, **fields)


def _warn_of_twins(entities: list[str], origin: Origin | None) -> None:
    """Apple and apple may be two things, or one that was typed in two ways."""
    firsts: dict[str, str] = {}
    for entity in entities:
        first = firsts.setdefault(unicodedata.normalize("NFKC", entity).casefold().rstrip("."), entity)
        if first != entity:
            logger.warning("%s", InputError(f"{first!r:.40} and {entity!r:.40} are read as two entities", origin))
            return


def _parts(triple: Any, origin: Origin | None) -> tuple[str, str, str]:
    if isinstance(triple, str):
        spaced = triple.split(" | ")
        triple = spaced if len(spaced) == 3 else triple.split("|")
    if isinstance(triple, list | tuple) and len(triple) == 3 and all(map(_is_label, triple)):
        parts = entity_words(str(triple[0])), predicate_words(str(triple[1])), entity_words(str(triple[2]))
        if all(parts):
            return parts
    raise InputError(f"a triple must have three parts (subject, predicate, object), not {triple!r:.80}", origin)


def _is_label(part: Any) -> bool:
    return isinstance(part, str | int | float) and not isinstance(part, bool)


def local_name(iri: str) -> str:
    """
    >>> local_name("http://example.org/resource/S%C3%A3o_Paulo"), local_name("http://dbpedia.org/resource/AC/DC")
    ('São_Paulo', 'AC/DC')
    """
    _, is_resource, name = iri.partition("/resource/")
    return unquote(name if is_resource else re.split("[/#:]", iri.rstrip("/#"))[-1])


def entity_words(label: str) -> str:
    """An entity as a person would write it. Its letters stay as they are, since McDonald is no camelCase.

    >>> [entity_words(label) for label in ("HOK_(firm)", '"12.5"^^xsd:double', '"Elm"@en', "8.3 (squareMetres)")]
    ['HOK (firm)', '12.5', 'Elm', '8.3 (square metres)']
    """
    label = label.strip()
    if match := _QUOTED_AMOUNT.fullmatch(label):
        label = " ".join(match.groups())
    elif match := _LITERAL.fullmatch(label):
        label = match[1]
    elif match := _IRI.fullmatch(label):
        label = local_name(match[1])
    if match := _AMOUNT.fullmatch(label):
        return f"{match[1]} ({_split_humps(match[2])})"
    words = label if _ADDRESS.fullmatch(label) else label.replace("_", " ")
    return " ".join(words.split() or label.split())


def predicate_words(label: str) -> str:
    """
    >>> [predicate_words(label) for label in ("cityServed", "LOCATION", "ISBN_number", "1st_runway_SurfaceType")]
    ['city served', 'location', 'ISBN number', '1st runway surface type']
    """
    words = entity_words(label)
    return words.lower() if words.isupper() else _split_humps(words)


def _split_humps(text: str) -> str:
    words = _HUMP.sub(" ", text).replace("_", " ").split()
    return " ".join(word if word.isupper() and len(word) > 1 else word.lower() for word in words)


def _walk(graph: Graph, scoped: bool) -> list[Step]:
    """<H> head <R> predicate <T> tail for each triple, as in Ribeiro et al. 2021. The tags are its scopes."""
    steps = []
    for edge, (head, tail, predicate) in enumerate(graph.edges):
        parts = Step(graph.nodes[head], node=head), Step(predicate, edge=edge), Step(graph.nodes[tail], node=tail)
        for tag, part in zip(("<H>", "<R>", "<T>"), parts, strict=True):
            steps += [Step(tag), part] if scoped else [part]
    return steps


def _to_levi(graph: Graph) -> Graph:
    """Nodes come in the order of reading, each predicate between its entities, for encoders that heed order."""
    levi = to_levi(graph)
    triples = [(head, len(graph.nodes) + edge, tail) for edge, (head, tail, _) in enumerate(graph.edges)]
    order = dict.fromkeys([*(node for triple in triples for node in triple), *range(len(levi.nodes))])
    place = {node: index for index, node in enumerate(order)}
    return levi.reordered([place[node] for node in range(len(levi.nodes))])


format_of_triples = partial(Format, graph_class=Triples, preset="triples", has_facts=True, to_levi=_to_levi, walk=_walk)
