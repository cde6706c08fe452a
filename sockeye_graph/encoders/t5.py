"""T5's encoder (Raffel et al. 2020), with graph adapters (Ribeiro, Zhang and Gurevych 2021).

It reads the linearised graph. After each layer's feed-forward part, an adapter adds

    Wup ggnn_step(Wdown norm(h))

over the pieces, which are joined as their nodes are in the Levi graph. Wup starts at zero, so that training starts
from exactly the pretrained model.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..pretrained.t5 import T5Shape
from ..system.runtime import mx
from .attention import Stack, offsets, real_keys
from .base import GraphEncoder
from .batch import GraphBatch
from .config import EncoderConfig, option, sockeye_option
from .ggnn import GgnnStep
from .layers import Layers, Symbol, drop, multiply

ADAPTER = "adapter_"


@dataclass(frozen=True, kw_only=True)
class T5Config(EncoderConfig):
    shape: Mapping[str, Any]  # the fields of a T5Shape
    graph_adapter: bool = option("--graph-adapter", True, "Add a GGNN step, of --graph-num-hidden, after each layer.")
    low_rank: int = option(
        "--low-rank", 0, "Leave T5 as it is, and learn an addition of this rank to each matrix.", lowest=0
    )
    dropout: float = sockeye_option("--transformer-dropout-prepost", 0.0, is_dropout=True)
    attention_dropout: float = sockeye_option("--transformer-dropout-attention", 0.0, is_dropout=True)
    inner_dropout: float = sockeye_option("--transformer-dropout-act", 0.0, is_dropout=True)


class T5Encoder(GraphEncoder):
    Config = T5Config
    view = "joined"
    is_quadratic = True

    def __init__(self, config: T5Config, prefix: str = "") -> None:
        super().__init__(config, prefix)
        self.shape = T5Shape(**config.shape)

    def get_num_hidden(self) -> int:
        return self.shape.width

    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        shape, stack = self.shape, t5_stack(self, self.shape, self.config, graphs.on_gpu)
        half, apart = shape.position_buckets // 2, offsets(graphs.num_nodes)
        classes = bucket(mx.sym.abs(apart), half, shape.position_reach) + (apart > 0) * half
        table = self.parameter("position_weight", shape.position_buckets, shape.heads)
        allowed = real_keys(graphs.lengths, graphs.num_nodes)
        bias = stack.bias(table, shape.position_buckets, classes, allowed, graphs.num_nodes)

        states = drop(graphs.compact(embeddings), stack.dropout)
        for layer in range(shape.encoder_layers):
            states = stack.encoder_layer(layer, states, bias, graphs)
            if self.config.graph_adapter:
                states = states + self._adapter(f"{ADAPTER}{layer}", stack, states, graphs)
        return graphs.spread(drop(stack.normalize("final", states), stack.dropout))

    def _adapter(self, name: str, stack: Stack, states: Symbol, graphs: GraphBatch) -> Symbol:
        size = self.config.num_hidden
        narrow = self.linear(f"{name}_down", stack.normalize(name, states), stack.width, size)
        narrow = GgnnStep(self, f"{name}_", size, graphs, "relu")(narrow)
        up = self.parameter(f"{name}_up_weight", stack.width, size, init=mx.init.Zero())
        return multiply(narrow, up * ADAPTER_SCALE, stack.width)


# T5's states are tens to thousands in size, so an adapter's output has far to grow before it counts.
ADAPTER_SCALE = 10.0


def t5_stack(layers: Layers, shape: T5Shape, config: Any, on_gpu: bool) -> Stack:
    return Stack(
        layers,
        shape.width,
        shape.heads,
        shape.head_size,
        shape.feed_forward,
        is_gated=shape.is_gated,
        epsilon=shape.epsilon,
        dropout=config.dropout,
        attention_dropout=config.attention_dropout,
        inner_dropout=config.inner_dropout,
        low_rank=config.low_rank,
        on_gpu=on_gpu,
    )


def bucket(distance: Symbol, buckets: int, reach: int) -> Symbol:
    """Half of the buckets hold one distance each. The others widen logarithmically, up to `reach`."""
    exact = buckets // 2
    far = mx.sym.log(mx.sym.maximum(distance, exact) / exact) * ((buckets - exact) / math.log(reach / exact))
    return mx.sym.minimum(mx.sym.minimum(distance, exact) + mx.sym.floor(far + 1e-5), buckets - 1)
