"""A graph as a JSON object, in our layout and in those of DART, GEM, JointGT and the Hugging Face hub.

{"nodes": ["want", "boy"], "edges": [[0, 1, ":ARG0"]], "root": 0, "text": "the boy wants"}
{"triples": [["Tarnwick", "mayor", "Ola_Velmor"]], "text": ["one reference", "another"]}
{"tripleset": [["Tarnwick", "RIVER", "Elm Water"]], "annotations": [{"text": "as DART has it"}]}
{"input": ["Tarnwick | mayor | Ola_Velmor"], "target": "as GEM has it", "references": []}
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from ...errors import InputError, Origin
from ...graphs.graph import Graph
from .. import unread
from ..amr.fields import amr_key, amr_of
from ..base import SAMPLE_ROWS, ReadSettings, Record, attempt
from ..labels import NAMING
from ..rdf.files import from_json_ld, is_json_ld
from ..triples import build_triples

EXPECTED = 'JSON object with "nodes" and "edges", with "triples", or of a record'
_TRIPLES = ("triples", "tripleset", "modifiedtripleset", "input")
_TEXTS = ("text", "references", "target", "annotations", "lexicalisations", "sent", "sentence")
GRAPH_KEYS = ("nodes", "kbs", *_TRIPLES)


def by_key(value: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): item for key, item in value.items()}


def is_graph(value: Any) -> bool:
    """A record may count its `nodes`, or have an `input`, if it also has a name."""
    fields = by_key(value) if isinstance(value, Mapping) else {}
    is_named = not fields.keys().isdisjoint(NAMING)
    keys = [key for key in (*GRAPH_KEYS, "edges") if key in fields]
    return any(isinstance(fields[key], list | tuple) or (key != "input" and not is_named) for key in keys)


def _is_record(value: Any) -> bool:
    return isinstance(value, Mapping) and not is_graph(value) and not is_json_ld(value)


def read_values(values: Iterable[tuple[Any, Origin] | Record], settings: ReadSettings) -> Iterator[Record]:
    """An object with none of a graph's keys is a record. The first records decide how all are read."""
    rest, read_record = iter(values), None
    for item in _with_returned(rest, ahead := deque[Any]()):
        if not isinstance(item, tuple):
            yield item
            continue
        value, origin = item
        if isinstance(value, Mapping) and (("links" in value and "edges" not in value) or not is_graph(value)):
            unread.refuse_json(value, origin)
        if is_json_ld(value):
            yield from from_json_ld(value, origin, settings)
        elif not _is_record(value):
            yield attempt(build_graph, value, origin, settings)
        else:
            if read_record is None:
                ahead.extend(islice(rest, SAMPLE_ROWS))
                first = [
                    pending[0] for pending in (item, *ahead) if isinstance(pending, tuple) and _is_record(pending[0])
                ]
                read_record = _record_reader(first, origin, settings)
            record = attempt(read_record, value, origin)
            yield record.of(list(value.items())) if isinstance(record, InputError) else record


def _with_returned(items: Iterator[Any], ahead: deque[Any]) -> Iterator[Any]:
    """Items that were taken out of turn, and put in `ahead`, come next."""
    for item in items:
        yield item
        while ahead:
            yield ahead.popleft()


def _record_reader(first: list[Any], origin: Origin, settings: ReadSettings) -> Callable[[Any, Origin], Any]:
    if key := amr_key(first, settings, origin):
        return lambda record, place: amr_of(record, key, place, settings)
    return settings.table_reader(origin).record_reader(first, origin, settings)


def _from_jointgt(entities: Any, origin: Origin) -> list[tuple[Any, Any, Any]]:
    """Each entity is its name, its mention in the text, and a list of its predicates with their objects."""
    try:
        return [(name, predicate, value) for name, _, facts in entities.values() for predicate, value in facts]
    except (AttributeError, TypeError, ValueError):
        raise InputError('"kbs" must map keys to [name, mention, [[predicate, object], ...]]', origin) from None


def build_graph(value: Any, origin: Origin, settings: ReadSettings) -> Graph:
    limits, sentence_key = settings.limits, settings.sentence_key
    if not isinstance(value, Mapping):
        raise InputError(f"expected a {EXPECTED}", origin)
    fields = by_key(value)
    if isinstance(id := fields.get("id", fields.get("gem_id")), str | int):
        origin = origin._replace(id=str(id))

    def list_of(key: str) -> Any:
        if not isinstance(fields.get(key), list | tuple):
            raise InputError(f'"{key}" must be a list' if key in fields else f'"{key}" is missing', origin)
        return fields[key]

    extras = {key: fields[key] for key in ("category", "constraints", "avoid") if fields.get(key) is not None}
    text = _text(fields, [sentence_key.lower()] if sentence_key else _TEXTS)
    extras |= {"keys": list(fields)} if text is None else {"text": text}
    if "kbs" in fields and "nodes" not in fields:
        return build_triples(_from_jointgt(fields["kbs"], origin), origin, limits, settings.omissions, **extras)
    key = next((key for key in _TRIPLES if key in fields), None)
    if key and "nodes" not in fields:
        return build_triples(list_of(key), origin, limits, settings.omissions, **extras)
    nodes, edges = list_of("nodes"), list_of("edges")
    limits.check(origin, len(nodes), len(edges))
    return Graph(nodes, edges, fields.get("root"), factors=fields.get("factors"), origin=origin, **extras)


def _text(fields: Mapping[str, Any], keys: Any) -> Any:
    """A string or a list of them. An annotation is an object, and the hub turns a list of those into one of lists."""
    key = next((key for key in keys if fields.get(key) not in (None, [])), None)
    given = fields[key] if key else None
    if isinstance(given, Mapping) and "text" in given:
        return given["text"]
    if isinstance(given, list):
        given = [note.get("text") or note.get("lex") or "" if isinstance(note, Mapping) else note for note in given]
        if key == "references" and isinstance(target := fields.get("target"), str) and target not in given:
            return [target, *given]
    return given
