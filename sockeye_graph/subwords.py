"""Splitting target words into tokens, and joining them again."""

import io
from collections.abc import Mapping, Sequence

import sentencepiece

_WORD_START = "▁"
_CONTINUES = "@@"


class Words:
    """Each word is one token. With `join_bpe`, the text came split with "@@ ", and that is undone on output."""

    def __init__(self, join_bpe: bool = False) -> None:
        self.join_bpe = join_bpe

    def whole(self, word: str) -> str:
        """The one token that stands for a word that must not be split."""
        return word

    def split(self, word: str) -> list[str]:
        return [word]

    def join(self, tokens: Sequence[str]) -> list[tuple[str, list[int]]]:
        """Returns each word with the indices of its tokens.

        >>> Words(join_bpe=True).join(["un@@", "do", "it"])
        [('undo', [0, 1]), ('it', [2])]
        """
        words: list[tuple[str, list[int]]] = []
        for index, token in enumerate(tokens):
            word, indices = words.pop() if index and self._belong_together(tokens[index - 1], token) else ("", [])
            words.append((word + self._text(token), [*indices, index]))
        return words

    def _belong_together(self, previous: str, token: str) -> bool:
        return self.join_bpe and previous.endswith(_CONTINUES)

    def _text(self, token: str) -> str:
        return token.removesuffix(_CONTINUES) if self.join_bpe else token


class Bpe(Words):
    """Byte-pair encoding, from a serialised sentencepiece model."""

    def __init__(self, model: bytes) -> None:
        self._processor = sentencepiece.SentencePieceProcessor()
        self._processor.LoadFromSerializedProto(model)

    def whole(self, word: str) -> str:
        return _WORD_START + word

    def split(self, word: str) -> list[str]:
        return [self.whole(word)] if _WORD_START in word else self._processor.encode(word, out_type=str)

    def _belong_together(self, previous: str, token: str) -> bool:
        return not token.startswith(_WORD_START)

    def _text(self, token: str) -> str:
        return token.removeprefix(_WORD_START)


def learn_bpe(word_counts: Mapping[str, int], merges: int) -> bytes:
    """Learns up to `merges` merges. The same counts always give the same model."""
    characters = set(_WORD_START).union(*word_counts)
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in sorted(word_counts.items())),
        input_format="tsv",
        model_writer=model,
        model_type="bpe",
        vocab_size=len(characters) + merges + 1,
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        unk_piece="<unknown piece>",
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()
