"""The pointers that copying is trained on."""

from collections import defaultdict
from collections.abc import Container, Sequence

NO_POINTER = -1


def find_pointers(nodes: Sequence[str], excluded: Container[int], words: Sequence[str]) -> list[int]:
    """Points each word at a node with that label. A repeated word takes such nodes in turn, then stays on the last."""
    candidates = defaultdict(list)
    for node in reversed(range(len(nodes))):
        if node not in excluded:
            candidates[nodes[node]].append(node)
    pointers = []
    for word in words:
        left = candidates.get(word, [NO_POINTER])
        pointers.append(left.pop() if len(left) > 1 else left[0])
    return pointers


def follow_labels(
    pieces: Sequence[str], owners: Sequence[int], tokens: Sequence[str], pointers: list[int]
) -> list[int]:
    """Keeps a run of tokens that spells a label within that label, where its pieces occur in others too.

    >>> follow_labels(["▁a", "b", "▁c", "b"], [0, 0, 1, 1], ["▁c", "b"], [2, 1])
    [2, 3]
    """
    followed = list(pointers)
    for step in range(1, len(tokens)):
        last = followed[step - 1]
        if 0 <= last < len(pieces) - 1 and owners[last + 1] == owners[last] and pieces[last + 1] == tokens[step]:
            followed[step] = last + 1
    return followed
