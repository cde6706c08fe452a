"""What a search may not write, and what it pays for ending early."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..codec.codec import Codec, Encoded
from ..codec.pipeline import Example
from ..codec.vocabulary import EOS, PAD, UNK
from ..values.avoided import any_of
from .settings import SearchSettings

_MOST_SAMPLED = 200  # words that sampling can draw from while it avoids phrases
_LEAST = 1e-30

Phrases = list[list[int]]


class Penalties(NamedTuple):
    """What some next words cost, in log probability. A place counts among the rows that were asked for."""

    places: np.ndarray
    words: np.ndarray
    costs: np.ndarray


class _Rule(Protocol):
    def advance(self, parents: np.ndarray, words: np.ndarray) -> None:
        """Row r now continues what was row parents[r], with words[r]."""

    def penalties(self, rows: np.ndarray) -> Penalties: ...


class Steering:
    """The rules that `settings` asks for, over one batch. Each graph has `beam_size` rows."""

    def __init__(
        self,
        codec: Codec,
        graphs: Sequence[Encoded],
        settings: SearchSettings,
        constraints: Sequence[Phrases | None] = (),
    ) -> None:
        beam = settings.beam_size or 1
        self._rules: list[_Rule] = []
        if codec.settings.subword_nodes:
            self._rules.append(_Impossible(codec, graphs, beam))
        if settings.no_repeat_ngram:
            self._rules.append(_NoRepeats(codec, graphs, beam, settings.no_repeat_ngram))
        if settings.coverage_penalty:
            self._rules.append(_CoveragePenalty(codec, graphs, beam, settings.coverage_penalty))
        avoids = settings.avoided or any(graph.example.avoid for graph in graphs)
        self._avoiding = _Avoiding(codec, graphs, beam, settings) if avoids else None
        self._required = _Required(codec, constraints, beam) if any(constraints) else None

    @property
    def has_only_penalties(self) -> bool:
        """Whether no rule reads the probabilities, which can then stay on a GPU."""
        return not self._avoiding and not self._required

    def advance(self, parents: np.ndarray, words: np.ndarray) -> None:
        for rule in filter(None, (*self._rules, self._avoiding, self._required)):
            rule.advance(parents, words)

    def penalties(self, rows: np.ndarray) -> list[Penalties]:
        return [rule.penalties(rows) for rule in self._rules]

    def steer(self, probabilities: np.ndarray, attention: np.ndarray, rows: np.ndarray) -> None:
        """Changes the probabilities of the next word, which are given for `rows` only."""
        due = self._required.due(rows) if self._required else ([], [])
        before = probabilities[due]
        for places, words, costs in self.penalties(rows):
            probabilities[places, words] *= np.exp(-costs)
        if self._avoiding:
            self._avoiding.steer(probabilities, attention, rows)
        if self._required:
            self._required.end_words(probabilities, rows)
            probabilities[due] = np.maximum(before, _LEAST)  # a constraint outranks every rule


def _ruled_out(places: Any, words: Any) -> Penalties:
    return Penalties(np.asarray(places, int), np.asarray(words, int), np.full(len(places), np.inf))


def _padded(lists: Sequence[Sequence[float]], filler: float) -> np.ndarray:
    width = max(map(len, lists))
    return np.array([[*items, *[filler] * (width - len(items))] for items in lists])


class _Impossible:
    def __init__(self, codec: Codec, graphs: Sequence[Encoded], beam: int) -> None:
        self._ids = _padded([codec.impossible_ids(graph) for graph in graphs], PAD).repeat(beam, axis=0)

    def advance(self, parents: np.ndarray, words: np.ndarray) -> None:
        """It does not depend on the words so far."""

    def penalties(self, rows: np.ndarray) -> Penalties:
        return _ruled_out(np.arange(len(rows)).repeat(self._ids.shape[1]), self._ids[rows].ravel())


class _NoRepeats:
    """No n tokens in a row come twice, unless the last two are neighbours in a label that has no placeholder.

    So a name may always be repeated, but a long one cannot be gone round piece by piece if one token can write it.
    """

    def __init__(self, codec: Codec, graphs: Sequence[Encoded], beam: int, size: int) -> None:
        self._size, self._beam = size, beam
        self._history = np.zeros((len(graphs) * beam, 0), np.int32)
        self._in_labels, slots = [], {id for ids in codec.slot_ids for id in ids}
        for graph in graphs:
            pieces = list(zip(codec.copy_ids(graph), graph.graph.labels.tolist(), strict=True))
            placed = {label for id, label in pieces if id in slots}
            pairs = pairwise(piece for piece in pieces if piece[1] not in placed)
            self._in_labels.append({(a, b) for (a, one), (b, other) in pairs if one == other and a != b})

    def advance(self, parents: np.ndarray, words: np.ndarray) -> None:
        self._history = np.column_stack([self._history[parents], words])

    def penalties(self, rows: np.ndarray) -> Penalties:
        history = self._history[rows]
        if history.shape[1] < self._size:
            return _ruled_out([], [])
        ngrams = sliding_window_view(history, self._size, axis=1)
        is_match = (ngrams[:, :, :-1] == history[:, None, history.shape[1] - self._size + 1 :]).all(axis=2)
        places, starts = np.nonzero(is_match & (history[:, -1:] != PAD))
        words = ngrams[places, starts, -1]
        repeats = zip((rows[places] // self._beam).tolist(), history[places, -1].tolist(), words.tolist(), strict=True)
        is_loop = np.array([(last, word) not in self._in_labels[graph] for graph, last, word in repeats], bool)
        return _ruled_out(places[is_loop], words[is_loop])


class _CoveragePenalty:
    """Ending costs `penalty` for each label that is not written: by its placeholder, or in part by its pieces."""

    def __init__(self, codec: Codec, graphs: Sequence[Encoded], beam: int, penalty: float) -> None:
        self._penalty = penalty
        slots = {id for ids in codec.slot_ids for id in ids}
        ids, labels, shares = [], [], []
        for graph in graphs:
            by_label: dict[int, list[int]] = {}
            wanted = _wanted_nodes(graph.example, codec.statistics.unspelled)
            for id, node in zip(codec.copy_ids(graph), graph.graph.labels.tolist(), strict=True):
                if id != UNK and node in wanted:
                    by_label.setdefault(node, []).append(id)
            ids.append([id for pieces in by_label.values() for id in pieces])
            labels.append([label for label, pieces in enumerate(by_label.values()) for _ in pieces])
            shares.append(
                [
                    1 if id in slots else 1 / len(set(label_ids) - slots)
                    for label_ids in by_label.values()
                    for id in label_ids
                ]
            )
        self._wanted = np.array([len(set(numbers)) for numbers in labels]).repeat(beam)
        self._ids, self._labels, self._shares = (
            _padded(lists, filler).repeat(beam, axis=0) for lists, filler in ((ids, -1), (labels, 0), (shares, 0))
        )
        self._written = np.zeros(self._ids.shape, bool)

    def advance(self, parents: np.ndarray, words: np.ndarray) -> None:
        self._written = self._written[parents] | (self._ids == words[:, None])

    def penalties(self, rows: np.ndarray) -> Penalties:
        width = max(1, self._wanted.max())
        places = (np.arange(len(rows))[:, None] * width + self._labels[rows]).astype(int)
        shares = np.bincount(places.ravel(), (self._written * self._shares)[rows].ravel(), len(rows) * width)
        missing = self._wanted[rows] - np.minimum(shares, 1).reshape(len(rows), width).sum(axis=1)
        costs = np.minimum(self._penalty * missing, 60), np.full(len(rows), np.inf)  # more would underflow
        return Penalties(np.tile(np.arange(len(rows)), 2), np.repeat([EOS, PAD], len(rows)), np.concatenate(costs))


class _Required:
    """Sockeye sees to it that a constraint's tokens are written. This lets it, and makes them end a word."""

    def __init__(self, codec: Codec, constraints: Sequence[Phrases | None], beam: int) -> None:
        self._history: list[list[int]] = [[] for _ in range(len(constraints) * beam)]
        self._unmet = [phrases or [] for phrases in constraints for _ in range(beam)]
        self._is_at_end = [False] * len(self._history)
        self._is_attached, self._continues = codec.continuations

    def advance(self, parents: np.ndarray, words: np.ndarray) -> None:
        rows = []
        for parent, word in zip(parents.tolist(), words.tolist(), strict=True):
            history = [*self._history[parent], word]
            unmet = [phrase for phrase in self._unmet[parent] if history[-len(phrase) :] != phrase]
            is_still = self._is_at_end[parent] and word < len(self._is_attached) and self._is_attached[word]
            rows.append((history, unmet, len(unmet) < len(self._unmet[parent]) or is_still))
        self._history, self._unmet, self._is_at_end = map(list, zip(*rows, strict=True))

    def due(self, rows: np.ndarray) -> tuple[list[int], list[int]]:
        """The places of the words that would begin or continue a phrase that is still missing."""
        wanted = [
            (place, word)
            for place, row in enumerate(rows.tolist())
            for phrase in self._unmet[row]
            for done, word in enumerate(phrase)
            if not done or self._history[row][-done:] == phrase[:done]
        ]
        return [place for place, _ in wanted], [word for _, word in wanted]

    def end_words(self, probabilities: np.ndarray, rows: np.ndarray) -> None:
        for place, row in enumerate(rows.tolist()):
            if self._is_at_end[row]:
                probabilities[place, : len(self._continues)][self._continues] = 0


