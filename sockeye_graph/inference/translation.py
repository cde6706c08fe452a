"""From the decoder's ids to final text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sockeye import constants as C

from ..pipeline import Example
from ..subwords import Words
from ..transforms.placeholders import restore
from ..vocabulary import UNK, Vocabulary


@dataclass(frozen=True)
class Translation:
    """What a model wrote for one graph.

    Attributes:
        text: The final sentence.
        score: Its negative log probability for each token, so lower is better.
        nodes: The nodes that the encoder saw, after preprocessing.
        attention: One row for each word of `text.split()`, and one column for each of `nodes`.
        nbest: The `nbest_size` best translations, this one first. Their own `nbest` is empty.
    """

    text: str
    score: float
    nodes: Sequence[str] = field(repr=False)
    attention: np.ndarray = field(repr=False, compare=False)
    nbest: Sequence["Translation"] = field(default=(), repr=False)
    _beam_histories: Any = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Writer:
    """Resolves copied and unknown words, joins subwords, and then restores entities."""

    vocab: Vocabulary
    words: Words
    anonymized: bool
    replace_unk: bool
    strip_unk: bool

    def token(self, id: int, new_labels: Sequence[str]) -> str | None:
        """Ids past the vocabulary stand for `new_labels`: tokens for the node labels that it lacks."""
        if id < len(self.vocab):
            return self.vocab.decode(id)
        return new_labels[id - len(self.vocab)] if id - len(self.vocab) < len(new_labels) else None

    def write(
        self, example: Example, new_labels: Sequence[str], ids: Sequence[int], attention: np.ndarray, score: float
    ) -> Translation:
        attention = attention[:, : len(example.nodes)]
        content = [node for node in range(len(example.nodes)) if node not in example.markers]
        tokens, steps = [], []
        for step, id in enumerate(ids):
            token = self.token(id, new_labels)
            if id == UNK and not self.strip_unk:
                replace = self.replace_unk and content
                token = self.words.whole(
                    example.nodes[content[attention[step, content].argmax()]] if replace else C.UNK_SYMBOL
                )
            if token is not None:
                tokens.append(token)
                steps.append(step)
        joined = self.words.join(tokens)
        phrases = [word for word, _ in joined]
        if self.anonymized:
            phrases = restore(phrases, example.entities)
        words, rows = [], []
        for phrase, (_, indices) in zip(phrases, joined, strict=True):
            for word in phrase.split():
                words.append(word)
                rows.append(attention[[steps[index] for index in indices]].mean(axis=0))
        matrix = np.array(rows, np.float32).reshape(len(words), len(example.nodes))
        return Translation(" ".join(words), score, tuple(example.nodes), matrix)
