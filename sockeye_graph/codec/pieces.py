"""What the pretrained tokenisers share."""

from collections.abc import Sequence

# These spellings are part of the model format.
_SHORT = {"ARG0": "subject", "ARG1": "object", "ARG2": "second", "ARG3": "third", "ARG4": "fourth"}
_SHORT |= {"<H>": "|", "<R>": ":", "<T>": "="}


def in_few_pieces(marker: str) -> str:
    """Respells a role or a tag, where `:ARG0` would have five pieces. The space in front tells it from a word.

    >>> [in_few_pieces(marker) for marker in (":ARG1-of", ":op2", "<T>", ")")]
    [' : object of', ' : 2', ' =', ' )']
    """
    parts = marker[1:].removeprefix("op" if marker[3:].isdigit() else "").split("-")
    words = [":", *(_SHORT.get(part, part) for part in parts)] if marker[0] == ":" else [_SHORT.get(marker, marker)]
    return " " + " ".join(words)


def as_text(words: Sequence[tuple[str, list[int]]]) -> list[tuple[str, list[int]]]:
    """Decodes the bytes that each word's pieces gave, and drops those that make no character."""
    return [(word.encode(errors="surrogateescape").decode(errors="ignore"), indices) for word, indices in words]
