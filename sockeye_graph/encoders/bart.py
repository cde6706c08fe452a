"""BART's encoder (Lewis et al. 2020). Its input is norm(piece + position), and there is no last norm."""

from typing import Any

from ..system.runtime import mx
from .attention import Stack, counting
from .batch import GraphBatch
from .layers import Layers, Symbol, drop, look_up
from .pretrained import PretrainedEncoder, stack_of

_FIRST_ROW = 2  # of the table of positions


class BartEncoder(PretrainedEncoder):
    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        stack, nodes = bart_stack(self, self.config, graphs.on_gpu), graphs.num_nodes
        mask = mx.sym.BlockGrad(stack.source_mask(graphs.lengths, nodes).broadcast_axes(axis=2, size=nodes))
        states = positioned(stack, self.config.shape, embeddings, counting(graphs.lengths, nodes))
        return graphs.spread(self.layers(stack, graphs.compact(states), mask, graphs))

    def get_max_seq_len(self) -> int:
        return self.config.shape["positions"]


def bart_stack(layers: Layers, config: Any, on_gpu: bool) -> Stack:
    return stack_of(layers, config, on_gpu, is_original=True, scale=config.shape["head_size"] ** -0.5, epsilon=1e-5)


def positioned(stack: Stack, shape: Any, embeddings: Symbol, positions: Symbol) -> Symbol:
    size = shape["positions"] + _FIRST_ROW, stack.width
    table = stack.layers.parameter("position_weight", *size)
    scaled = embeddings * stack.width**0.5 if shape["scales_embeddings"] else embeddings
    summed = scaled + look_up(table, positions + _FIRST_ROW, *size)
    return drop(stack.layers.layer_norm("input", summed, stack.width, stack.epsilon), stack.dropout)
