"""Running a symbol without binding it to a shape."""

from collections.abc import Sequence
from typing import Any

import mxnet as mx
import numpy as np
from mxnet.ndarray import NDArray

KEPT_PROGRAMS = 24  # each is for one size of source, and holds no arrays between calls
_BULK = 15  # operators that are handed to the engine together. It runs them while the next are prepared.


class ShapeError(ValueError):
    pass


def array(values: Any, context: Any, dtype: Any = np.float32) -> NDArray:
    """Makes an array as `mx.nd.array` does, without its slow way through indexing."""
    values = np.asarray(values, dtype)
    result = mx.nd.ndarray.empty(values.shape, context, dtype)
    result._sync_copyfrom(values)
    return result


class Program:
    """A symbol that runs on inputs of any batch size. Outputs that are simply inputs are handed back, not copied."""

    def __init__(self, symbol: Any, data_names: Sequence[str], parameters: dict[str, NDArray]) -> None:
        outputs = symbol.list_outputs()
        self._passed = [data_names.index(name) if name in data_names else None for name in outputs]
        computed = mx.sym.Group([symbol[index] for index, place in enumerate(self._passed) if place is None])
        self._inputs = [
            data_names.index(name) if name in data_names else parameters[name] for name in computed.list_inputs()
        ]
        self._symbol, self._run = computed, mx.nd.CachedOp(computed, [("forward_bulk_size", _BULK)])
        self.unchanged = {place for place in self._passed if place is not None}

    def __call__(self, *data: NDArray) -> list[NDArray]:
        inputs = [data[item] if isinstance(item, int) else item for item in self._inputs]
        try:
            results = self._run(*inputs)
        except mx.MXNetError:
            self._require_shapes(inputs)
            raise
        computed = iter(results if isinstance(results, list) else [results])
        return [next(computed) if place is None else data[place] for place in self._passed]

    def _require_shapes(self, inputs: Sequence[NDArray]) -> None:
        try:
            self._symbol.infer_shape(
                **{name: given.shape for name, given in zip(self._symbol.list_inputs(), inputs, strict=True)}
            )
        except mx.MXNetError as error:
            raise ShapeError("a parameter has the wrong shape") from error
