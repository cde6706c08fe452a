"""How large one graph may be. The limits keep a damaged file from exhausting time or memory."""

from dataclasses import dataclass
from functools import cached_property

from ..errors import InputError, Origin


@dataclass(frozen=True)
class Limits:
    """The most nodes, edges and levels of nesting that a graph may have as it is read."""

    max_nodes: int = 2000
    max_edges: int = 20000
    max_nesting: int = 200

    @cached_property
    def max_characters(self) -> int:
        """The longest line, and the longest text of one graph."""
        return max(1_000_000, 100 * (self.max_nodes + self.max_edges))

    def check(self, origin: Origin | None, nodes: int = 0, edges: int = 0) -> None:
        if error := self.excess(origin, nodes, edges):
            raise error

    def excess(self, origin: Origin | None, nodes: int, edges: int, nesting: int = 0) -> InputError | None:
        for count, limit, unit, flag in (
            (nesting, self.max_nesting, "levels of nesting", "--max-nesting"),
            (nodes, self.max_nodes, "nodes", "--max-nodes"),
            (edges, self.max_edges, "edges", "--max-edges"),
        ):
            if count > limit:
                return InputError(f"the graph is past the limit of {limit} {unit} ({flag} raises it)", origin)
        return None

    def too_long(self, what: str, origin: Origin) -> InputError:
        return InputError(
            f"{what} is longer than the limit of {self.max_characters} characters "
            "(it grows with --max-nodes and --max-edges)",
            origin,
        )
