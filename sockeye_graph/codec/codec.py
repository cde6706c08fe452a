"""The one owner of text <-> ids. Training and translating both go through it, so they cannot disagree."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from sockeye import constants as C

from ..errors import InputError
from ..graphs.limits import Limits
from ..graphs.transforms.alignments import replace_mentions
from ..graphs.transforms.anonymize import Entity
from ..graphs.transforms.anonymized import restore
from ..values.mending import Edit, mend
from . import slots, subword_nodes
from .bart_pieces import BartPieces
from .packing import Numbered
from .pipeline import Example, Pipeline
from .splitting import CodecSettings, Split
from .stand_ins import respell
from .statistics import CorpusStatistics
from .t5_pieces import T5Pieces
from .tokenizers import Bpe, Words
from .vocabulary import EOS, PAD, UNK, Vocabulary, edge_encoder

TOKENIZERS: dict[str, type[Words]] = {tokenizer.name: tokenizer for tokenizer in (Words, Bpe, T5Pieces, BartPieces)}

# Splitting labels may make a graph this many times as large as --max-nodes and --max-edges allow one to be read.
_MOST_GROWTH = 20

Phrase = tuple[str, list[int]]  # with the indices of its tokens


class Pair(NamedTuple):
    """A training pair in ids."""

    graph: Numbered
    tokens: np.ndarray
    pointers: np.ndarray  # for each token, the node that it copies, or NO_POINTER


@dataclass(frozen=True)
class Encoded:
    """One graph in ids, with what is needed to read the ids that a decoder writes for it.

    Those may go past the vocabulary, for `new_tokens`: what a pointer can copy and the vocabulary lacks.
    """

    split: Split
    graph: Numbered
    new_tokens: list[str]

    @property
    def example(self) -> Example:
        return self.split.example


@dataclass(frozen=True)
class Codec:
    """Made by `fitting.Fitter`, or loaded with a model folder."""

    pipeline: Pipeline
    settings: CodecSettings
    tokenizer: Words
    source_vocab: Vocabulary
    target_vocab: Vocabulary
    edge_types: Sequence[str]
    factor_vocabs: Sequence[Vocabulary] = ()
    statistics: CorpusStatistics = CorpusStatistics()
    is_short: bool = False

    def shortened(self, size: int) -> "Codec":
        """Limits the codec to the first ids of a shared vocabulary, for a search.

        A graph's other pieces are its new tokens.
        """
        return replace(self, target_vocab=self.target_vocab.first(size), is_short=True)

    @cached_property
    def slot_ids(self) -> list[list[int]]:
        """The ids of the placeholders of each kind, which are the same on both sides."""
        return [self.target_vocab.encode(slots.known_slots(kind, self.target_vocab.ids)) for kind in slots.KINDS]

    @cached_property
    def continuations(self) -> tuple[np.ndarray, np.ndarray]:
        """For each target id: whether it is attached to the word before it, and whether it makes that another word."""
        tokens = [self.target_vocab.decode(id) or "" for id in range(len(self.target_vocab))]
        is_attached = np.array([" " not in token and self.tokenizer.continues("", token) for token in tokens])
        has_letters = np.array([any(map(str.isalnum, token)) for token in tokens])
        return is_attached, is_attached & has_letters | np.array([token == slots.ATTACHED for token in tokens])

    def encode(self, example: Example, limits: Limits, with_new_tokens: bool = False) -> Encoded:
        split = Split(example, self.settings, self.tokenizer, self.target_vocab.ids)
        tokens, owners = split.source
        ids, number = self.source_vocab.encode(tokens), edge_encoder(self.edge_types)
        if self.tokenizer.ends_source:
            ids, owners = [*ids, EOS], [*owners, len(example.nodes)]
        labels = np.array(owners, np.int32)
        if self.settings.subword_nodes and self.pipeline.has_edges:
            widths = np.bincount(labels)
            _check_growth(example, len(ids), subword_nodes.count_edges(widths, example.edges), limits)
            edges = subword_nodes.spread_edges(widths, example.edges, number)
        else:
            _check_growth(example, len(ids), 0, limits)
            senders, receivers, types = zip(*example.edges, strict=True) if example.edges else ((), (), ())
            edges = np.array([senders, receivers, number(types)], np.int32).T
        factors = [
            [*vocab.encode(values), EOS] for vocab, values in zip(self.factor_vocabs, example.factors, strict=True)
        ]
        graph = Numbered(
            nodes=np.array(ids, np.int32),
            positions=np.array([*example.positions, -1], np.int32)[labels],
            edges=edges.reshape(-1, 3),
            labels=labels,
            factors=np.array(factors, np.int32).T[labels] if factors else None,
        )
        copied = [token for token in split.copies if token is not None] if with_new_tokens else []
        if self.is_short:
            copied = [token for token in split.likely_pieces() if token in self.source_vocab.ids]
        new_tokens = [token for token, id in zip(copied, self.target_vocab.encode(copied), strict=True) if id == UNK]
        return Encoded(split, graph, list(dict.fromkeys(new_tokens)))

    def shown(self, example: Example, limits: Limits) -> Example:
        """The example with its labels and targets split, for a person to look at."""
        encoded = self.encode(example, limits)
        graph, (tokens, owners) = encoded.graph, encoded.split.source
        return example._replace(
            nodes=tokens,
            edges=[(a, b, self.edge_types[type]) for a, b, type in graph.edges.tolist()],
            positions=graph.positions.tolist(),
            targets=[" ".join(encoded.split.target(text, copy=False).tokens) for text in example.targets],
            entities={**example.entities, **(encoded.split.slots.labels if encoded.split.slots else {})},
            markers={place for place, node in enumerate(owners) if node in example.markers},
            terms=(),
            factors=[[values[node] for node in owners] for values in example.factors],
        )

    def pair(self, encoded: Encoded, text: str) -> Pair:
        tokens, pointers = encoded.split.target(text, self.settings.copy)
        return Pair(encoded.graph, np.array(self.target_vocab.encode(tokens), np.int32), np.array(pointers, np.int32))

    def copy_ids(self, encoded: Encoded) -> list[int]:
        """For each node, the target id of its label or piece, or UNK if it has none."""
        copies = encoded.split.copies
        ids = self._with_new_ids(encoded, [token or "" for token in copies])
        known = [UNK if token is None else id for token, id in zip(copies, ids, strict=True)]
        return known + [UNK] * (len(encoded.graph.nodes) - len(known))

    def target_ids(self, encoded: Encoded, text: str, copy: bool) -> list[int]:
        """The ids with which a search would write a preprocessed `text`, without </s>."""
        return self._with_new_ids(encoded, encoded.split.target(text, copy).tokens)

    def constraint_ids(self, encoded: Encoded, copy: bool) -> list[list[int]]:
        """The ids of each phrase that the graph's translation must hold."""
        example, phrases = encoded.example, []
        entities = [Entity.from_placeholder(*pair) for pair in example.entities.items() if example.constraints]
        for phrase in filter(str.strip, example.constraints):
            text = replace_mentions(" ".join(phrase.split()), entities)
            target = encoded.split.target(text.lower() if self.pipeline.lowercase else text, copy, verbatim=True)
            phrases.append(self._with_new_ids(encoded, target.tokens))
            if UNK in phrases[-1]:
                raise InputError(
                    f"the constraint {phrase!r:.60} has a word that this model cannot write", example.origin
                )
        return phrases

    def _with_new_ids(self, encoded: Encoded, tokens: Sequence[str]) -> list[int]:
        new = {token: id for id, token in enumerate(encoded.new_tokens, len(self.target_vocab))}
        return [new.get(token, id) for token, id in zip(tokens, self.target_vocab.encode(tokens), strict=True)]

    def impossible_ids(self, encoded: Encoded) -> list[int]:
        """What a decoder must not write for this graph: others' placeholders, and <unk> where pieces can spell all."""
        if not self.settings.subword_nodes:
            return []
        slot_ids = self.target_vocab.encode(encoded.split.slots.terms if encoded.split.slots else ())
        return [*range(PAD, EOS), *(id for ids in self.slot_ids for id in ids if id not in slot_ids)]

    def token(self, encoded: Encoded, id: int) -> str | None:
        """None for one of Sockeye's symbols."""
        if id < len(self.target_vocab):
            return self.target_vocab.decode(id)
        return dict(enumerate(encoded.new_tokens, len(self.target_vocab))).get(id)

    def for_unknown(self, encoded: Encoded, attention: np.ndarray, replace: bool) -> str:
        """The token to write for <unk>: the label of the most attended node that is no marker."""
        example, by_label = encoded.example, _by_label(attention[None], encoded)[0]
        content = [node for node in range(len(example.nodes)) if node not in example.markers] if replace else []
        return self.tokenizer.whole(example.nodes[content[by_label[content].argmax()]] if content else C.UNK_SYMBOL)

    def decode(
        self, encoded: Encoded, ids: Sequence[int], attention: np.ndarray, replace_unk: bool, strip_unk: bool = False
    ) -> tuple[list[str], np.ndarray]:
        """From ids and their attention over the source's tokens, to final words and their attention over the nodes."""
        tokens, steps = [], []
        for step, id in enumerate(ids):
            token = self.token(encoded, id)
            if id == UNK and not strip_unk:
                token = self.for_unknown(encoded, attention[step], replace_unk)
            if token is not None:
                tokens.append(token)
                steps.append(step)
        words = [(word, indices) for phrase, indices in self.phrases(encoded, tokens) for word in phrase.split()]
        counts = np.array([len(indices) for _, indices in words], int)
        rows = _by_label(attention[[steps[index] for _, indices in words for index in indices]], encoded)
        means = np.add.reduceat(rows, counts.cumsum() - counts) / counts[:, None]
        return [word for word, _ in words], means.astype(np.float32)

    def phrases(self, encoded: Encoded, tokens: Sequence[str]) -> list[Phrase]:
        """Spells placeholders, joins subwords, restores entities, and mends names and values."""
        split, places = encoded.split, list(range(len(tokens)))
        if split.slots:
            spelled = list(split.slots.spell(tokens, self.statistics.unspelled))
            places = [index for index, _, _ in spelled]
            tokens = [self.tokenizer.whole(text) if is_spaced else text for _, text, is_spaced in spelled]
        joined = self.tokenizer.join(tokens)
        originals = {stand_in: word for word, stand_in in split.stand_ins.items()}
        phrases = [respell(word, originals) for word, _ in joined]
        if self.pipeline.anonymize:
            phrases = restore(phrases, encoded.example.entities)
        placed = [(phrase, [places[i] for i in indices]) for phrase, (_, indices) in zip(phrases, joined, strict=True)]
        if terms := encoded.example.entity_terms():
            return _edited(
                placed, mend(" ".join(phrases), terms, self.statistics.unspelled, encoded.example.constraints)
            )
        return placed


