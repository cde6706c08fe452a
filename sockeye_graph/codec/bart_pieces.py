"""BART's byte-level pieces, which spell any word. Each word has the pieces that it would have after a space."""

import json
from collections.abc import Sequence
from functools import lru_cache

from ..pretrained.bart import BART, START
from .pieces import as_text, in_few_pieces
from .tokenizers import Word, Words

# A piece has a letter for each byte: itself if that is printable in Latin-1, and otherwise one from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_LETTERS = {byte: chr(byte) for byte in _PRINTABLE}
_LETTERS |= {byte: chr(0x100 + place) for place, byte in enumerate(sorted({*range(256)} - {*_PRINTABLE}))}
_BYTES = {letter: byte for byte, letter in _LETTERS.items()}


class BartPieces(Words):
    name = BART
    file_name = "pieces.json"
    start = START
    ends_source = True

    def __init__(self, model: bytes, join_bpe: bool = False) -> None:
        from tokenizers import Tokenizer, models, pre_tokenizers

        super().__init__(model)
        values = json.loads(model)
        self._pieces: list[str] = values["pieces"]
        ids = {piece: id for id, piece in enumerate(self._pieces)}
        tokenizer = Tokenizer(models.BPE(ids, list(map(tuple, values["merges"]))))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
        self._split = lru_cache(maxsize=100_000)(lambda word: tokenizer.encode(word).tokens)

    def whole(self, word: str) -> str:
        return "".join(_LETTERS[byte] for byte in f" {word}".encode())

    def split(self, word: str) -> Sequence[str]:
        return self._split(word)

    def syntax(self, marker: str) -> Word:
        return in_few_pieces(marker), False

    def inventory(self) -> Sequence[str]:
        return [START, *self._pieces]

    def continues(self, previous: str, token: str) -> bool:
        return not token.startswith(_LETTERS[ord(" ")])

    def text(self, token: str) -> str:
        """A piece may hold a part of a character, which `join` decodes with its neighbours."""
        return (
            bytes(_BYTES[letter] for letter in token).decode(errors="surrogateescape").lstrip(" ")
            if token != START
            else ""
        )

    def join(self, tokens: Sequence[str]) -> list[tuple[str, list[int]]]:
        return [(text, indices) for text, indices in as_text(super().join(tokens)) if text]
