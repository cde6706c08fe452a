"""T5's own pieces, and what to do about the letters that they lack.

A word of the graph with such a letter gets a stand-in: the model reads and writes "Sao", and the output has "São".
So it works for names and letters that training never saw. Anywhere else, the letter is a token of its own, which
the vocabulary gains from the training data.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from anyascii import anyascii

from .tokenizers import GAP, WORD_START, Bpe, Word

WORD = re.compile(r"\w+")
# These spellings are part of the model format.
_SHORT = {"ARG0": "subject", "ARG1": "object", "ARG2": "second", "ARG3": "third", "ARG4": "fourth"}
_SHORT |= {"<H>": "|", "<R>": ":", "<T>": "="}


class T5Pieces(Bpe):
    name = "t5"
    file_name = "spiece.model"
    ends_source = True

    def __init__(self, model: bytes, join_bpe: bool = False) -> None:
        super().__init__(model)
        self._lacks = lru_cache(maxsize=None)(self._is_changed)

    def _is_changed(self, character: str) -> bool:
        """It may be unknown, or be normalised to another, as ² is to 2."""
        return self.processor.decode(self.processor.encode(f"a{character}")) != f"a{character}"

    def syntax(self, marker: str) -> Word:
        """In few pieces, where `:ARG0` would have five. The space in front tells it from a word.

        >>> [T5Pieces.syntax(None, marker)[0] for marker in (":ARG1-of", ":op2", "<T>", ")")]
        [' : object of', ' : 2', ' =', ' )']
        """
        parts = marker[1:].removeprefix("op" if marker[3:].isdigit() else "").split("-")
        words = [":", *(_SHORT.get(part, part) for part in parts)] if marker[0] == ":" else [_SHORT.get(marker, marker)]
        return " " + " ".join(words), False

    def _split(self, word: str) -> Sequence[str]:
        if word.startswith(" "):
            return [piece for part in word.split() for piece in self._split(part) if piece != WORD_START] or [
                WORD_START
            ]
        lacking = filter(self._lacks, word)
        pieces = self.processor.encode("".join(GAP if self._lacks(c) else c for c in word), out_type=str)
        tokens = []
        for piece in pieces:
            tokens += [next(lacking) for _ in piece] if GAP in piece else [piece]
        return tokens or [WORD_START]

    def stand_ins(self, labels: Sequence[str]) -> dict[str, str]:
        words = dict.fromkeys(word for label in labels for word in WORD.findall(label))
        found: dict[str, str] = {}
        for word in words:
            if not word.isascii() and any(map(self._lacks, word)):
                plain = "".join(WORD.findall("".join(anyascii(c) if self._lacks(c) else c for c in word))) or "x"
                while plain in words or plain in found.values():  # it must stand for one word only
                    plain += plain[-1]
                found[word] = plain
        return found
