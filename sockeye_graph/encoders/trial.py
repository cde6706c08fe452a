"""An encoder by itself, forward and backward, for the self-test and the benchmarks."""

from typing import Any

import numpy as np

from ..system.gpus import is_gpu
from ..system.runtime import mx
from ..system.threads import one_thread_pool
from .base import GraphEncoder


class Trial:
    """Its parameters, embeddings and output gradient are random, and the same on every device."""

    def __init__(self, encoder: GraphEncoder, source: np.ndarray, context: Any, real_nodes: int = 0) -> None:
        is_real = source[:, :, 0] > 0
        given = {"structure": source[:, :, 1:], "lengths": is_real.sum(axis=1)}
        inputs = mx.sym.var("x"), mx.sym.var("lengths"), source.shape[1], mx.sym.var("structure")
        symbol = encoder.encode(*inputs, real_nodes=real_nodes, on_gpu=is_gpu(context))[0]
        wanted = {name: "null" if name in given else "write" for name in symbol.list_arguments()}
        shapes = {name: given[name].shape for name in given if name in wanted}
        self.executor = symbol.simple_bind(context, wanted, x=(*source.shape[:2], encoder.config.num_embed), **shapes)
        random = np.random.default_rng(0)
        for name, array in sorted(self.executor.arg_dict.items()):
            array[:] = given[name] if name in given else random.normal(0, array.shape[-1] ** -0.5, array.shape)
        self._is_real = is_real[:, :, None]
        self._gradient = mx.nd.array(random.normal(size=self.executor.outputs[0].shape) * self._is_real, context)

    @one_thread_pool()
    def run(self) -> None:
        self.executor.forward(is_train=True)
        self.executor.backward(self._gradient)
        mx.nd.waitall()

    def results(self) -> tuple[np.ndarray, np.ndarray]:
        """The last run's states, and all its gradients in one vector."""
        gradients = [array.asnumpy().ravel() for array in self.executor.grad_arrays if array is not None]
        return self.executor.outputs[0].asnumpy() * self._is_real, np.concatenate(gradients)
