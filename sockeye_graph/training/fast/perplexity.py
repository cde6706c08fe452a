"""The perplexity, read some batches late, so that a GPU has work while Python prepares more."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import mxnet as mx
import numpy as np

from ...codec.vocabulary import PAD

_LEAST = 1e-10


class LatePerplexity(mx.metric.Perplexity):
    """`sum_metric` and `num_inst` lack the last `delay` updates, until `get` is called."""

    def __init__(self, usual: Any, delay: int) -> None:
        self._delay = delay
        super().__init__(PAD, name=usual.name, output_names=usual.output_names, label_names=usual.label_names)

    def reset(self) -> None:
        super().reset()
        self._unread: deque[tuple[Any, Any]] = deque()

    def update(self, labels: Sequence[Any], predictions: Sequence[Any]) -> None:
        for label, prediction in zip(labels, predictions, strict=True):
            words = label.reshape(-1)
            self._unread.append((words, prediction.pick(words.as_in_context(prediction.context))))
        self._read(self._delay)

    def get(self) -> tuple[str, float]:
        self._read(0)
        return super().get()

    def _read(self, left: int) -> None:
        while len(self._unread) > left:
            words, chances = (array.asnumpy() for array in self._unread.popleft())
            self.sum_metric -= float(np.log(np.maximum(chances[words != PAD], _LEAST)).sum())
            self.num_inst += np.count_nonzero(words != PAD)
