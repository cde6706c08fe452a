"""Graphs as JSON objects, one to a line.

{"nodes": ["want", "boy"], "edges": [[0, 1, ":ARG0"]], "root": 0, "text": "the boy wants"}
{"triples": [["Tarnwick", "mayor", "Ola_Velmor"]], "text": ["one reference", "another"]}
{"tripleset": [["Tarnwick", "RIVER", "Elm Water"]], "annotations": [{"text": "as DART has it"}]}
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..errors import InputError, Origin
from ..graph import Graph
from .limits import Limits
from .row import Format, one_per_line
from .triples import build_triples

_EXPECTED = 'JSON object with "nodes" and "edges", or with "triples"'


@contextmanager
def json_errors(origin: Origin) -> Iterator[None]:
    """For the ways in which decoding fails other than bad syntax, whose place only the caller knows."""
    try:
        yield
    except RecursionError:
        raise InputError("the JSON is past the limit on nesting", origin) from None
    except (InputError, json.JSONDecodeError):
        raise
    except ValueError:
        raise InputError("not valid JSON: a number is too long", origin) from None


def _parse(line: str, origin: Origin, limits: Limits) -> Graph:
    if not line.lstrip().startswith("{"):
        raise InputError(f"each line must be one {_EXPECTED}", origin)
    try:
        with json_errors(origin):
            return build_graph(json.loads(line.strip()), origin, limits)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg} at column {error.colno}", origin) from None


def build_graph(value: Any, origin: Origin, limits: Limits) -> Graph:
    if not isinstance(value, Mapping):
        raise InputError(f"expected a {_EXPECTED}", origin)
    fields = {str(key).strip().lower(): item for key, item in value.items()}
    if isinstance(fields.get("id"), str | int):
        origin = origin._replace(id=str(fields["id"]))

    def list_of(key: str) -> Any:
        if not isinstance(fields.get(key), list | tuple):
            raise InputError(f'"{key}" must be a list' if key in fields else f'"{key}" is missing', origin)
        return fields[key]

    extras = {key: fields[key] for key in ("text", "category", "constraints", "avoid") if fields.get(key) is not None}
    for key in ("triples", "tripleset"):
        if key in fields and "nodes" not in fields:
            if "annotations" in fields and "text" not in extras:
                extras["text"] = [
                    note.get("text") if isinstance(note, dict) else note for note in list_of("annotations")
                ]
            return build_triples(list_of(key), origin, limits, **extras)
    nodes, edges = list_of("nodes"), list_of("edges")
    limits.check(origin, len(nodes), len(edges))
    return Graph(nodes, edges, fields.get("root"), factors=fields.get("factors"), origin=origin, **extras)


FORMAT = Format(
    "jsonl",
    Graph,
    one_per_line(_parse),
    recognises=lambda line, strictly: re.match(r'\{\s*"', line),
    openers="{",
    has_word_order=True,
)
