"""Sockeye's beam search, driven one batch of source tensors at a time.

It chooses among hypotheses as it always does. What this adds lies between its steps: hypotheses that have finished
are no longer computed, words are ruled out or penalised, and only each hypothesis's best few words are handed on.
"""

from collections.abc import Sequence
from copy import copy
from typing import Any

import mxnet as mx
import numpy as np
from sockeye import constants as C
from sockeye import inference

from ...codec.vocabulary import BOS, EOS, PAD, UNK
from ...options.settings import SearchSettings
from ..batching import Batch
from ..steering import Steering
from .member import Member, Selection
from .output import Choices

_LEAST_COST = 1e-30  # Sockeye rules hypotheses out by multiplying their cost by infinity
_CACHED = 130_000  # numbers that stay in the processor's cache from one pass over them to the next


class _Decoding:
    """The members' states, for the hypotheses that go on. At first, each graph has one.

    Attributes:
        rows: their rows in the whole batch's beams, in order.
        graphs: the graph of each.
    """

    def __init__(self, search: "Search", batch: Batch) -> None:
        self.search, self.batch = search, batch
        source = mx.nd.array(batch.source, search.device)
        self.states, self.ratios = map(list, zip(*(member.start(source) for member in search.models), strict=True))
        self.parents: np.ndarray | None = None
        self.rows = np.arange(len(batch.source)) * search.beam_size
        self._regroup(np.arange(len(batch.source)))

    def sort_state(self, parents: Any) -> None:
        """Sockeye tells which hypothesis each new one continues."""
        self.parents = parents.asnumpy()

    def keep(self, rows: np.ndarray, parents: np.ndarray, step: int) -> None:
        """A parent that was not computed is in its graph's first step or is ruled out, so a neighbour serves."""
        search, graphs = self.search, rows // self.search.beam_size
        first, last = (np.searchsorted(self.graphs, graphs, side) for side in ("left", "right"))
        places = np.searchsorted(self.rows, parents[rows]).clip(first, last - 1)
        going = np.isin(np.unique(self.graphs), graphs)
        selection = Selection(
            mx.nd.array(places, search.device),
            None if going.all() else mx.nd.array(np.flatnonzero(going), search.device),
            not np.array_equal(graphs, self.graphs),
        )
        nodes, members = self.batch.source.shape[1], search.models
        self.states = [m.select(states, selection, nodes, step) for m, states in zip(members, self.states, strict=True)]
        self.rows = rows
        if selection.is_regrouped:
            self._regroup(graphs)

    def _regroup(self, graphs: np.ndarray) -> None:
        self.graphs, self._destinations, self._choices = graphs, None, None
        if self.batch.own_ids is not None:
            own = self.batch.own_ids[graphs]
            ids, places = np.unique(own, return_inverse=True)
            places = np.stack([np.indices(own.shape)[0], places.reshape(own.shape)])
            arrays = (mx.nd.array(each, self.search.device) for each in (ids, places, own == PAD))
            self._choices = Choices(self.batch.common, *arrays)
        _, firsts, counts = np.unique(graphs, return_index=True, return_counts=True)
        ranks = np.arange(counts.max())
        rows = np.minimum(firsts[:, None] + ranks, len(graphs) - 1)
        self._grouping = [
            mx.nd.array(each, self.search.device) for each in (rows, np.flatnonzero(ranks < counts[:, None]))
        ]

    def step(self, words: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray]:
        """The ensemble's probabilities and attention."""
        search, nodes = self.search, self.batch.source.shape[1]
        fed = mx.nd.array(self._models_ids(words), search.device)
        outputs, attentions = [], []
        for index, member in enumerate(search.models):
            output, attention, self.states[index] = member.step(
                fed, nodes, step, self.states[index] + self._grouping, self._choices
            )
            if self.batch.copy_ids is not None:
                output = member.merge_pointers(output, self._aims(self.batch.copy_ids), len(search.vocab_target))
            outputs.append(output)
            attentions.append(attention)
        if len(outputs) == 1:
            return outputs[0].asnumpy(), attentions[0].asnumpy()
        costs, attention = search._combine_predictions(outputs, attentions)
        return np.exp(-costs.asnumpy()), attention.asnumpy()

    def _models_ids(self, words: np.ndarray) -> np.ndarray:
        common, own = self.batch.common, self.batch.own_ids
        return np.where(words < common, words, UNK if own is None else own[self.graphs, np.maximum(words - common, 0)])

    def _aims(self, copy_ids: np.ndarray) -> Any:
        if self._destinations is None:
            places = copy_ids[self.graphs]
            rows = np.broadcast_to(np.arange(len(places))[:, None], places.shape)
            self._destinations = mx.nd.array(np.stack([rows, places]), self.search.device)
        return self._destinations


