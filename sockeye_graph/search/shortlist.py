"""Sockeye's top-k, run on a few words for each hypothesis and not on the whole vocabulary.

No more continuations of one hypothesis can enter the beam than it has places, so the result is the same. The first
column stands for PAD, as Sockeye expects.
"""

from collections.abc import Sequence
from typing import Any

import mxnet as mx
import numpy as np
from sockeye.inference import TopK

from .program import array
from .steering import Penalties

_CACHED = 130_000  # numbers that stay in the processor's cache from one pass over them to the next


class Shortlist(TopK):
    def __init__(self, size: int) -> None:
        super().__init__(size, size + 1)
        self.size, self._words = size, np.zeros((0, 0), np.int32)

    def choose(self, probabilities: np.ndarray, rows: np.ndarray, num_rows: int) -> np.ndarray:
        """Notes the best words of `rows`, and returns their probabilities. It spoils `probabilities`."""
        best = self._blank(rows, num_rows)
        height = max(1, _CACHED // probabilities.shape[1])
        for top in range(0, len(rows), height):
            part = slice(top, top + height)
            block, row_numbers = probabilities[part], np.arange(len(rows[part]))
            for column in range(1, self.size + 1):  # vectorised, this is several times faster than any top-k
                self._words[rows[part], column] = words = block.argmax(axis=1)
                best[part, column] = block[row_numbers, words]
                block[row_numbers, words] = 0
        return best

    def choose_on_gpu(
        self, probabilities: Any, penalties: Sequence[Penalties], rows: np.ndarray, num_rows: int
    ) -> np.ndarray:
        """The same, after the penalties. Only the best words leave the GPU."""
        if (listed := np.concatenate([np.zeros((3, 0)), *penalties], axis=1)).size:
            sent = array(listed, probabilities.context)
            costs = mx.nd._internal._backward_gather_nd(sent[2], sent[:2], shape=probabilities.shape)
            probabilities = probabilities / costs.exp()
        top = mx.nd.stack(*probabilities.topk(k=self.size, ret_typ="both")).asnumpy()
        best = self._blank(rows, num_rows)
        best[:, 1:], self._words[rows, 1:] = top[0], top[1] * (top[0] > 0)
        return best

    def _blank(self, rows: np.ndarray, num_rows: int) -> np.ndarray:
        self._words = np.zeros((num_rows, self.size + 1), np.int32)
        return np.zeros((len(rows), self.size + 1), np.float32)

    def forward(self, scores: Any, offset: Any) -> tuple[Any, Any, Any]:
        rows, columns, values = super().forward(scores, offset)
        words = self._words[rows.asnumpy(), columns.asnumpy()]
        return rows, array(words, scores.context, np.int32), values
