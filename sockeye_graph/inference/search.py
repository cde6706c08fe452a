"""Sockeye's translator, driven one batch of source tensors at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import mxnet as mx
import numpy as np
from sockeye import constants as C
from sockeye import inference

from ..vocabulary import BOS, PAD
from .member import Member


@dataclass(frozen=True)
class SearchSettings:
    """The fields are named after the flags of sockeye-graph-translate. None stands for the model's own choice."""

    beam_size: int | None = None
    nbest_size: int = 1
    batch_size: int = 32
    bucket_width: int = 10
    ensemble_mode: str = "linear"
    softmax_temperature: float | None = None
    length_penalty_alpha: float = 1.0
    length_penalty_beta: float = 0.0
    brevity_penalty_type: str = C.BREVITY_PENALTY_NONE
    brevity_penalty_weight: float = 1.0
    brevity_penalty_constant_length_ratio: float = 0.0
    max_output_length_num_stds: int = C.DEFAULT_NUM_STD_MAX_OUTPUT_LENGTH
    beam_prune: float = 0.0
    beam_search_stop: str = C.BEAM_SEARCH_STOP_ALL
    skip_topk: bool = False
    sample: int | None = None
    avoid_list: str | None = None
    strip_unknown_words: bool = False
    replace_unk: bool | None = None
    join_bpe: bool | None = None
    store_beam: bool = False


class Search(inference.Translator):
    def __init__(self, members: Sequence[Member], vocab: dict[str, int], settings: SearchSettings) -> None:
        kind, ratio = settings.brevity_penalty_type, -1.0
        if kind == C.BREVITY_PENALTY_CONSTANT:
            observed = sum(member.length_ratio_mean for member in members) / len(members)
            ratio = settings.brevity_penalty_constant_length_ratio or observed
        super().__init__(
            context=members[0].context,
            ensemble_mode=settings.ensemble_mode,
            bucket_source_width=0,
            length_penalty=inference.LengthPenalty(settings.length_penalty_alpha, settings.length_penalty_beta),
            beam_prune=settings.beam_prune,
            beam_search_stop=settings.beam_search_stop,
            models=members,
            source_vocabs=[],
            target_vocab=vocab,
            nbest_size=settings.nbest_size,
            avoid_list=settings.avoid_list,
            store_beam=settings.store_beam,
            skip_topk=settings.skip_topk,
            sample=settings.sample,
            constant_length_ratio=ratio,
            brevity_penalty=inference.BrevityPenalty(
                0.0 if kind == C.BREVITY_PENALTY_NONE else settings.brevity_penalty_weight
            ),
        )

    def decode(self, source: np.ndarray, max_lengths: Sequence[int]) -> list[inference.Translation]:
        """Beam search, with a limit on each graph's output that does not depend on the rest of the batch."""
        nothing = [None] * len(source)
        limits = mx.nd.array(max_lengths, self.context, dtype="int32")
        return self._translate_nd(mx.nd.array(source, self.context), source.shape[1], None, nothing, nothing, limits)

    def force(self, source: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The score that beam search would give each target. Targets end in EOS, then PAD. It needs a beam of 1."""
        states, expected_lengths = self._encode(mx.nd.array(source, self.context), source.shape[1])
        previous = mx.nd.full(len(source), BOS, self.context, dtype="int32")
        costs = np.zeros(len(source))
        for step, words in enumerate(targets.T, 1):
            scores, _, states = self._decode_step(previous, step, source.shape[1], states, [], [])
            previous = mx.nd.array(words, self.context, dtype="int32")
            costs += np.where(words == PAD, 0, mx.nd.pick(scores, previous).asnumpy())
            for state in states:
                state.states = [array.copy() for array in state.states]  # the next step overwrites them
        lengths = (targets != PAD).sum(axis=1) - 1
        return np.array(
            [
                cost / self.length_penalty.get(length) - self.brevity_penalty.get(length, expected)
                for cost, length, expected in zip(costs, lengths, expected_lengths.asnumpy()[:, 0], strict=True)
            ]
        )

    def _encode(self, sources: Any, source_length: int) -> tuple[Any, Any]:
        """Sockeye expects an output length in proportion to the padded input; this makes it the real input."""
        states, expected_lengths = super()._encode(sources, source_length)
        real_share = (sources[:, :, 0] != PAD).mean(axis=1, keepdims=True)
        return states, expected_lengths * real_share.repeat(self.beam_size, axis=0)
