"""From a target sentence to tokens, and to the pointers that copying is trained on."""

from collections import defaultdict
from collections.abc import Sequence

from ..pipeline import Example
from ..subwords import Words
from ..transforms.placeholders import PLACEHOLDER

NO_POINTER = -1


def find_pointers(example: Example, words: Sequence[str]) -> list[int]:
    """Points each word at a node with that label. A repeated word takes such nodes in turn, then stays on the last."""
    candidates = defaultdict(list)
    for node in reversed(range(len(example.nodes))):
        if node not in example.markers:
            candidates[example.nodes[node]].append(node)
    found = (candidates.get(word, [NO_POINTER]) for word in words)
    return [nodes.pop() if len(nodes) > 1 else nodes[0] for nodes in found]


def mark_words(example: Example, copy: bool) -> tuple[list[tuple[str, bool]], list[int]]:
    """Returns each target word with whether it must stay one token, and each word's pointer."""
    words = (example.target or "").split()
    pointers = find_pointers(example, words) if copy else [NO_POINTER] * len(words)
    return [
        (word, pointer != NO_POINTER or bool(example.entities and "_" in word and PLACEHOLDER.search(word)))
        for word, pointer in zip(words, pointers, strict=True)
    ], pointers


def tokens_of(marked: tuple[str, bool], splitter: Words) -> list[str]:
    word, whole = marked
    return [splitter.whole(word)] if whole else splitter.split(word)
