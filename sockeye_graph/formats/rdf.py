"""Turtle and N-Triples, through rdflib. A file is one graph."""

import logging
import re
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError, Origin, SetupError
from .limits import Limits
from .lines import Lines
from .row import ReadSettings, Record, attempt
from .triples import Triples, build_triples, format_of_triples

logging.getLogger("rdflib").addHandler(logging.NullHandler())

_IRI, _ANY_IRI = r"<(?:[^\s<>/][^\s<>]*)?[:#/][^\s<>]*>", r"<[^\s<>]*>"
_SUBJECT = rf"(?:{_IRI}|<>|_:[\w.-]+|\[\s*\]|\[)"
_START = re.compile(rf"@(prefix|base)\s.*<|(?i:prefix)\s+[\w-]*:\s*<|(?i:base)\s+<\w+:|{_SUBJECT}\s*({_IRI}|a\s+<)")
_LIKELY = re.compile(
    rf'(?:{_IRI}|<>|_:[\w.-]+)$|{_SUBJECT}\s*{_ANY_IRI}|(?:{_IRI}|{_ANY_IRI}\s*{_ANY_IRI})\s*[<"0-9].*[.;,]$'
)
_NORMALIZING = threading.Lock()


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    pieces, size = [], 0
    for piece in lines.pieces():
        pieces.append(piece)
        size += len(piece)
        if size > lines.limits.max_characters:
            raise lines.limits.too_long("the graph, which is the whole file,", Origin(lines.name))
    yield attempt(_graph, "".join(pieces), Origin(lines.name, 1), settings)


def _graph(text: str, origin: Origin, settings: ReadSettings) -> Triples:
    return from_rdflib(_parse(text, origin), origin, settings.limits, settings.language)


def _parse(text: str, origin: Origin) -> Any:
    try:
        import rdflib
    except ImportError:
        raise SetupError(
            "Turtle and N-Triples need rdflib, the extra `rdf`; install it with: pip install rdflib"
        ) from None
    path = Path(origin.file)
    base = path.absolute().as_uri() if path.is_file() else "file:///input"
    with _NORMALIZING, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of literals such as "yes"^^xsd:boolean, which stay as they are written
        normalizes, rdflib.NORMALIZE_LITERALS = rdflib.NORMALIZE_LITERALS, False
        try:
            return rdflib.Graph().parse(data=text, format="turtle", publicID=base)
        except Exception as error:  # its parser fails in many ways, and some of them know the line
            cause, line = getattr(error, "_why", None) or "it is cut short or damaged", getattr(error, "lines", 0) + 1
            raise InputError(f"not valid Turtle: {cause}", origin._replace(line=line)) from None
        finally:
            rdflib.NORMALIZE_LITERALS = normalizes


def from_rdflib(graph: Any, origin: Origin, limits: Limits, language: str | None = None) -> Triples:
    from .rdf_facts import facts_of  # which imports rdflib

    facts = facts_of(graph, language or "en")
    if len(graph) and not facts:
        raise InputError("the graph has no facts, only names and statements about its schema", origin)
    return build_triples(facts, origin, limits)


FORMAT = format_of_triples(
    name="rdf",
    read=_read,
    recognises=lambda line, strictly: _START.match(line) or not strictly and _LIKELY.match(line),
    flags=("language",),
)
