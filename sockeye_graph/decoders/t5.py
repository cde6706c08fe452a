"""T5's decoder (Raffel et al. 2020). Only its attention to earlier positions has a bias for how far they are.

Where the output layer is the embedding table, the final states are scaled by width^-0.5.
"""

import mxnet as mx
from sockeye import constants as C
from sockeye.decoder import Decoder

from ..encoders.layers import Symbol, drop
from ..encoders.t5 import bucket, t5_stack
from ..pretrained.t5 import T5Shape
from .pretrained import PretrainedDecoder, PretrainedDecoderConfig


class T5DecoderConfig(PretrainedDecoderConfig):
    pass


@Decoder.register(T5DecoderConfig, f"{C.DECODER_PREFIX}t5_")
class T5Decoder(PretrainedDecoder):
    new_stack = t5_stack

    def first_state(self, source: Symbol, lengths: Symbol, nodes: int, start: Symbol) -> Symbol:
        """The result of the first step alone, without projecting the source to keys and values.

        A lone position attends only to itself. For each head, q·(Wk y) = (Wkᵀ q)·y and Σ a (Wv y) = Wv (Σ a y).
        """
        stack, shape, states = self.stack, T5Shape(**self.shape), start
        mask = stack.source_mask(lengths, nodes).reshape((0, 0, -1))
        for layer in self.layers:
            value = stack.to_heads(f"{layer}_self_value", stack.normalize(f"{layer}_self", states))
            states = stack.add_heads(f"{layer}_self", states, value)
            keys, values = (
                stack.layers.parameter(
                    f"{layer}_cross_{part}_weight", shape.heads * shape.head_size, shape.width
                ).reshape((shape.heads, -1, shape.width))
                for part in ("key", "value")
            )
            queries = self._source_queries(layer, states).reshape((0, shape.heads, -1)).swapaxes(0, 1)
            scores = mx.sym.batch_dot(mx.sym.batch_dot(queries, keys).swapaxes(0, 1), source, transpose_b=True)
            mixed = mx.sym.batch_dot(mx.sym.softmax(scores + mask), source).swapaxes(0, 1)
            mixed = mx.sym.batch_dot(mixed, values, transpose_b=True).swapaxes(0, 1).reshape((0, 1, -1))
            states = stack.add_feed(f"{layer}_feed", stack.add_heads(f"{layer}_cross", states, mixed))
        return self._finish(states).reshape((0, -1))

    def _own_bias(self, behind: Symbol, allowed: Symbol, steps: int = 0) -> Symbol:
        shape = T5Shape(**self.shape)
        table = self.stack.layers.parameter("position_weight", shape.position_buckets, shape.heads)
        classes = bucket(mx.sym.relu(behind), shape.position_buckets, shape.position_reach)
        return self.stack.bias(table, shape.position_buckets, classes, allowed, steps)

    def _finish(self, states: Symbol) -> Symbol:
        states = drop(self.stack.normalize("final", states), self.stack.dropout)
        return states * self.stack.width**-0.5 if self.shape["scales_output"] else states
