"""Parameters, and the small operations that encoders and decoders are written in."""

from collections.abc import Callable
from itertools import count
from typing import Any

from ..system.runtime import mx

Symbol = Any  # mxnet.symbol.Symbol


class Layers:
    """Owns parameters whose names share a prefix."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self._parameters: dict[str, Symbol] = {}

    def parameter(self, name: str, *shape: int, **attributes: Any) -> Symbol:
        """The parameter of that name. One that ends in `_weight` starts at random, `_bias` at 0 and `_gamma` at 1."""
        if name not in self._parameters:
            attributes.setdefault("dtype", "float32")  # a GPU's fused operators do not pass types back to their inputs
            self._parameters[name] = mx.sym.Variable(self.prefix + name, shape=shape, **attributes)
        return self._parameters[name]

    def linear(self, name: str, data: Symbol, inputs: int, outputs: int) -> Symbol:
        """An affine layer over the last axis. Calls with the same name share its parameters."""
        weight, bias = self.parameter(f"{name}_weight", outputs, inputs), self.parameter(f"{name}_bias", outputs)
        return mx.sym.FullyConnected(data, weight, bias, num_hidden=outputs, flatten=False)

    def project(self, name: str, data: Symbol, inputs: int, outputs: int) -> Symbol:
        """The same without a bias."""
        return multiply(data, self.parameter(f"{name}_weight", outputs, inputs), outputs)

    def dropout(self, data: Symbol, rate: float) -> Symbol:
        """Zeroes that share of the values in training, and scales up the rest."""
        return drop(data, rate)

    def layer_norm(self, name: str, data: Symbol, size: int, epsilon: float = 1e-5) -> Symbol:
        """gamma * (x - mean(x)) / sqrt(variance(x) + epsilon) + beta, over the last axis (Ba et al. 2016)."""
        gain, shift = self.parameter(f"{name}_gamma", size), self.parameter(f"{name}_beta", size)
        return mx.sym.LayerNorm(data, gain, shift, eps=epsilon)

    def normalize(self, name: str, data: Symbol, size: int, epsilon: float = 1e-6, on_gpu: bool = False) -> Symbol:
        """gamma * x / sqrt(mean(x²) + epsilon), over the last axis.

        On a CPU nothing is broadcast, as there the gradient of that costs as much as a layer's matrix product.
        """
        gain = self.parameter(f"{name}_gamma", size) * size**0.5
        if on_gpu:
            factors = (data.square().sum(axis=-1, keepdims=True) + size * epsilon).rsqrt()
            return mx.sym.broadcast_mul(mx.sym.broadcast_mul(data, factors), gain)
        rows = data.reshape((-1, size))
        return mx.sym.reshape_like(mx.sym.L2Normalization(rows, eps=size * epsilon) * for_each_row(gain, rows), data)


def look_up(table: Symbol, indices: Symbol, rows: int, size: int) -> Symbol:
    """Indices past the table get its last row. On a GPU, the gradient of `take` would go through them one by one."""
    return mx.sym.Embedding(mx.sym.BlockGrad(indices), table, input_dim=rows, output_dim=size)


def constant(symbol: Symbol) -> Callable[[], Symbol]:
    """Gives the symbol for each use. MXNet computes the gradient of what is used eight times, needed or not."""
    uses = count()
    return lambda: mx.sym.BlockGrad(symbol, attr={"__use__": str(next(uses) // 7)})  # equal ones are merged


def for_each_row(vector: Symbol, rows: Symbol) -> Symbol:
    first = mx.sym.BlockGrad(mx.sym.contrib.arange_like(rows, axis=0) * 0)
    return mx.sym.take(vector.reshape((1, -1)), first)


def multiply(data: Symbol, weight: Symbol, outputs: int) -> Symbol:
    """data @ weight.T. `FullyConnected` runs on oneDNN, where `dot` may get a kernel five times slower."""
    return mx.sym.FullyConnected(data, weight, num_hidden=outputs, no_bias=True, flatten=False)


def activate(data: Symbol, function: str) -> Symbol:
    """`Activation` runs on oneDNN too, and is 10 to 40 times faster than the operators `sigmoid` and `tanh`."""
    return mx.sym.Activation(data, act_type=function)


def chunks(data: Symbol, parts: int, size: int) -> list[Symbol]:
    """Cuts the last of three axes. `split` is ten times faster on an inner axis, and four times faster than slices."""
    return list(data.reshape((0, 0, parts, size)).split(parts, axis=2, squeeze_axis=True))


def drop(data: Symbol, share: float) -> Symbol:
    return mx.sym.Dropout(data, p=share, cudnn_off=True) if share else data
