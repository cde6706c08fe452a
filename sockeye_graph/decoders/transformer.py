"""Sockeye's transformer decoder, with a step for searching that projects the source once and not for each word."""

import mxnet as mx
from sockeye.decoder import TransformerDecoder
from sockeye.transformer import TransformerConfig

from ..encoders.attention import Stack
from ..encoders.layers import Layers, Symbol


class SearchingTransformerDecoder(TransformerDecoder):
    """Its states are the source's mask, each layer's keys and values for the source, and then those so far."""

    def __init__(self, config: TransformerConfig, prefix: str) -> None:
        super().__init__(config, prefix)
        self.num_shared_states = 1 + 2 * config.num_layers
        width, heads = config.model_size, config.attention_heads
        self.stack = Stack(Layers(prefix), width, heads, width // heads, 0, scale=(width // heads) ** -0.5)

    def init_states(self, source: Symbol, lengths: Symbol, nodes: int) -> list[Symbol]:
        parts = [part for layer in self.layers for part in (layer.enc_attention.ff_k, layer.enc_attention.ff_v)]
        return [self.stack.source_mask(lengths, nodes), *(self.stack.split(part(source)) for part in parts)]

    def state_variables(self, step: int) -> list[Symbol]:
        parts = ("source", "own") if step > 1 else ("source",)
        names = [f"{part}_{layer}_{kind}" for part in parts for layer in range(len(self.layers)) for kind in "kv"]
        return [mx.sym.Variable(name) for name in ("source_mask", *names)]

    def same_step_as(self, step: int) -> int:
        return min(step, 2)

    def decode_step(
        self, step: int, previous: Symbol, nodes: int, mask: Symbol, *heads: Symbol
    ) -> tuple[Symbol, Symbol, list[Symbol], None]:
        stack, count = self.stack, 2 * len(self.layers)
        for_source, so_far = heads[:count], heads[count:]
        kept: list[Symbol] = []
        position = mx.sym.contrib.arange_like(so_far[0], start=1, axis=2).max() if so_far else mx.sym.zeros(1)
        states = self.pos_embedding.encode_positions(position.reshape((1,)), previous).expand_dims(1)
        for number, layer in enumerate(self.layers):
            self_attention, cross, both = layer.self_attention, layer.enc_attention, slice(2 * number, 2 * number + 2)
            projected = self_attention.ff_in(layer.pre_self_attention(states, None))
            queries, *latest = projected.reshape((0, 3 * stack.heads, 1, -1)).split(3, axis=1)
            kept += [mx.sym.concat(*pair, dim=2) for pair in zip(so_far[both], latest, strict=False)] or latest
            states = layer.post_self_attention(
                self_attention.ff_out(stack.attend(None, queries, *kept[both])[0]), states
            )

            queries = stack.split(stack.by_graph(cross.ff_q(layer.pre_enc_attention(states, None)).reshape((0, -1))))
            bias = mx.sym.broadcast_like(mask, queries, lhs_axes=(2,), rhs_axes=(2,))
            mixed, weights = stack.attend(bias, queries, *for_source[both])
            states = layer.post_enc_attention(cross.ff_out(stack.by_hypothesis(mixed).expand_dims(1)), states)
            states = layer.post_ff(layer.ff(layer.pre_ff(states, None)), states)
            states = layer.lhuc(states) if layer.lhuc else states
        attention = stack.by_hypothesis(weights.mean(axis=1))
        return self.final_process(states, None).reshape((0, -1)), attention, [mask, *for_source, *kept], None
