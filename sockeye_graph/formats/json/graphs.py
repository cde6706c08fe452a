"""A graph as a JSON object, in our layout and in those of DART, GEM and the Hugging Face hub.

{"nodes": ["want", "boy"], "edges": [[0, 1, ":ARG0"]], "root": 0, "text": "the boy wants"}
{"triples": [["Tarnwick", "mayor", "Ola_Velmor"]], "text": ["one reference", "another"]}
{"tripleset": [["Tarnwick", "RIVER", "Elm Water"]], "annotations": [{"text": "as DART has it"}]}
{"input": ["Tarnwick | mayor | Ola_Velmor"], "target": "as GEM has it", "references": []}
"""

from collections.abc import Mapping
from typing import Any

from ...errors import InputError, Origin
from ...graph import Graph
from ..base import ReadSettings
from ..tables.records import record_graph
from ..triples import build_triples

EXPECTED = 'JSON object with "nodes" and "edges", with "triples", or of a record'
_TRIPLES = ("triples", "tripleset", "modifiedtripleset", "input")
_TEXTS = ("text", "references", "target", "annotations", "lexicalisations", "sent", "sentence")
GRAPH_KEYS = ("nodes", *_TRIPLES)


def by_key(value: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): item for key, item in value.items()}


def is_graph(value: Any) -> bool:
    fields = by_key(value) if isinstance(value, Mapping) else {}
    return any(key in fields and (key != "input" or isinstance(fields[key], list | tuple)) for key in GRAPH_KEYS)


def build_graph(value: Any, origin: Origin, settings: ReadSettings) -> Graph:
    """An object with none of a graph's keys is a record."""
    limits, sentence_key = settings.limits, settings.sentence_key
    if not isinstance(value, Mapping):
        raise InputError(f"expected a {EXPECTED}", origin)
    fields = by_key(value)
    if isinstance(id := fields.get("id", fields.get("gem_id")), str | int):
        origin = origin._replace(id=str(id))
    if not is_graph(fields) and "edges" not in fields:
        return record_graph(list(value.items()), origin, settings)

    def list_of(key: str) -> Any:
        if not isinstance(fields.get(key), list | tuple):
            raise InputError(f'"{key}" must be a list' if key in fields else f'"{key}" is missing', origin)
        return fields[key]

    extras = {key: fields[key] for key in ("category", "constraints", "avoid") if fields.get(key) is not None}
    text = _text(fields, [sentence_key.lower()] if sentence_key else _TEXTS)
    extras |= {"keys": list(fields)} if text is None else {"text": text}
    key = next((key for key in _TRIPLES if key in fields), None)
    if key and "nodes" not in fields:
        return build_triples(list_of(key), origin, limits, **extras)
    nodes, edges = list_of("nodes"), list_of("edges")
    limits.check(origin, len(nodes), len(edges))
    return Graph(nodes, edges, fields.get("root"), factors=fields.get("factors"), origin=origin, **extras)


def _text(fields: Mapping[str, Any], keys: Any) -> Any:
    """A string or a list of them. An annotation is an object, and the hub turns a list of those into one of lists."""
    key = next((key for key in keys if fields.get(key) not in (None, [])), None)
    found = fields[key] if key else None
    if isinstance(found, Mapping) and "text" in found:
        return found["text"]
    if isinstance(found, list):
        found = [note.get("text") or note.get("lex") or "" if isinstance(note, Mapping) else note for note in found]
        if key == "references" and isinstance(target := fields.get("target"), str) and target not in found:
            return [target, *found]
    return found
