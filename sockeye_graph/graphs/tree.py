"""The graph that CoNLL files and parsers give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from .graph import Edge, Graph


@dataclass(frozen=True)
class Tree(Graph):
    """A dependency tree, or several: the words in order, and an edge from each head to its dependent."""

    # (word, relation) for each word that has no head.
    root_relations: Sequence[tuple[int, str]] = field(default=(), hash=False)

    def roots(self, edges: Sequence[Edge]) -> list[int]:
        return [word for word, _ in self.root_relations] or super().roots(edges)

    def arcs(self) -> Sequence[Edge]:
        """One for each word, in the words' order, the root's included (Beck et al. 2018, Figure 4)."""
        from_nowhere = [(-1, word, relation) for word, relation in self.root_relations]
        return sorted([*self.edges, *from_nowhere], key=lambda arc: arc[1])

    def reordered(self, place: Sequence[int]) -> Tree:
        roots = [(place[word], relation) for word, relation in self.root_relations]
        return super().reordered(place).changed(root_relations=roots)
