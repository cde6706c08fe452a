"""How large one graph may be. The limits keep a damaged file from exhausting time or memory."""

from dataclasses import dataclass

from ..errors import InputError, Origin


@dataclass(frozen=True)
class Limits:
    """The most nodes, edges and levels of nesting that a graph may have as it is read."""

    max_nodes: int = 2000
    max_edges: int = 20000
    max_nesting: int = 200

    @property
    def max_characters(self) -> int:
        """The longest line, and the longest text of one graph."""
        return max(1_000_000, 100 * (self.max_nodes + self.max_edges))

    def check(self, origin: Origin | None, nodes: int = 0, edges: int = 0, nesting: int = 0) -> None:
        if nodes > self.max_nodes:
            raise _exceeded(self.max_nodes, "nodes", "--max-nodes", origin)
        if edges > self.max_edges:
            raise _exceeded(self.max_edges, "edges", "--max-edges", origin)
        if nesting > self.max_nesting:
            raise _exceeded(self.max_nesting, "levels of nesting", "--max-nesting", origin)

    def too_long(self, what: str, origin: Origin) -> InputError:
        return InputError(
            f"{what} is longer than the limit of {self.max_characters} characters "
            "(it grows with --max-nodes and --max-edges)",
            origin,
        )


def _exceeded(limit: int, unit: str, flag: str, origin: Origin | None) -> InputError:
    return InputError(f"the graph is past the limit of {limit} {unit} ({flag} raises it)", origin)
