"""T5's own pieces. A letter that they lack is a token of its own, which the vocabulary gains from the training data."""

from collections.abc import Sequence
from functools import lru_cache

from ..pretrained.t5 import PIECES_NAME, T5
from .pieces import as_text, in_few_pieces
from .stand_ins import stand_ins
from .tokenizers import GAP, WORD_START, Bpe, Word

_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
_GAP_IN_BYTES = " ".join(_BYTES[byte] for byte in GAP.encode())


class T5Pieces(Bpe):
    name = T5
    file_name = PIECES_NAME
    ends_source = True

    def __init__(self, model: bytes, join_bpe: bool = False) -> None:
        super().__init__(model)
        self._lacks = lru_cache(maxsize=None)(self._is_changed)
        self._bytes = {piece for piece in _BYTES if self.processor.is_byte(self.processor.piece_to_id(piece))}

    def text(self, token: str) -> str:
        """A byte-fallback piece, such as <0xC3>, gives its byte, for `join` to decode with its neighbours."""
        return (
            bytes([int(token[3:5], 16)]).decode(errors="surrogateescape")
            if token in self._bytes
            else super().text(token)
        )

    def join(self, tokens: Sequence[str]) -> list[tuple[str, list[int]]]:
        return as_text(super().join(tokens))

    def _is_changed(self, character: str) -> bool:
        """It may be unknown, or be normalised to another, as ² is to 2."""
        return self.processor.decode(self.processor.encode(f"a{character}")) != f"a{character}"

    def syntax(self, marker: str) -> Word:
        return in_few_pieces(marker), False

    def _split(self, word: str) -> Sequence[str]:
        if word.startswith(" "):
            return [piece for part in word.split() for piece in self._split(part) if piece != WORD_START] or [
                WORD_START
            ]
        lacking = filter(self._lacks, word)
        pieces = self.processor.encode("".join(GAP if self._lacks(c) else c for c in word), out_type=str)
        tokens: list[str] = []
        for piece in " ".join(pieces).replace(_GAP_IN_BYTES, GAP).split(" ") if self._bytes and pieces else pieces:
            tokens += [next(lacking) for _ in piece] if GAP in piece else [piece]
        return tokens or [WORD_START]

    def stand_ins(self, labels: Sequence[str]) -> dict[str, str]:
        return stand_ins(labels, self._lacks, self._is_word)

    def _is_word(self, word: str) -> bool:
        return self.processor.piece_to_id(WORD_START + word.lower()) != self.processor.unk_id()
