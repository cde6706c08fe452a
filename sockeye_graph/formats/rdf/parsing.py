"""Turtle, TriG, N-Triples, N-Quads, RDF/XML and JSON-LD to a list of triples, with no use of the network."""

import json
import logging
import re
import threading
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import rdflib
from rdflib.plugins.parsers.notation3 import RDFSink, SinkParser
from rdflib.plugins.parsers.trig import TrigSinkParser
from rdflib.store import Store

from ...errors import InputError, Origin
from ..labels import WrittenNumber

logging.getLogger("rdflib").addHandler(logging.NullHandler())

_NODE = r"(?:<[^\s<>]*>|_:\S+)"
_QUAD = re.compile(rf'^{_NODE} +{_NODE} +(?:{_NODE}|"(?:[^"\\\n]|\\.)*"\S*) +{_NODE} *\.', re.MULTILINE)
_XML = re.compile(r"\s*<(?:[?!]|(?:\w+:)?RDF\s)")
_SCHEMA = re.compile(r"https?://schema\.org(?:/|/docs/jsonldcontext\.json(?:ld)?)?")
_SCHEMA_CONTEXT = {"@vocab": "https://schema.org/", "type": "@type", "id": "@id"}
_NORMALIZING = threading.Lock()


class _OrderedStore(Store):
    """A list, in which equal terms are one object. rdflib's own stores take several times the memory."""

    context_aware = graph_aware = True

    def __init__(self) -> None:
        super().__init__()
        self.found: list[Any] = []
        self._terms: dict[Any, Any] = {}

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        self.found.append(tuple([self._terms.get(term) or self._first(term) for term in triple]))

    def _first(self, term: Any) -> Any:
        """Blank nodes are numbered, as some parsers name them at random."""
        return self._terms.setdefault(
            term, rdflib.BNode(f"b{len(self._terms)}") if type(term) is rdflib.BNode else term
        )

    def add_graph(self, graph: Any) -> None:
        """The names of graphs play no part."""

    remove_graph = add_graph


class _Turtle(SinkParser):
    def nodeOrLiteral(self, argstr: str, i: int, res: Any) -> int:
        """A bare number keeps its digits: 04012 is no 4012."""
        end = super().nodeOrLiteral(argstr, i, res)
        if end > 0 and not isinstance(res[-1], rdflib.term.Node | bool | tuple):
            res[-1] = rdflib.Literal(argstr[i:end].split()[-1])
        return end


class _Trig(_Turtle, TrigSinkParser):
    pass


def parse_text(text: str, origin: Origin) -> list[Any]:
    path = Path(origin.file)
    base = path.absolute().as_uri() if path.is_file() else "file:///input"
    if _XML.match(text):
        return _parse(lambda into: into.parse(data=text.lstrip(), format="xml", publicID=base), "RDF/XML", origin)
    if _QUAD.search(text, 0, 1_000_000):
        return _parse(lambda into: into.parse(data=text, format="nquads"), "N-Quads", origin)
    try:
        return _parse(lambda into: _Turtle(RDFSink(into), baseURI=base, turtle=True).loadBuf(text), "Turtle", origin)
    except InputError:
        if not re.search(r"^[^\"#\n]*\{", text, re.MULTILINE):
            raise
    return _parse(lambda into: _Trig(RDFSink(into), baseURI=base, turtle=True).loadBuf(text), "TriG", origin)


def parse_json_ld(value: Mapping[str, Any], origin: Origin) -> list[Any]:
    """With no context of its own, a document is taken to be in schema.org's words."""

    def parse(into: Any) -> None:
        document = _offline({"@context": _SCHEMA_CONTEXT, **value}, origin)
        into.parse(data=json.dumps(document, default=str), format="json-ld", publicID="file:///input")

    return _parse(parse, "JSON-LD", origin)


def _offline(value: Any, origin: Origin, is_context: bool = False) -> Any:
    """With schema.org's context written out, and numbers as their digits. Any other context is refused."""
    if isinstance(value, Mapping):
        if "@import" in value:
            raise InputError("the JSON-LD imports a context, which is never fetched; put it in the file", origin)
        return {
            key: item if key == "@version" else _offline(item, origin, key == "@context") for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_offline(item, origin, is_context) for item in value]
    if not (is_context and isinstance(value, str)):
        return str(value) if isinstance(value, WrittenNumber) else value
    if not _SCHEMA.fullmatch(value):
        raise InputError(f"the JSON-LD context {value!r:.80} is never fetched; put it in the file", origin)
    return _SCHEMA_CONTEXT


def _parse(parse: Callable[[Any], object], syntax: str, origin: Origin) -> list[Any]:
    with _NORMALIZING, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of literals such as "yes"^^xsd:boolean, which stay as they are written
        normalizes, rdflib.NORMALIZE_LITERALS = rdflib.NORMALIZE_LITERALS, False
        try:
            parse(rdflib.Graph(store := _OrderedStore()))
            return store.found
        except InputError:
            raise
        except RecursionError:
            raise InputError(f"the {syntax} is nested too deeply to be read", origin) from None
        except Exception as error:  # its parsers fail in many ways, and some of them know the line
            cause = getattr(error, "_why", None) or ("it is cut short or damaged" if "Turtle" in syntax else error)
            line = (
                error.getLineNumber()
                if hasattr(error, "getLineNumber")
                else getattr(error, "lines", 0) + (origin.line or 1)
            )
            raise InputError(f"not valid {syntax}: {cause!s:.200}", origin._replace(line=line)) from None
        finally:
            rdflib.NORMALIZE_LITERALS = normalizes