class _Shortlist:
    """Takes the place of Sockeye's scoring and top-k blocks, and runs them on a few words for each hypothesis.

    No more than `size` continuations of one hypothesis can enter the beam, so the result is the same. The first
    column stands for PAD, as those blocks expect.
    """

    def __init__(self, size: int, update_scores: Any) -> None:
        self.size, self._update_scores = size, update_scores
        self._top = inference.TopK(size, size + 1)
        self._top.hybridize()
        self._words = np.zeros((0, 0), np.int32)

    def choose(self, probabilities: np.ndarray, rows: np.ndarray, num_rows: int) -> np.ndarray:
        """Notes the best words of `rows`, and returns their probabilities. It spoils `probabilities`."""
        self._words = np.zeros((num_rows, self.size + 1), np.int32)
        best = np.zeros((len(rows), self.size + 1), np.float32)
        height = max(1, _CACHED // probabilities.shape[1])
        for top in range(0, len(rows), height):
            part = slice(top, top + height)
            block, each = probabilities[part], np.arange(len(rows[part]))
            for column in range(1, self.size + 1):  # vectorised, this is several times faster than any top-k
                self._words[rows[part], column] = words = block.argmax(axis=1)
                best[part, column] = block[each, words]
                block[each, words] = 0
        return best

    def forward(self, costs: Any, finished: Any, inactive: Any, so_far: Any, infinities: Any) -> Any:
        return self._update_scores.forward(costs, finished, inactive, so_far, infinities[:, : self.size])

    def __call__(self, scores: Any, offset: Any) -> tuple[Any, Any, Any]:
        rows, columns, values = self._top(scores, offset)
        words = self._words[rows.asnumpy(), columns.asnumpy()]
        return rows, mx.nd.array(words, scores.context, dtype="int32"), values


class Search(inference.Translator):
    _update_scores: Any

    def __init__(
        self,
        members: Sequence[Member],
        vocab: dict[str, int],
        settings: SearchSettings,
        is_constrained: bool = False,
        keeps_all: bool = False,
    ) -> None:
        """Nothing in `settings` may be left to the model's choice. With `keeps_all`, the whole beam is returned."""
        kind, ratio = settings.brevity_penalty_type, -1.0
        if kind == C.BREVITY_PENALTY_CONSTANT:
            observed = sum(member.length_ratio_mean for member in members) / len(members)
            ratio = settings.brevity_penalty_constant_length_ratio or observed
        members = [copy(member) for member in members]  # they share their parameters
        for member in members:
            member.beam_size, member.max_batch_size = settings.beam_size, settings.batch_size
        self.device, sample = members[0].context, settings.sample
        super().__init__(
            context=mx.cpu(),  # the beam is a few numbers, for which a GPU would mostly wait
            ensemble_mode=settings.ensemble_mode,
            bucket_source_width=0,
            length_penalty=inference.LengthPenalty(settings.length_penalty_alpha, settings.length_penalty_beta),
            beam_prune=settings.beam_prune,
            beam_search_stop=settings.beam_search_stop,
            models=members,
            source_vocabs=[],
            target_vocab=vocab,
            nbest_size=settings.beam_size if keeps_all else settings.nbest_size,
            store_beam=settings.store_beam,
            sample=0 if sample and sample >= len(vocab) else sample,
            constant_length_ratio=ratio,
            brevity_penalty=inference.BrevityPenalty(
                0.0 if kind == C.BREVITY_PENALTY_NONE else settings.brevity_penalty_weight
            ),
        )
        self._shortlist = None
        if sample is None and not is_constrained:
            self._shortlist = self._update_scores = self._top = _Shortlist(self.beam_size, self._update_scores)

    def decode(
        self, batch: Batch, steering: Steering, limits: Sequence[int], constraints: Sequence[list[list[int]] | None]
    ) -> list[inference.Translation]:
        """Beam search, with a limit on each graph's output that does not depend on the rest of the batch."""
        self._batch, self._steering, self._limits = batch, steering, np.array(limits)
        self.models[0].get_max_output_length = lambda _: max(limits) + 1
        source, lengths = mx.nd.array(batch.source[:, :, :1]), mx.nd.array(limits, self.context, dtype="int32")
        try:
            return self._translate_nd(source, source.shape[1], None, list(constraints), [None] * len(limits), lengths)
        finally:
            del self._batch, self._steering

    def force(self, batch: Batch, targets: np.ndarray) -> np.ndarray:
        """Each target's cost, with its penalties for length. Targets end in EOS, then PAD. The beam must be 1."""
        decoding = _Decoding(self, batch)
        costs, previous = np.zeros(len(targets)), np.full(len(targets), BOS)
        for step, words in enumerate(targets.T, 1):
            rows = np.flatnonzero(words != PAD)
            if len(rows) < len(decoding.graphs):
                decoding.keep(rows, np.arange(len(targets)), step)
            probabilities, _ = decoding.step(previous[rows], step)
            costs[rows] += _costs(probabilities[np.arange(len(rows)), words[rows]])
            previous = words
        lengths = (targets != PAD).sum(axis=1) - 1
        return np.array(
            [
                cost / self.length_penalty.get(length) - self.brevity_penalty.get(length, expected)
                for cost, length, expected in zip(costs, lengths, self._expected_lengths(decoding), strict=True)
            ]
        )

    def _expected_lengths(self, decoding: _Decoding) -> np.ndarray:
        """In proportion to the real input, where Sockeye would take the padded one."""
        predicted = [ratios.asnumpy().ravel() for ratios in decoding.ratios if ratios is not None]
        ratios = (
            np.mean(predicted, axis=0) if predicted and self.constant_length_ratio <= 0 else self.constant_length_ratio
        )
        return np.maximum(ratios, 0) * (decoding.batch.source[:, :, 0] != PAD).sum(axis=1)

    def _encode(self, sources: Any, source_length: int) -> tuple[list[_Decoding], Any]:
        decoding = _Decoding(self, self._batch)
        return [decoding], mx.nd.array(self._expected_lengths(decoding).repeat(self.beam_size)[:, None], self.context)

    def _decode_step(
        self, prev_word: Any, step: int, source_length: int, states: list[_Decoding], **_: Any
    ) -> tuple[Any, Any, list[_Decoding]]:
        [decoding], words = states, prev_word.asnumpy()
        if decoding.parents is None:
            rows, outputs = np.arange(len(words)), decoding.step(words[decoding.rows], step)
            probabilities, attention = (each.repeat(self.beam_size, axis=0) for each in outputs)
        else:
            graphs = np.arange(len(words)) // self.beam_size
            is_open = (words != PAD) & (words != EOS) & (step <= self._limits[graphs])
            rows = np.flatnonzero(is_open & np.isin(graphs, decoding.graphs))
            rows = rows if len(rows) else decoding.rows[:1]  # none, if pruned
            decoding.keep(rows, decoding.parents, step)
            self._steering.advance(decoding.parents, words)
            probabilities, attention = decoding.step(words[rows], step)
        self._steering.steer(probabilities, attention, rows)
        if self._shortlist:
            probabilities = self._shortlist.choose(probabilities, rows, len(words))
        elif self.sample is not None:
            probabilities /= np.maximum(probabilities.sum(axis=1, keepdims=True), _LEAST_COST)

        costs = np.full((len(words), probabilities.shape[1]), np.log(probabilities.shape[1]), np.float32)
        attentions = np.zeros((len(words), source_length), np.float32)
        costs[rows], attentions[rows] = _costs(probabilities), attention
        return mx.nd.array(costs, self.context), mx.nd.array(attentions, self.context), states


def _costs(probabilities: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.maximum(-np.log(probabilities), _LEAST_COST)
