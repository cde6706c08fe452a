"""Splitting words into tokens, and joining them again. A new tokeniser is one class and a row of `codec.TOKENIZERS`."""

import io
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import sentencepiece

WORD_START = "▁"
GAP = "\ue000"  # a character for private use, which holds the place of something that is not to be split
_CONTINUES = "@@"

Word = tuple[str, bool]  # with whether it must stay one token


class Words:
    """Each word is one token. With `join_bpe`, the text came split with "@@ ", and that is undone on output."""

    name = "words"
    file_name: str | None = None  # where a model folder keeps `model`
    start: str | None = None  # a token that opens the source and the target
    ends_source = False  # whether </s> follows the last node

    def __init__(self, model: bytes = b"", join_bpe: bool = False) -> None:
        self.model, self.join_bpe = model, join_bpe

    def whole(self, word: str) -> str:
        """The one token that stands for a word that must not be split."""
        return word

    def split(self, word: str) -> Sequence[str]:
        return [word]

    def syntax(self, marker: str) -> Word:
        """What stands for a role, a tag or a bracket, where labels are split."""
        return marker, True

    def inventory(self) -> Sequence[str]:
        """The tokens that `split` is known to give, whether or not a corpus has them."""
        return ()

    def stand_ins(self, labels: Sequence[str]) -> dict[str, str]:
        """Words of a graph that the model should read and write in another spelling."""
        return {}

    def join(self, tokens: Sequence[str]) -> list[tuple[str, list[int]]]:
        """Returns each word with the indices of its tokens.

        >>> Words(join_bpe=True).join(["un@@", "do", "it"])
        [('undo', [0, 1]), ('it', [2])]
        """
        words: list[tuple[str, list[int]]] = []
        for index, token in enumerate(tokens):
            word, indices = words.pop() if index and self.continues(tokens[index - 1], token) else ("", [])
            words.append((word + self.text(token), [*indices, index]))
        return words

    def continues(self, previous: str, token: str) -> bool:
        return self.join_bpe and previous.endswith(_CONTINUES)

    def text(self, token: str) -> str:
        return token.removesuffix(_CONTINUES) if self.join_bpe else token


class Bpe(Words):
    """Byte-pair encoding, from a serialised sentencepiece model."""

    name = "bpe"
    file_name = "bpe.model"

    def __init__(self, model: bytes, join_bpe: bool = False) -> None:
        super().__init__(model)
        self.processor = sentencepiece.SentencePieceProcessor()
        self.processor.LoadFromSerializedProto(model)
        self._cached_split = lru_cache(maxsize=100_000)(self._split)

    def whole(self, word: str) -> str:
        return WORD_START + word

    def split(self, word: str) -> Sequence[str]:
        return self._cached_split(word)

    def _split(self, word: str) -> Sequence[str]:
        return [self.whole(word)] if WORD_START in word else self.processor.encode(word, out_type=str)

    def inventory(self) -> Sequence[str]:
        processor = self.processor
        ids = [id for id in range(len(processor)) if not processor.is_control(id) and not processor.is_unknown(id)]
        return processor.id_to_piece(ids)

    def continues(self, previous: str, token: str) -> bool:
        return not token.startswith(WORD_START)

    def text(self, token: str) -> str:
        return token.removeprefix(WORD_START)


def learn_bpe(word_counts: Mapping[str, int], merges: int, with_gaps: bool = False) -> Bpe:
    """Learns up to `merges` merges. The same counts always give the same model."""
    characters = set(WORD_START + GAP if with_gaps else WORD_START).union(*word_counts)
    most_needed = sum(map(len, word_counts))  # sentencepiece reserves room for all that it is asked for
    gaps: dict[str, Any] = {"user_defined_symbols": [GAP]} if with_gaps else {}
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in sorted(word_counts.items())),
        input_format="tsv",
        model_writer=model,
        model_type="bpe",
        vocab_size=len(characters) + min(merges, max(100_000, min(20 * most_needed, 10_000_000))) + 1,
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        unk_piece="<unknown piece>",
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
        **gaps,
    )
    return Bpe(model.getvalue())
