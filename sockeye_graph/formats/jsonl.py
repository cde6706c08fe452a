"""JSON lines: {"nodes": ["want", "boy"], "edges": [[0, 1, ":ARG0"]], "root": 0, "text": "the boy wants"}."""

import json
from collections.abc import Iterator

from ..errors import InputError, Origin
from ..graph import Graph
from .limits import Limits
from .lines import Lines
from .records import Record, one_per_line


def read(lines: Lines) -> Iterator[Record]:
    return one_per_line(lines, _parse)


def _parse(line: str, origin: Origin, limits: Limits) -> Graph:
    if not line.lstrip().startswith("{"):
        raise InputError('each line must be one JSON object with "nodes" and "edges", in no enclosing list', origin)
    try:
        fields = json.loads(line.strip())
    except RecursionError:
        raise InputError("the JSON is past the limit on nesting", origin) from None
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg} at column {error.colno}", origin) from None
    except ValueError:
        raise InputError("not valid JSON: a number is too long", origin) from None
    if isinstance(fields.get("id"), str | int):
        origin = origin._replace(id=str(fields["id"]))
    for key in ("nodes", "edges"):
        if not isinstance(fields.get(key), list):
            raise InputError(f'"{key}" must be a list' if key in fields else f'"{key}" is missing', origin)
    limits.check(origin, len(fields["nodes"]), len(fields["edges"]))
    return Graph(fields["nodes"], fields["edges"], fields.get("root"), fields.get("text"), origin=origin)
