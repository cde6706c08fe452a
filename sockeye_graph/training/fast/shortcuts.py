"""Equal expressions for operators whose CPU kernels are slow, mostly in the backward pass.

MXNet sums a broadcast's gradient one element at a time, and copies as slowly along the last axis. `take`,
`L2Normalization` and copies along an inner axis are five to ten times as fast.
"""

from math import prod

import mxnet as mx

from ...counting import ceil_div
from ...encoders.layers import Symbol, for_each_row, multiply
from .rewriting import Node, Rule

_SMALLEST = 20_000  # elements. Below that, more operators cost more than they save.
_BLOCK, _POOL = 32, 512


def rules(pools_dropout: bool) -> dict[str, Rule]:
    chosen = {"LayerNorm": _layer_norm, "SliceChannel": _split, "Concat": _concat, "broadcast_add": _add_constant}
    if pools_dropout:
        chosen["Dropout"] = _pooled_dropout
    return {op: _if_large(rule) for op, rule in chosen.items()}


def _if_large(rule: Rule) -> Rule:
    return lambda node: rule(node) if prod(node.shapes[0]) >= _SMALLEST else None


def _is_last(node: Node, key: str, default: int) -> bool:
    return int(node.attrs.get(key, default)) in (-1, len(node.shapes[0]) - 1)


def _layer_norm(node: Node) -> Symbol | None:
    if not _is_last(node, "axis", -1) or node.attrs.get("output_mean_var") == "True":
        return None
    (data, gamma, beta), size = node.inputs, node.shapes[0][-1]
    rows = data.reshape((-1, size))
    means = multiply(multiply(rows, mx.sym.full((1, size), 1 / size), 1), mx.sym.ones((size, 1)), size)
    unit = mx.sym.L2Normalization(rows - means, eps=size * float(node.attrs.get("eps", 1e-5)))
    return (unit * for_each_row(gamma * size**0.5, rows) + for_each_row(beta, rows)).reshape(node.shapes[0])


def _split(node: Node) -> Symbol | None:
    count, shape = int(node.attrs["num_outputs"]), node.shapes[0]
    if not _is_last(node, "axis", 1) or count == shape[-1]:
        return None
    parts = node.inputs[0].reshape((-1, count, shape[-1] // count)).split(count, axis=1)
    return mx.sym.Group([part.reshape((*shape[:-1], -1)) for part in parts])


def _concat(node: Node) -> Symbol | None:
    shape = node.shapes[0]
    if not _is_last(node, "dim", 1) or len(set(node.shapes)) > 1:
        return None
    parts = (part.reshape((-1, 1, shape[-1])) for part in node.inputs)
    return mx.sym.concat(*parts, dim=1).reshape((*shape[:-1], -1))


def _add_constant(node: Node) -> Symbol | None:
    """Attention's masks, whose gradient `broadcast_add` would sum although nothing needs it."""
    (data, other), shape = node.inputs, node.shapes[0]
    is_smaller = len(node.shapes[1]) == len(shape) and all(a >= b for a, b in zip(*node.shapes, strict=True))
    if node.sources[1][0] != "BlockGrad" or not is_smaller:
        return None
    return data + mx.sym.BlockGrad(other.broadcast_to(shape))


def _pooled_dropout(node: Node) -> Symbol | None:
    """Each element is dropped as often as ever, but the mask is put together from a small pool of random blocks."""
    if node.attrs.keys() - {"p", "cudnn_off"}:
        return None
    shape = node.shapes[0]
    pool = mx.sym.Dropout(mx.sym.ones((_POOL, _BLOCK)), **node.attrs)
    blocks = mx.sym.take(pool, mx.sym.random.uniform(0, _POOL, ceil_div(prod(shape), _BLOCK))).reshape((-1,))
    mask = blocks.slice((0,), (prod(shape),)) if prod(shape) % _BLOCK else blocks
    return node.inputs[0] * mx.sym.BlockGrad(mask.reshape(shape))