def _wanted_nodes(example: Example, unspelled: Sequence[str]) -> set[int]:
    """The first node of each label that the model has learned to spell out."""
    firsts = {example.term(node): node for node in reversed(range(len(example.nodes))) if node not in example.markers}
    return {node for term, node in firsts.items() if term.kind not in unspelled}


class _Avoiding:
    """Looks at the final text that each likely word would give, so subwords and restored names make no difference."""

    def __init__(self, codec: Codec, graphs: Sequence[Encoded], beam: int, settings: SearchSettings) -> None:
        self._codec, self._graphs, self._beam, self._settings = codec, graphs, beam, settings
        self._patterns = [any_of((*settings.avoided, *graph.example.avoid)) for graph in graphs]
        self._tokens: list[list[str]] = [[] for _ in range(len(graphs) * beam)]
        self._attention: dict[int, np.ndarray] = {}

    def _with(self, row: int, word: int) -> list[str]:
        graph, settings = self._graphs[row // self._beam], self._settings
        token = self._codec.token(graph, word)
        if word == UNK and not settings.strip_unknown_words and row in self._attention:
            token = self._codec.for_unknown(graph, self._attention[row], bool(settings.replace_unk))
        return self._tokens[row] + ([] if token is None else [token])

    def advance(self, parents: np.ndarray, words: np.ndarray) -> None:
        self._tokens = [self._with(parent, word) for parent, word in zip(parents.tolist(), words.tolist(), strict=True)]

    def steer(self, probabilities: np.ndarray, attention: np.ndarray, rows: np.ndarray) -> None:
        self._attention = dict(zip(rows.tolist(), attention, strict=True))
        sample = self._settings.sample
        wanted = self._beam if sample is None else min(sample or _MOST_SAMPLED, _MOST_SAMPLED)
        for row, chances in zip(rows.tolist(), probabilities, strict=True):
            graph, pattern = self._graphs[row // self._beam], self._patterns[row // self._beam]
            unchecked, allowed = chances.copy(), 0
            while pattern and allowed < wanted and unchecked[word := int(unchecked.argmax())] > 0:
                unchecked[word] = 0
                text = " ".join(phrase for phrase, _ in self._codec.phrases(graph, self._with(row, word)) if phrase)
                if pattern.search(text):
                    chances[word] = 0
                else:
                    allowed += 1
            if pattern and sample is not None:
                chances -= unchecked
