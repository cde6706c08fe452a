"""An example's labels and targets as words and tokens. It needs no vocabulary, so fitting one starts from here too."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..graphs.transforms.anonymized import PLACEHOLDERS
from .pipeline import Example
from .pointers import NO_POINTER, find_pointers, follow_labels
from .slots import ATTACHED, Slots, is_syntax
from .stand_ins import respell
from .tokenizers import GAP, WORD_START, Word, Words


@dataclass(frozen=True)
class CodecSettings:
    """The fields are named after their flags, and are part of the model format."""

    copy: bool = False
    subword_nodes: bool = False
    placeholders: bool = False


class Target(NamedTuple):
    tokens: list[str]
    pointers: list[int]  # for each token, the source token that it copies, or NO_POINTER


def tokens_of(word: Word, tokenizer: Words) -> Sequence[str]:
    text, is_whole = word
    return [tokenizer.whole(text)] if is_whole else tokenizer.split(text)


class Split:
    def __init__(
        self, example: Example, settings: CodecSettings, tokenizer: Words, vocabulary: Container[str] | None = None
    ) -> None:
        self.example, self.settings, self.tokenizer = example, settings, tokenizer
        self.slots = Slots(example, vocabulary) if settings.placeholders else None
        self.stand_ins = tokenizer.stand_ins(example.nodes)

    def label_words(self, node: int) -> list[Word]:
        """Splits a node's label into words, for subword nodes."""
        example = self.example
        if is_syntax(example, node) and example.nodes[node].strip():
            return [self.tokenizer.syntax(example.nodes[node])]
        label = respell(example.nodes[node], self.stand_ins)
        is_whole = label in example.entities or not label.strip()
        return [(label, True)] if is_whole else [(word, False) for word in label.split()]

    @cached_property
    def source(self) -> tuple[Sequence[str], Sequence[int]]:
        """The tokens that the encoder reads, and the node that each belongs to."""
        nodes = self.example.nodes
        if not self.settings.subword_nodes:
            return nodes, range(len(nodes))
        tokens = [self.tokenizer.start] if self.tokenizer.start else []  # it goes with the first node
        owners: list[int] = []
        for node in range(len(nodes)):
            if self.slots and node in self.slots.of_node:
                tokens.append(self.slots.of_node[node])
            for word in self.label_words(node):
                tokens += tokens_of(word, self.tokenizer)
            owners += [node] * (len(tokens) - len(owners))
        return tokens, owners

    @cached_property
    def copies(self) -> list[str | None]:
        """For each source token, the target token that copying it gives. Markers give none."""
        tokens, owners = self.source
        pairs = zip(tokens, owners, strict=True)
        if self.settings.subword_nodes:  # a predicate is a marker, but its pieces are words
            return [
                None if is_syntax(self.example, node) or token == self.tokenizer.start else token
                for token, node in pairs
            ]
        return [None if node in self.example.markers else self.tokenizer.whole(token) for token, node in pairs]

    def likely_pieces(self) -> list[str]:
        """Those of the labels, in any case and also inside a word, and those of the constraints."""
        words = [word for node in range(len(self.example.nodes)) for word, _ in self.label_words(node)]
        words += [word for phrase in self.example.constraints for word in respell(phrase, self.stand_ins).split()]
        forms = dict.fromkeys(form for word in words for form in (word, word.lower(), word.capitalize(), f"({word}"))
        return [piece for form in forms for piece in self.tokenizer.split(form)]

    def target_words(
        self, text: str, copy: bool, verbatim: bool = False
    ) -> tuple[list[Word], list[int], list[list[str]]]:
        """The words; the node that each copies whole, if any; and the tokens for each GAP in them."""
        example = self.example
        text, fillers = self.slots.cut_out(text, verbatim) if self.slots else (text, [])
        words = respell(text, self.stand_ins).split()
        copies_labels = copy and not self.settings.subword_nodes
        pointers = find_pointers(example.nodes, example.markers, words) if copies_labels else [NO_POINTER] * len(words)
        marked = [
            (word, pointer != NO_POINTER or bool(example.entities and "_" in word and PLACEHOLDERS.search(word)))
            for word, pointer in zip(words, pointers, strict=True)
        ]
        return marked, pointers, fillers

    def target(self, text: str, copy: bool, verbatim: bool = False) -> Target:
        """A `verbatim` phrase is no whole text, and has a placeholder only where that gives back the same words."""
        words, word_pointers, fillers = self.target_words(text, copy, verbatim)
        tokens = [self.tokenizer.start] if self.tokenizer.start and not verbatim else []
        pointers = [NO_POINTER] * len(tokens)
        for word, pointer in zip(words, word_pointers, strict=True):
            for token in tokens_of(word, self.tokenizer):
                if token != GAP or not fillers:
                    tokens.append(token)
                elif tokens[-1] == WORD_START:
                    tokens[-1:] = fillers.pop(0)
                else:
                    tokens += [ATTACHED, *fillers.pop(0)]
            pointers += [pointer] * (len(tokens) - len(pointers))
        if copy and self.settings.subword_nodes:
            pieces, owners = self.source
            never = {place for place, token in enumerate(self.copies) if token is None}
            pointers = follow_labels(pieces, owners, tokens, find_pointers(pieces, never, tokens))
        return Target(tokens, pointers)
