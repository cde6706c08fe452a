"""Sockeye's beam search, driven one batch of source tensors at a time.

It chooses among hypotheses as it always does. What this adds lies between its steps: hypotheses that have finished
are no longer computed, words are ruled out or penalised, and only each hypothesis's best few words are handed on.
"""

from collections.abc import Sequence
from typing import Any

import mxnet as mx
import numpy as np
from sockeye import constants as C
from sockeye import inference
from sockeye.utils import average_arrays

from ..codec.vocabulary import BOS, EOS, PAD, UNK
from ..counting import round_up
from ..system import gpus
from .batching import Batch
from .member import Member, Selection
from .output import Choices
from .program import array
from .settings import SearchSettings
from .shortlist import Shortlist
from .steering import Steering

_LEAST_COST = 1e-30  # Sockeye rules hypotheses out by multiplying their cost by infinity
_SCORED_AT_ONCE = 2**24  # probabilities
_STEPS = 8  # targets are padded to a multiple, since each length needs a symbol of its own


class _Decoding:
    """The members' states, for the hypotheses that go on. At first, each graph has one.

    Attributes:
        rows: their rows in the whole batch's beams, in order.
        graphs: the graph of each.
    """

    def __init__(self, search: "Search", batch: Batch) -> None:
        self.search, self.batch = search, batch
        self.states, self.ratios = map(
            list, zip(*(member.start(batch.source) for member in search.models), strict=True)
        )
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
            array(places, search.device),
            None if going.all() else array(np.flatnonzero(going), search.device),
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
            graph_ids = self.batch.own_ids[graphs]
            ids, places = np.unique(graph_ids, return_inverse=True)
            places = np.stack([np.indices(graph_ids.shape)[0], places.reshape(graph_ids.shape)])
            arrays = (array(values, self.search.device) for values in (ids, places, graph_ids == PAD))
            self._choices = Choices(self.batch.common, *arrays)
        _, firsts, counts = np.unique(graphs, return_index=True, return_counts=True)
        ranks = np.arange(counts.max())
        rows = np.minimum(firsts[:, None] + ranks, len(graphs) - 1)
        self._grouping = [
            array(values, self.search.device) for values in (rows, np.flatnonzero(ranks < counts[:, None]))
        ]

    def step(self, words: np.ndarray, step: int) -> tuple[list[Any], Any]:
        """Each member's probabilities, and the ensemble's attention. They are still on the device."""
        search, nodes = self.search, self.batch.source.shape[1]
        fed = array(self._models_ids(words), search.device)
        outputs, attentions = [], []
        for index, member in enumerate(search.models):
            output, attention, self.states[index] = member.step(
                fed, nodes, step, self.states[index] + self._grouping, self._choices
            )
            if self.batch.copy_ids is not None:
                output = member.merge_pointers(output, self._aims(self.batch.copy_ids), len(search.vocab_target))
            outputs.append(output)
            attentions.append(attention)
        return outputs, average_arrays(attentions)

    def _models_ids(self, words: np.ndarray) -> np.ndarray:
        common, graph_ids = self.batch.common, self.batch.own_ids
        return np.where(
            words < common, words, UNK if graph_ids is None else graph_ids[self.graphs, np.maximum(words - common, 0)]
        )

    def _aims(self, copy_ids: np.ndarray) -> Any:
        if self._destinations is None:
            places = copy_ids[self.graphs]
            rows = np.broadcast_to(np.arange(len(places))[:, None], places.shape)
            self._destinations = array(np.stack([rows, places]), self.search.device)
        return self._destinations


