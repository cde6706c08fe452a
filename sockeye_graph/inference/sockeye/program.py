"""Running a symbol without binding it to a shape."""

from collections.abc import Sequence
from typing import Any

import mxnet as mx
from mxnet.ndarray import NDArray

KEPT_PROGRAMS = 24  # each is for one size of source, and holds no arrays between calls


class Program:
    """A symbol that runs on inputs of any batch size. Outputs that are simply inputs are handed back, not copied."""

    def __init__(self, symbol: Any, data_names: Sequence[str], parameters: dict[str, NDArray]) -> None:
        outputs = symbol.list_outputs()
        self._passed = [data_names.index(name) if name in data_names else None for name in outputs]
        computed = mx.sym.Group([symbol[index] for index, place in enumerate(self._passed) if place is None])
        self._inputs = [
            data_names.index(name) if name in data_names else parameters[name] for name in computed.list_inputs()
        ]
        self._run = mx.nd.CachedOp(computed)
        self.unchanged = {place for place in self._passed if place is not None}

    def __call__(self, *data: NDArray) -> list[NDArray]:
        results = self._run(*(data[item] if isinstance(item, int) else item for item in self._inputs))
        computed = iter(results if isinstance(results, list) else [results])
        return [next(computed) if place is None else data[place] for place in self._passed]
