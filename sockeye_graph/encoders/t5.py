"""T5's encoder (Raffel et al. 2020). Attention has a learned bias for how far apart two positions are."""

import math
from typing import Any

from ..pretrained.t5 import T5Shape
from ..system.runtime import mx
from .attention import Stack, offsets, real_keys
from .batch import GraphBatch
from .layers import Layers, Symbol, drop
from .pretrained import PretrainedEncoder, stack_of


class T5Encoder(PretrainedEncoder):
    adapter_scale = 10.0  # T5's states are tens to thousands in size, so an adapter's output has far to grow

    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        shape, stack = T5Shape(**self.config.shape), t5_stack(self, self.config, graphs.on_gpu)
        half, apart = shape.position_buckets // 2, offsets(graphs.num_nodes)
        classes = bucket(mx.sym.abs(apart), half, shape.position_reach) + (apart > 0) * half
        table = self.parameter("position_weight", shape.position_buckets, shape.heads)
        allowed = real_keys(graphs.lengths, graphs.num_nodes)
        bias = stack.bias(table, shape.position_buckets, classes, allowed, graphs.num_nodes)

        states = self.layers(stack, drop(graphs.compact(embeddings), stack.dropout), bias, graphs)
        return graphs.spread(drop(stack.normalize("final", states), stack.dropout))


def t5_stack(layers: Layers, config: Any, on_gpu: bool) -> Stack:
    """T5's weights are large, so a low-rank product with an A of the usual size would be slow to count."""
    return stack_of(
        layers, config, on_gpu, is_gated=config.shape["is_gated"], epsilon=config.shape["epsilon"], rank_gain=6
    )


def bucket(distance: Symbol, buckets: int, reach: int) -> Symbol:
    """Half of the buckets hold one distance each. The others widen logarithmically, up to `reach`."""
    exact = buckets // 2
    far = mx.sym.log(mx.sym.maximum(distance, exact) / exact) * ((buckets - exact) / math.log(reach / exact))
    return mx.sym.minimum(mx.sym.minimum(distance, exact) + mx.sym.floor(far + 1e-5), buckets - 1)
