"""RDF, through rdflib. A file is one graph, or one for each subject."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from ...errors import InputError, Origin
from ...graphs.triples import Triples
from ..base import Format, ReadSettings, Record, attempt
from ..lines import Lines
from ..triples import build_triples

_IRI, _ANY_IRI = r"<(?:[^\s<>/][^\s<>]*)?[:#/][^\s<>]*>", r"<[^\s<>]*>"
_SUBJECT = rf"(?:{_IRI}|<>|_:[\w.-]+|\[\s*\]|\[)"
_START = re.compile(rf"@(prefix|base)\s.*<|(?i:prefix)\s+[\w-]*:\s*<|(?i:base)\s+<\w+:|{_SUBJECT}\s*({_IRI}|a\s+<)")
_LIKELY = re.compile(
    rf'(?:{_IRI}|<>|_:[\w.-]+)$|{_SUBJECT}\s*{_ANY_IRI}|(?:{_IRI}|{_ANY_IRI}\s*{_ANY_IRI})\s*[<"0-9].*[.;,]$'
)
_TRIG = re.compile(rf"(?:(?i:graph)\s+)?{_IRI}\s*\{{")


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    from .parsing import parse_text  # which imports rdflib

    origin = Origin(lines.name, 1)
    try:
        text = lines.document(None if settings.per_subject else "the graph, which is the whole file,")
    except InputError as error:
        raise _as_one_graph(error) if "limit" in error.cause else error from None
    try:
        triples = parse_text(text, origin)
    except InputError as error:
        yield error
        return
    del text
    yield from graphs_of(triples, Origin(lines.name) if settings.per_subject else origin, settings)


def _as_one_graph(error: InputError) -> InputError:
    return InputError(f"{error.cause}; --per-subject makes a graph of each subject", error.origin)


def is_json_ld(value: Any) -> bool:
    return isinstance(value, Mapping) and not value.keys().isdisjoint(("@context", "@graph", "@id", "@type"))


def from_json_ld(value: Mapping[str, Any], origin: Origin, settings: ReadSettings) -> Iterator[Record]:
    from .parsing import parse_json_ld

    try:
        triples = parse_json_ld(value, origin)
    except InputError as error:
        return iter([error])
    return graphs_of(triples, origin, settings)


def graphs_of(triples: Iterable[Any], origin: Origin, settings: ReadSettings) -> Iterator[Record]:
    if settings.per_subject:
        yield from _by_subject(triples, origin, settings)
    else:
        yield attempt(_graph, triples, origin, settings)


def from_rdflib(graph: Any, origin: Origin, settings: ReadSettings) -> Triples:
    return _graph(graph.triples((None, None, None)), origin, settings)


def _graph(triples: Iterable[Any], origin: Origin, settings: ReadSettings) -> Triples:
    from .statements import Statements

    statements = Statements(triples, settings.language or "en", settings.omissions)
    facts = statements.facts(statements.things())
    if statements.about and not facts:
        raise InputError("the graph has no facts, only names and statements about its schema", origin)
    if error := settings.limits.excess(origin, len({end for a, _, b in facts for end in (a, b)}), len(facts)):
        raise _as_one_graph(error)
    return build_triples(facts, origin, settings.limits, settings.omissions)


def _by_subject(triples: Iterable[Any], origin: Origin, settings: ReadSettings) -> Iterator[Record]:
    """Groups triples by subject in order of first mention, each with the blank nodes below it."""
    from .statements import Statements

    statements = Statements(triples, settings.language or "en", settings.omissions)
    for subject, nodes in statements.descriptions():
        if facts := statements.facts(nodes):
            id = subject and str(subject)
            build = partial(build_triples, record=[("id", id), ("subject", statements.label(nodes[0]).words)])
            yield attempt(build, facts, origin._replace(id=id), settings.limits, settings.omissions)


FORMAT = Format(
    "rdf",
    Triples,
    _read,
    recognises=lambda line, strictly: _START.match(line) or _TRIG.match(line) or (not strictly and _LIKELY.match(line)),
    xml_root="RDF",
    flags=("language", "per_subject"),
)
