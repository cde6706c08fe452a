"""Turtle and N-Triples, through rdflib. A file is one graph."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError, Origin, SetupError
from .limits import Limits
from .lines import Lines
from .row import ReadSettings, Record, attempt
from .triples import Triples, build_triples, format_of_triples, local_name

logging.getLogger("rdflib").addHandler(logging.NullHandler())

_START = re.compile(
    r"@(prefix|base)\s.*<|(?i:prefix)\s+[\w-]*:\s*<|(?i:base)\s+<\w+:|(<\w+:[^\s<>]*>|_:\w+)\s+(<\w+:|a\s)"
)


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    pieces, size = [], 0
    for piece in lines.pieces():
        pieces.append(piece)
        size += len(piece)
        if size > lines.limits.max_characters:
            raise lines.limits.too_long("the graph, which is the whole file,", Origin(lines.name))
    yield attempt(_parse, "".join(pieces), Origin(lines.name, 1), settings)


def _parse(text: str, origin: Origin, settings: ReadSettings) -> Triples:
    try:
        import rdflib
    except ImportError:
        raise SetupError(
            "Turtle and N-Triples need rdflib, the extra `rdf`; install it with: pip install rdflib"
        ) from None
    try:
        graph = rdflib.Graph().parse(data=text, format="turtle")
    except Exception as error:  # its parser fails in many ways, and some of them know the line
        cause = getattr(error, "_why", None) or "it is cut short or damaged"
        raise InputError(f"not valid Turtle: {cause}", origin._replace(line=getattr(error, "lines", 0) + 1)) from None
    return from_rdflib(graph, origin, settings.limits, settings.language)


def from_rdflib(graph: Any, origin: Origin, limits: Limits, language: str | None = None) -> Triples:
    """A resource is called by its rdfs:label, or else by the end of its IRI. The triples are sorted."""
    from rdflib import RDFS, BNode, Literal

    limits.check(origin, edges=len(graph))
    names: dict[Any, str] = {}
    preferred = (language or "en").lower()
    labels = [pair for pair in graph.subject_objects(RDFS.label) if isinstance(pair[1], Literal)]
    for resource, label in sorted(
        labels, key=lambda pair: ((pair[1].language or preferred) != preferred, str(pair[1]))
    ):
        names.setdefault(resource, str(label))
    facts = [triple for triple in graph.triples((None, None, None)) if triple[1] != RDFS.label]
    blanks: dict[Any, int] = {}

    def name(term: Any) -> str:
        if isinstance(term, Literal) or term in names:
            return f'"{names.get(term, term)}"'
        return "" if isinstance(term, BNode) else local_name(str(term))

    def numbered(term: Any) -> str:
        return name(term) or f"something ({blanks.setdefault(term, len(blanks) + 1)})"

    ordered = sorted(facts, key=lambda triple: tuple(map(name, triple)))
    return build_triples([tuple(map(numbered, triple)) for triple in ordered], origin, limits)


FORMAT = format_of_triples(
    name="rdf", read=_read, recognises=lambda line, strictly: _START.match(line), flags=("language",)
)
