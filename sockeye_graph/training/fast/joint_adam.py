"""Adam's update and the clipping of the norm, for many parameters in one operator.

Python does not wait for the norm. MXNet's operator does, as it copies its factor to the host on each call.
It keeps the moments and the counts where MXNet's Adam does, so a run can move between a CPU and a GPU.
"""

from math import sqrt
from typing import Any

import mxnet as mx
from sockeye import constants as C

from ...system import gpus

# The operator skips a step whose factor is 0 or NaN. With this one, a gradient that is not finite shows as divergence.
_LEAST_FACTOR = 1e-30
_AT_ONCE = 50  # parameters; the most that the operator takes


def suits(config: Any, contexts: list[Any]) -> bool:
    """The operator's weight decay is not Adam's."""
    is_plain = config.name == C.OPTIMIZER_ADAM and not config.params.get("wd")
    return is_plain and len(contexts) == 1 and gpus.is_gpu(contexts[0])


def update(module: Any, most_norm: float | None) -> None:
    """Takes Adam's step, in the place of `module.update()`."""
    group, optimizer = module._exec_group, module._optimizer
    learning = {
        index: (weight, gradient, *_moments(module._updater, index, weight))
        for index, ([weight], [gradient]) in enumerate(zip(group.param_arrays, group.grad_arrays, strict=True))
        if gradient is not None
    }
    if most_norm is None:
        factor = mx.nd.full(1, optimizer.rescale_grad, group.contexts[0])
    else:
        squares = mx.nd.multi_sum_sq(*(arrays[1] for arrays in learning.values()), num_arrays=len(learning))
        factor = most_norm / mx.nd.maximum(squares.sum().sqrt(), most_norm / optimizer.rescale_grad)
        factor = mx.nd.where(factor > 0, factor, mx.nd.ones_like(factor) * _LEAST_FACTOR)
    indices, first, second = list(learning), optimizer.beta1, optimizer.beta2
    optimizer._set_current_context(group.contexts[0].device_id)
    optimizer._update_count(indices)
    counts = [optimizer._index_update_count[index] for index in indices]
    rates = [
        rate * sqrt(1 - second**count) / (1 - first**count)
        for rate, count in zip(optimizer._get_lrs(indices), counts, strict=True)
    ]
    for start in range(0, len(indices), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        weights, *others = zip(*(learning[index] for index in indices[part]), strict=True)
        mx.nd.contrib.multi_adamw_update(
            weights,
            *others,
            factor,
            lrs=rates[part],
            wds=[0] * len(weights),
            etas=[1] * len(weights),
            out=list(weights),
            beta1=first,
            beta2=second,
            epsilon=optimizer.epsilon,
            clip_gradient=optimizer.clip_gradient or -1,
        )


def _moments(updater: Any, index: int, weight: Any) -> Any:
    if index not in updater.states:
        updater.states[index] = updater.optimizer.create_state(index, weight)
    elif not updater.states_synced[index]:
        updater.states[index] = updater.sync_state_context(updater.states[index], weight.context)
    updater.states_synced[index] = True
    return updater.states[index]
