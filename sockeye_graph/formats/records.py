"""What every reader yields."""

from collections.abc import Callable, Iterator

from ..errors import InputError, Origin
from ..graph import Graph
from .lines import Lines

# A graph, an error in a bad graph's place, or None for an empty line of a one-graph-a-line file.
# Errors are yielded, not raised, so that reading can go on after one.
Record = Graph | InputError | None


def attempt(parse: Callable[..., Graph], *arguments: object) -> Record:
    try:
        return parse(*arguments)
    except InputError as error:
        return error


def one_per_line(lines: Lines, parse: Callable[..., Graph]) -> Iterator[Record]:
    """Applies `parse(line, origin, limits)` to each line that is not empty."""
    for number, line in lines:
        yield attempt(parse, line, Origin(lines.name, number), lines.limits) if line.strip() else None
