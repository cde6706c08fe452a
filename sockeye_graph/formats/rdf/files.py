"""Turtle and N-Triples, through rdflib. A file is one graph, or one for each subject."""

import logging
import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import InputError, Origin
from ..base import ReadSettings, Record, attempt
from ..lines import Lines
from ..triples import Triples, build_triples, format_of_triples

logging.getLogger("rdflib").addHandler(logging.NullHandler())

_IRI, _ANY_IRI = r"<(?:[^\s<>/][^\s<>]*)?[:#/][^\s<>]*>", r"<[^\s<>]*>"
_SUBJECT = rf"(?:{_IRI}|<>|_:[\w.-]+|\[\s*\]|\[)"
_START = re.compile(rf"@(prefix|base)\s.*<|(?i:prefix)\s+[\w-]*:\s*<|(?i:base)\s+<\w+:|{_SUBJECT}\s*({_IRI}|a\s+<)")
_LIKELY = re.compile(
    rf'(?:{_IRI}|<>|_:[\w.-]+)$|{_SUBJECT}\s*{_ANY_IRI}|(?:{_IRI}|{_ANY_IRI}\s*{_ANY_IRI})\s*[<"0-9].*[.;,]$'
)
_NORMALIZING = threading.Lock()


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    pieces, size, origin = [], 0, Origin(lines.name, 1)
    for piece in lines.pieces():
        pieces.append(piece)
        size += len(piece)
        if size > lines.limits.max_characters and not settings.per_subject:
            raise _as_one_graph(lines.limits.too_long("the graph, which is the whole file,", Origin(lines.name)))
    text = "".join(pieces)
    del pieces
    try:
        triples = _parse(text, origin)
    except InputError as error:
        yield error
        return
    del text
    yield from (
        by_subject(triples, Origin(lines.name), settings)
        if settings.per_subject
        else [attempt(_graph, triples, origin, settings)]
    )


def _as_one_graph(error: InputError) -> InputError:
    return InputError(f"{error.cause}; --per-subject makes a graph of each subject", error.origin)


def _parse(text: str, origin: Origin) -> list[Any]:
    """Into a list, in which equal terms are one object. rdflib's own store takes several times the memory."""
    import rdflib

    triples: list[Any] = []
    terms: dict[Any, Any] = {}

    class Sink(rdflib.Graph):
        def add(self, triple: Any) -> Any:
            triples.append(tuple([terms.setdefault(term, term) for term in triple]))
            return self

    path = Path(origin.file)
    base = path.absolute().as_uri() if path.is_file() else "file:///input"
    with _NORMALIZING, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of literals such as "yes"^^xsd:boolean, which stay as they are written
        normalizes, rdflib.NORMALIZE_LITERALS = rdflib.NORMALIZE_LITERALS, False
        try:
            Sink().parse(data=text, format="turtle", publicID=base)
            return triples
        except Exception as error:  # its parser fails in many ways, and some of them know the line
            cause, line = getattr(error, "_why", None) or "it is cut short or damaged", getattr(error, "lines", 0) + 1
            raise InputError(f"not valid Turtle: {cause}", origin._replace(line=line)) from None
        finally:
            rdflib.NORMALIZE_LITERALS = normalizes


def from_rdflib(graph: Any, origin: Origin, settings: ReadSettings) -> Triples:
    return _graph(graph.triples((None, None, None)), origin, settings)


def _graph(triples: Iterable[Any], origin: Origin, settings: ReadSettings) -> Triples:
    from .statements import Statements  # which imports rdflib

    statements = Statements(triples, settings.language or "en")
    facts = statements.facts(statements.things())
    if statements.about and not facts:
        raise InputError("the graph has no facts, only names and statements about its schema", origin)
    if error := settings.limits.excess(origin, len({each for a, _, b in facts for each in (a, b)}), len(facts)):
        raise _as_one_graph(error)
    return build_triples(facts, origin, settings.limits)


def by_subject(triples: Iterable[Any], origin: Origin, settings: ReadSettings) -> Iterator[Record]:
    """In order of first mention, each with the blank nodes below it."""
    from .statements import Statements

    statements = Statements(triples, settings.language or "en")
    for subject, nodes in statements.descriptions():
        if facts := statements.facts(nodes):
            id = subject and str(subject)
            record = [("id", id), ("subject", statements.label(nodes[0]).words)]
            yield attempt(partial(build_triples, record=record), facts, origin._replace(id=id), settings.limits)


FORMAT = format_of_triples(
    name="rdf",
    read=_read,
    recognises=lambda line, strictly: _START.match(line) or not strictly and _LIKELY.match(line),
    flags=("language", "per_subject"),
)
