"""The edges that let information flow both ways, stay in place, and follow word order."""

from collections.abc import Sequence

from ..graph import DEFAULT, LEFT, REVERSE, RIGHT, SELF, Edge


def reverse_edges(edges: Sequence[Edge]) -> list[Edge]:
    """
    >>> reverse_edges([(0, 1, "default"), (0, 2, ":mod")])
    [(1, 0, 'reverse'), (2, 0, ':mod reverse')]
    """
    return [(b, a, REVERSE if label == DEFAULT else f"{label} {REVERSE}") for a, b, label in edges]


def self_edges(num_nodes: int) -> list[Edge]:
    return [(node, node, SELF) for node in range(num_nodes)]


def sequential_edges(num_words: int) -> list[Edge]:
    """A `right` edge from each word to the next, and a `left` edge back (Beck et al. 2018, section 5)."""
    return [edge for word in range(1, num_words) for edge in ((word - 1, word, RIGHT), (word, word - 1, LEFT))]
