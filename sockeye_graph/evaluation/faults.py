"""What scores hide: facts that are dropped."""

from collections.abc import Callable
from typing import NamedTuple

from ..graphs.graph import Graph


class Coverage(NamedTuple):
    """Of a graph's entities and facts that can be looked for, how many one text has."""

    named: int = 0
    entities: int = 0
    stated: int = 0
    facts: int = 0


Cover = Callable[[Graph | None, str], Coverage]