class Search(inference.Translator):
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
        self.device, sample = members[0].context, settings.sample
        self._is_short = sample is None and not is_constrained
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
            beam_size=settings.beam_size,
            batch_size=settings.batch_size,
        )

    def _num_scored_words(self) -> int:
        return self.beam_size + 1 if self._is_short else len(self.vocab_target)

    def _create_top_k(self) -> Any:
        return Shortlist(self.beam_size) if self._is_short else super()._create_top_k()

    def mixed(self, outputs: list[Any]) -> np.ndarray:
        """The ensemble's probabilities, from those of its members."""
        return outputs[0].asnumpy() if len(outputs) == 1 else np.exp(-self.interpolation_func(outputs).asnumpy())

    def force(self, batch: Batch, targets: np.ndarray) -> np.ndarray:
        """Each target's cost, with its penalties for length. Targets end in EOS, then PAD. The beam must be 1."""
        if batch.copy_ids is None:
            costs = self._costs_at_once(batch.source, targets)
        else:
            costs = self._costs_by_step(batch, targets)
        lengths = (targets != PAD).sum(axis=1) - 1
        ratios = [member.start(batch.source)[1] for member in self.models if member.length_ratio is not None]
        return np.array(
            [
                cost / self.length_penalty.get(length) - self.brevity_penalty.get(length, expected)
                for cost, length, expected in zip(costs, lengths, self._expected_lengths(batch, ratios), strict=True)
            ]
        )

    def _costs_at_once(self, source: np.ndarray, targets: np.ndarray) -> np.ndarray:
        limits = [member.max_supported_seq_len_target or np.inf for member in self.models]
        steps = max(targets.shape[1], int(min(round_up(targets.shape[1], _STEPS), *limits)))
        targets = np.pad(targets, [(0, 0), (0, steps - targets.shape[1])])
        height, costs = max(1, _SCORED_AT_ONCE // (steps * max(steps, len(self.vocab_target)))), np.zeros(len(targets))
        for rows in (slice(top, top + height) for top in range(0, len(targets), height)):
            words = targets[rows]
            probabilities = self.mixed([member.scorer(source[rows], words) for member in self.models])
            by_word = _costs(probabilities[np.arange(words.size), words.ravel()]).reshape(words.shape)
            costs[rows] = by_word.sum(axis=1, where=words != PAD, dtype=float)
        return costs

    def _costs_by_step(self, batch: Batch, targets: np.ndarray) -> np.ndarray:
        """A word may be written or pointed at, and Sockeye's scorer cannot add the two up."""
        decoding = _Decoding(self, batch)
        costs, previous = np.zeros(len(targets)), np.full(len(targets), BOS)
        for step, words in enumerate(targets.T, 1):
            rows = np.flatnonzero(words != PAD)
            if len(rows) < len(decoding.graphs):
                decoding.keep(rows, np.arange(len(targets)), step)
            probabilities = self.mixed(decoding.step(previous[rows], step)[0])
            costs[rows] += _costs(probabilities[np.arange(len(rows)), words[rows]])
            previous = words
        return costs

    def _expected_lengths(self, batch: Batch, members_ratios: Sequence[Any]) -> np.ndarray:
        """Predicts output lengths from the real input, where Sockeye would take the padded one."""
        predicted = [ratios.asnumpy().ravel() for ratios in members_ratios if ratios is not None]
        ratios = (
            np.mean(predicted, axis=0) if predicted and self.constant_length_ratio <= 0 else self.constant_length_ratio
        )
        return np.maximum(ratios, 0) * (batch.source[:, :, 0] != PAD).sum(axis=1)


class BatchSearch(Search):
    """The search of one batch. Each graph has a limit on its output, which does not depend on the other graphs."""

    def __init__(self, search: Search, batch: Batch, steering: Steering, limits: Sequence[int]) -> None:
        """It shares the operators of `search`, which are slow to build."""
        self.__dict__.update(search.__dict__)
        self._batch, self._steering, self._limits = batch, steering, np.array(limits)

    def decode(self, constraints: Sequence[list[list[int]] | None]) -> list[inference.Translation]:
        source, lengths = array(self._batch.source[:, :, :1], self.context), array(self._limits, self.context, np.int32)
        return self._translate_nd(source, source.shape[1], None, list(constraints), [None] * len(lengths), lengths)

    def _max_output_length(self, source_length: int) -> int:
        return int(self._limits.max()) + 1

    def _encode(self, sources: Any, source_length: int) -> tuple[list[_Decoding], Any]:
        decoding = _Decoding(self, self._batch)
        expected = self._expected_lengths(self._batch, decoding.ratios)
        return [decoding], array(expected.repeat(self.beam_size)[:, None], self.context)

    def _decode_step(
        self, prev_word: Any, step: int, source_length: int, states: list[_Decoding], **_: Any
    ) -> tuple[Any, Any, list[_Decoding]]:
        [decoding], words = states, prev_word.asnumpy()
        if decoding.parents is None:
            rows, (outputs, attention) = np.arange(len(words)), decoding.step(words[decoding.rows], step)
            graphs = array(rows // self.beam_size, self.device)
            *outputs, attention = (output.take(graphs) for output in (*outputs, attention))
        else:
            graphs = np.arange(len(words)) // self.beam_size
            is_open = (words != PAD) & (words != EOS) & (step <= self._limits[graphs])
            rows = np.flatnonzero(is_open & np.isin(graphs, decoding.graphs))
            rows = rows if len(rows) else decoding.rows[:1]  # none, if pruned
            decoding.keep(rows, decoding.parents, step)
            self._steering.advance(decoding.parents, words)
            outputs, attention = decoding.step(words[rows], step)
        probabilities = self._steered(outputs, attention, rows, len(words))
        costs = np.full((len(words), probabilities.shape[1]), np.log(probabilities.shape[1]), np.float32)
        attentions = np.zeros((len(words), source_length), np.float32)
        costs[rows], attentions[rows] = _costs(probabilities), attention.asnumpy()
        return array(costs, self.context), array(attentions, self.context), states

    def _steered(self, outputs: list[Any], attention: Any, rows: np.ndarray, num_rows: int) -> np.ndarray:
        """The probabilities that the beam chooses by: those of each row's best words, or of all."""
        if self._is_short and self._steering.has_only_penalties and gpus.is_gpu(self.device):
            mixed = outputs[0] if len(outputs) == 1 else (-self.interpolation_func(outputs)).exp()
            return self._top.choose_on_gpu(mixed, self._steering.penalties(rows), rows, num_rows)
        probabilities = self.mixed(outputs)
        self._steering.steer(probabilities, attention.asnumpy(), rows)
        if self._is_short:
            return self._top.choose(probabilities, rows, num_rows)
        if self.sample is not None:
            probabilities /= np.maximum(probabilities.sum(axis=1, keepdims=True), _LEAST_COST)
        return probabilities


def _costs(probabilities: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.maximum(-np.log(probabilities), _LEAST_COST)
