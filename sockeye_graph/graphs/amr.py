"""The graph that AMR and UMR are read into."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from .graph import Edge, Graph, Source


@dataclass(frozen=True)
class Amr(Graph):
    """An AMR as written: a node for each variable and each constant, in the order of the file."""

    constants: Collection[int] = field(default=(), compare=False)
    # Node -> indices of the tokens of `text` that it is aligned to.
    alignments: Mapping[int, Sequence[int]] | None = field(default=None, compare=False)
    variables: Sequence[str] = field(default=(), compare=False, repr=False)  # a constant has that of its parent

    def sources(self) -> Sequence[Source]:
        return self.variables or super().sources()

    def without(self, dropped: Collection[int], edges: Sequence[Edge]) -> Amr:
        """Removes nodes, and keeps those of `edges` that join the rest."""
        kept = [node for node in range(len(self.nodes)) if node not in dropped]
        new = {node: index for index, node in enumerate(kept)}
        return self.changed(
            nodes=[self.nodes[node] for node in kept],
            edges=[(new[a], new[b], label) for a, b, label in edges if a in new and b in new],
            variables=[self.variables[node] for node in kept] if self.variables else (),
            constants={new[node] for node in self.constants if node in new},
            alignments={new[node]: tokens for node, tokens in (self.alignments or {}).items() if node in new},
        )

    def with_texts(self, texts: Sequence[str]) -> Amr:
        """Alignments point into the AMR's own sentence, and so go with it."""
        graph = super().with_texts(texts)
        is_own = (graph.text or "").lower().split() == (self.text or "").lower().split()
        return graph if is_own else graph.changed(alignments=None)
