"""Sockeye's scorer, which reads a whole target in one pass."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import mxnet as mx
import numpy as np
from mxnet.ndarray import NDArray
from sockeye import constants as C
from sockeye.inference import BrevityPenalty, LengthPenalty
from sockeye.scoring import ScoringModel

from ..codec.vocabulary import BOS
from ..decoders.device_form import DeviceForm
from .program import KEPT_PROGRAMS, Program


class Scorer(DeviceForm, ScoringModel):
    """It shares a member's parameters, and takes batches of any shape."""

    def __init__(self, config: Any, parameters: dict[str, NDArray], device: Any, temperature: float | None) -> None:
        self._parameters, self._device = parameters, device
        data, labels = [(C.SOURCE_NAME,), (C.TARGET_NAME,)], [(C.TARGET_LABEL_NAME,)]
        penalties = LengthPenalty(0.0), BrevityPenalty(0.0)
        super().__init__(
            device, config, "", [device], data, labels, None, C.SCORING_TYPE_NEGLOGPROB, *penalties, temperature
        )

    def _bind(self, sym_gen: Callable[[tuple[int, int]], Any], *shapes: Any) -> None:
        @lru_cache(KEPT_PROGRAMS)
        def program(nodes: int, steps: int) -> Program:
            (_, distributions), data_names, _ = sym_gen((nodes, steps))
            return Program(distributions, data_names, self._parameters)

        self._program = program

    def _load(self, model_dir: str) -> None:
        """Its parameters are loaded already."""

    def __call__(self, source: np.ndarray, targets: np.ndarray) -> NDArray:
        """(targets * steps, vocabulary): the probabilities at each step, given the target's earlier words."""
        fed = np.concatenate([np.full((len(targets), 1), BOS), targets[:, :-1]], axis=1)
        inputs = (mx.nd.array(values, self._device) for values in (source, fed))
        return self._program(source.shape[1], fed.shape[1])(*inputs)[0].reshape((-3, 0))
