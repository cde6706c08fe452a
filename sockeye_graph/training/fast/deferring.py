"""One product for a recurrent weight's gradient, in the place of one for each step.

A step has as many rows as the batch has graphs. Its share of the weight's gradient takes little arithmetic, but it
is written and added up at the weight's full size, which costs more than the rest of the step. So the steps are kept
from that: each adds its part of a `tap` of zeros to its result instead. The backward pass leaves the gradients G of
all results in the tap, the steps' inputs X come out as one more output, and the weight's gradient is GᵀX.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from math import prod
from typing import Any

import mxnet as mx

from ...encoders.layers import Symbol, for_each_row, multiply
from .rewriting import Node

_SMALLEST = 250_000  # elements of a weight
_FEWEST_STEPS = 4


def _weight(node: Node) -> str:
    return node.sources[1][1]


def _bias(node: Node) -> str | None:
    return node.sources[2][1] if len(node.sources) > 2 else None


def _tap(weight: str) -> str:
    return f"{weight}_tap_shared"


class Deferral:
    def __init__(self, products: Sequence[Node], rows: int, fixed: Container[str]) -> None:
        """Chooses the weights, from the `FullyConnected` nodes of the largest batch, which has that many rows."""
        uses = defaultdict(list)
        for node in products:
            uses[_weight(node)].append(node)
        self._biases = {
            weight: _bias(nodes[0])
            for weight, nodes in uses.items()
            if len(nodes) >= _FEWEST_STEPS
            and prod(nodes[0].shapes[1]) >= _SMALLEST
            and len(set(map(_bias, nodes))) == 1
            and all(node.shapes[0] == (rows, node.shapes[1][1]) for node in nodes)
            and all(op == "null" and name not in fixed for op, name in nodes[0].sources[1:])
        }
        self.taps = list(map(_tap, self._biases))

    def begin(self, products: Sequence[Node]) -> None:
        """Prepares for `rule` to meet the nodes of a symbol."""
        self._steps = Counter(map(_weight, products))
        self._inputs: dict[str, list[Symbol]] = {weight: [] for weight in self._biases}

    def rule(self, node: Node) -> Symbol | None:
        if (weight := _weight(node)) not in self._biases:
            return None
        (data, matrix, *bias), steps, rows = node.inputs, self._steps[weight], node.shapes[0][0]
        shape = steps * rows, node.shapes[1][0]
        tap = mx.sym.Variable(_tap(weight), shape=shape, dtype="float32")
        if bias:
            biases = mx.sym.BlockGrad(for_each_row(bias[0], tap))
            tap = mx.sym.elemwise_add(tap, biases, name=f"{weight}_biased_shared")
        part = tap.split(steps, axis=0, name=f"{weight}_steps_shared")[len(self._inputs[weight])]
        self._inputs[weight].append(data)
        # The first BlockGrad copies, once. The second is free, and each step needs its own: where eight uses meet,
        # MXNet computes their gradients although nothing needs them.
        copy = mx.sym.BlockGrad(matrix, name=f"{weight}_copy_shared")
        blocked = mx.sym.BlockGrad(copy, attr={"__use__": str(len(self._inputs[weight]))})
        # oneDNN repacks its second factor on every call, so that had better be the small one.
        return multiply(blocked, data, rows).transpose() + part

    def outputs(self) -> list[Symbol]:
        return [mx.sym.BlockGrad(mx.sym.concat(*steps, dim=0).transpose()) for steps in self._inputs.values()]

    def finish(self, executor: Any) -> None:
        """Completes the deferred gradients, after the backward pass."""
        gradients = executor.grad_dict
        for (weight, bias), inputs in zip(self._biases.items(), executor.outputs[-len(self.taps) :], strict=False):
            results = gradients[_tap(weight)].T
            gradients[weight] += mx.nd.FullyConnected(results, inputs, num_hidden=len(inputs), no_bias=True)
            if bias:
                gradients[bias] += mx.nd.dot(results, mx.nd.ones_like(inputs[0]))