def _edited(phrases: list[Phrase], edits: Sequence[Edit]) -> list[Phrase]:
    """The edits are of the phrases joined by spaces. Phrases that one edit touches become one."""
    starts = list(accumulate([len(text) + 1 for text, _ in phrases], initial=0))
    for start, end, new in reversed(edits):
        first, last = bisect(starts, start) - 1, bisect(starts, end - 1)
        old = " ".join(text for text, _ in phrases[first:last])
        indices = [index for _, positions in phrases[first:last] for index in positions]
        phrases[first:last] = [(old[: start - starts[first]] + new + old[end - starts[first] :], indices)]
    return phrases


def _check_growth(example: Example, nodes: int, edges: int, limits: Limits) -> None:
    as_read = {"nodes": limits.max_nodes + limits.max_edges, "edges": limits.max_edges}  # edges may become nodes
    for count, unit in ((nodes, "nodes"), (edges, "edges")):
        if count > _MOST_GROWTH * as_read[unit]:
            cause = (
                f"split into subwords, the graph has {count} {unit}, which is past the limit (--max-{unit} raises it)"
            )
            raise InputError(cause, example.origin)


def _by_label(attention: np.ndarray, encoded: Encoded) -> np.ndarray:
    """Adds up the attention to each label's pieces. What went to a closing </s> is shared out."""
    labels, num_labels = encoded.graph.labels, len(encoded.example.nodes)
    attention = attention[:, : len(labels)]
    if len(labels) == num_labels:
        return attention
    sums = np.add.reduceat(attention, np.flatnonzero(np.diff(labels, prepend=-1)), axis=1)[:, :num_labels]
    return sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-30)
