"""A pretrained output layer, over only the pieces that a text can need: those of training, and each graph's own."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import mxnet as mx
from mxnet.ndarray import NDArray

from ..encoders.attention import MASKED


class Choices(NamedTuple):
    """The first `common` ids, and then each hypothesis's own."""

    common: int
    ids: NDArray  # of all that any graph of the batch adds
    places: NDArray  # (2, hypotheses, own): the row, and the place among `ids`
    padding: NDArray  # (hypotheses, own): 1 where a graph has fewer


class ShortOutput:
    def __init__(self, layer: Any, parameters: Mapping[str, NDArray], temperature: float | None) -> None:
        weight = parameters[layer.w.name]
        self._temperature = temperature
        bias = parameters[layer.b.name]
        self._parts = [weight, bias] if bias.asnumpy().any() else [weight]
        self._first_rows = cache(lambda count: [part[:count] for part in self._parts])

    def __call__(self, states: NDArray, choices: Choices | None) -> NDArray:
        """Probabilities, which do not depend on the other graphs of the batch."""
        logits = _product(states, *(self._first_rows(choices.common) if choices else self._parts))
        if choices:
            graph_logits = mx.nd.gather_nd(
                _product(states, *(part.take(choices.ids) for part in self._parts)), choices.places
            )
            logits = mx.nd.concat(logits, graph_logits + choices.padding * MASKED, dim=1)
        return mx.nd.softmax(logits / self._temperature if self._temperature else logits)


def _product(states: NDArray, weight: NDArray, *bias: NDArray) -> NDArray:
    return mx.nd.FullyConnected(states, weight, *bias, num_hidden=len(weight), no_bias=not bias)
