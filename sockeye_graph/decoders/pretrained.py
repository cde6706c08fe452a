"""A pretrained transformer's decoder. Each layer attends to the earlier positions, then to the source, and then feeds
forward, as in encoders/attention.py.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import mxnet as mx
from sockeye import constants as C
from sockeye.config import Config
from sockeye.decoder import Decoder

from ..encoders.attention import MASKED, Stack, counting, offsets
from ..encoders.layers import Layers, Symbol, drop


class PretrainedDecoderConfig(Config):
    """The fields, and each subclass's name, are part of the model format."""

    def __init__(
        self, shape: dict[str, Any], dropout: float, attention_dropout: float, inner_dropout: float, low_rank: int = 0
    ) -> None:
        super().__init__()
        self.shape = shape
        self.num_layers = shape["decoder_layers"]
        self.dropout = dropout
        self.attention_dropout = attention_dropout
        self.inner_dropout = inner_dropout
        self.low_rank = low_rank


class PretrainedDecoder(Decoder):
    """In a search, each graph has the source's mask, each layer's keys and values for the source, and each layer's
    keys and values of all its hypotheses so far. The beam never reorders those, so a step copies them only once.

    Each hypothesis has their ages: how many steps ago it wrote each, or a negative number for another's. They start
    with one place that is nobody's, so that the first step is like any other.
    """

    new_stack: ClassVar[Callable[[Layers, Any, bool], Stack]]

    def __init__(self, config: PretrainedDecoderConfig, prefix: str, on_gpu: bool = False) -> None:
        super().__init__(C.DTYPE_FP32)
        self.shape = config.shape
        self.stack = type(self).new_stack(Layers(prefix), config, on_gpu)
        self.layers = range(config.num_layers)
        self.num_shared_states = 1 + 4 * config.num_layers

    def get_num_hidden(self) -> int:
        return self.stack.width

    def decode_sequence(
        self, source: Symbol, lengths: Symbol, nodes: int, target: Symbol, target_lengths: Symbol, steps: int
    ) -> tuple[Symbol, None]:
        stack, behind = self.stack, -offsets(steps)
        each_row = mx.sym.ones_like(lengths).reshape((-1, 1, 1))
        own_bias = self._own_bias(behind, mx.sym.broadcast_mul(behind >= 0, each_row), steps)
        source_bias = mx.sym.BlockGrad(stack.source_mask(lengths, nodes).broadcast_axes(axis=2, size=steps))
        states = self._start(target, counting(lengths, steps))
        for layer in self.layers:
            mixed, _ = stack.attend(own_bias, *map(stack.split, self._own_parts(layer, states)))
            states = stack.add_heads(f"{layer}_self", states, mixed)
            queries = stack.split(self._source_queries(layer, states))
            mixed, _ = stack.attend(source_bias, queries, *self._source_heads(layer, source))
            states = stack.add_feed(f"{layer}_feed", stack.add_heads(f"{layer}_cross", states, mixed))
        return self._finish(states), None

    def init_states(self, source: Symbol, lengths: Symbol, nodes: int) -> list[Symbol]:
        stack = self.stack
        empty = mx.sym.zeros_like(lengths).reshape((-1, 1, 1, 1)).broadcast_to((0, stack.heads, 1, stack.head_size))
        for_source = [heads for layer in self.layers for heads in self._source_heads(layer, source)]
        ages = mx.sym.ones_like(lengths).reshape((-1, 1)) * MASKED
        return [self.stack.source_mask(lengths, nodes), *for_source, *(empty + 0 for _ in for_source), ages]

    def state_variables(self, target_max_length: int) -> list[Symbol]:
        names = [f"{part}_{layer}_{kind}" for part in ("source", "own") for layer in self.layers for kind in "kv"]
        return [mx.sym.Variable(name) for name in ("source_mask", *names, "ages")]

    def same_step_as(self, step: int) -> int:
        return 1

    def decode_step(
        self, step: int, previous: Symbol, nodes: int, mask: Symbol, *rest: Symbol
    ) -> tuple[Symbol, Symbol, list[Symbol], None]:
        """`previous` has a row for each hypothesis."""
        stack, count = self.stack, 2 * len(self.layers)
        for_source, so_far, ages = rest[:count], list(rest[count:-1]), self._aged(rest[-1])
        own_bias = self._own_bias(ages, ages >= 0)
        source_bias = mx.sym.broadcast_like(mask, own_bias, lhs_axes=(2,), rhs_axes=(2,))
        states = self._start(previous, stack.by_hypothesis(ages).max(axis=1))  # its oldest place is its first
        for layer in self.layers:
            both, name = slice(2 * layer, 2 * layer + 2), f"{layer}_self"
            queries, *latest = (stack.split(stack.by_graph(part)) for part in self._own_parts(layer, states))
            so_far[both] = [mx.sym.concat(old, new, dim=2) for old, new in zip(so_far[both], latest, strict=True)]
            mixed, _ = stack.attend(own_bias, queries, *so_far[both])
            states = stack.add_heads(name, states, stack.by_hypothesis(mixed))

            queries = stack.split(stack.by_graph(self._source_queries(layer, states)))
            mixed, weights = stack.attend(source_bias, queries, *for_source[both])
            states = stack.add_heads(f"{layer}_cross", states, stack.by_hypothesis(mixed))
            states = stack.add_feed(f"{layer}_feed", states)
        attention = stack.by_hypothesis(weights.mean(axis=1))
        return self._finish(states), attention, [mask, *for_source, *so_far, stack.by_hypothesis(ages)], None

    def _aged(self, ages: Symbol) -> Symbol:
        """(graphs, hypotheses, places), with a new place for each hypothesis."""
        older = self.stack.by_graph(ages + 1)
        ranks = mx.sym.contrib.arange_like(older, axis=1)
        new = mx.sym.broadcast_not_equal(ranks.reshape((1, -1, 1)), ranks.reshape((1, 1, -1))) * MASKED
        return mx.sym.concat(older, mx.sym.broadcast_like(new, older, lhs_axes=(0,), rhs_axes=(0,)), dim=2)

    def state_shapes(self, *sizes: int) -> list[Any]:
        raise NotImplementedError("a search takes the shapes from the states themselves")

    def reset(self) -> None:
        """It keeps nothing between symbols."""

    def _own_parts(self, layer: int, states: Symbol) -> list[Symbol]:
        stack, name = self.stack, f"{layer}_self"
        normal = stack.normalize(name, states)
        return [stack.to_heads(f"{name}_{part}", normal) for part in ("query", "key", "value")]

    def _source_queries(self, layer: int, states: Symbol) -> Symbol:
        return self.stack.to_heads(f"{layer}_cross_query", self.stack.normalize(f"{layer}_cross", states))

    def _source_heads(self, layer: int, source: Symbol) -> list[Symbol]:
        return [self.stack.split(self.stack.to_heads(f"{layer}_cross_{part}", source)) for part in ("key", "value")]

    def _own_bias(self, behind: Symbol, allowed: Symbol, steps: int = 0) -> Symbol:
        """(batch, heads, queries, keys), from how far each key is behind each query. A search's step has 0 `steps`."""
        raise NotImplementedError

    def _start(self, embeddings: Symbol, positions: Symbol) -> Symbol:
        return drop(embeddings, self.stack.dropout)

    def _finish(self, states: Symbol) -> Symbol:
        return states
