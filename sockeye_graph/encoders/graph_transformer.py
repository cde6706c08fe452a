"""A transformer that sees the graph (after Schmitt et al. 2021).

Every node attends to every node, so far ones meet in one layer. Each head adds two learned biases, which all
layers share:

    path     the length of the shortest path from parent to child, signed by its direction and capped; or none
    offset   how far apart two pieces of one label are, or two words with --sequential-edges; or neither

    h = Win x + position(distance from the root)
    h = h + attend(norm(h));  h = h + feed(norm(h))     for each layer, as in attention.py
    output = norm(h)

Of every four heads, three have an initial bias: towards a node's own label, its children, and its parents.
Time and memory grow with the square of the nodes. Nothing depends on their order.
"""

from dataclasses import dataclass

import numpy as np

from ..graphs.graph import LEFT, NEXT, PREVIOUS, REVERSE, RIGHT, SELF
from ..system.runtime import mx
from .attention import Stack, real_keys
from .base import GraphEncoder
from .batch import GraphBatch
from .config import EncoderConfig, option, sockeye_option
from .layers import Symbol, drop, look_up

# Adam moves a weight by about the learning rate in each update. Scaled up, a bias can learn to decide within few.
BIAS_SCALE = 8.0
_INITIAL_BIAS = 4.0
_NOT_DOWNWARD = (SELF, LEFT, RIGHT, NEXT, PREVIOUS, "r", "s")


@dataclass(frozen=True, kw_only=True)
class GraphTransformerConfig(EncoderConfig):
    max_path: int = option("--graph-max-path", 5, "Longer paths share one bias.")
    max_offset: int = option("--graph-max-offset", 8, "Pieces or words further apart share one bias.")
    heads: int = sockeye_option("--transformer-attention-heads", 8)
    feed_forward: int = sockeye_option("--transformer-feed-forward-num-hidden", 2048)
    dropout: float = sockeye_option("--transformer-dropout-prepost", 0.0, is_dropout=True)
    attention_dropout: float = sockeye_option("--transformer-dropout-attention", 0.0, is_dropout=True)
    inner_dropout: float = sockeye_option("--transformer-dropout-act", 0.0, is_dropout=True)

    def __post_init__(self) -> None:
        if self.num_hidden % self.heads:
            raise ValueError(f"--transformer-attention-heads ({self.heads}) must divide its size ({self.num_hidden})")


class GraphTransformer(GraphEncoder):
    Config = GraphTransformerConfig
    is_quadratic = True
    has_model_size = True

    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        config, size = self.config, self.config.num_hidden
        head_size = size // config.heads
        stack = Stack(
            self,
            size,
            config.heads,
            head_size,
            config.feed_forward,
            scale=head_size**-0.5,
            dropout=config.dropout,
            attention_dropout=config.attention_dropout,
            inner_dropout=config.inner_dropout,
            on_gpu=graphs.on_gpu,
        )
        bias = self._bias(stack, graphs)
        states = embeddings * config.num_embed**0.5
        if config.num_embed != size:
            states = self.project("input", states, config.num_embed, size)
        shape = 2 * config.max_path + 2, size  # row 0 is for unreached nodes
        states = states + look_up(self.parameter("position_weight", *shape) * BIAS_SCALE**0.5, graphs.positions, *shape)
        states = drop(graphs.compact(states), config.dropout)
        for layer in range(config.num_layers):
            states = stack.encoder_layer(layer, states, bias, graphs)
        return graphs.spread(stack.normalize("final", states))

    def _bias(self, stack: Stack, graphs: GraphBatch) -> Symbol:
        config = self.config
        paths, offsets = 2 * config.max_path + 1, 2 * config.max_offset + 1
        by_path, by_offset, by_identity = (
            self.parameter(f"{name}_weight", *start.shape, init=mx.init.Constant(start / BIAS_SCALE))
            for name, start in _initial_biases(config).items()
        )
        by_both = mx.sym.broadcast_add(by_path.expand_dims(1), by_offset.expand_dims(0))
        table = mx.sym.concat(by_both.reshape((-3, 0)), by_identity, dim=0) * BIAS_SCALE

        classes = (self._paths(graphs) + config.max_path) * offsets + self._offsets(graphs) + config.max_offset
        is_own = mx.sym.eye(graphs.num_nodes).expand_dims(0)
        classes = mx.sym.broadcast_maximum(classes, is_own * (paths * offsets))
        allowed = real_keys(graphs.lengths, graphs.num_nodes)
        return stack.bias(table, paths * offsets + 1, classes, allowed, graphs.num_nodes)

    def _paths(self, graphs: GraphBatch) -> Symbol:
        """(batch, queries, keys): the length of the path down to the key, or less than 0 up to it, or 0 for none."""
        names, cap = self.config.edge_types, self.config.max_path
        step = graphs.adjacency([name not in _NOT_DOWNWARD and not name.endswith(REVERSE) for name in names])
        within = [step]
        for _ in range(cap - 2):
            within.append((within[-1] + mx.sym.batch_dot(within[-1], step)) > 0)
        reached = _closure(within[-1], max(cap - 1, 1), graphs.num_nodes)
        nearness = mx.sym.add_n(reached, *within[: cap - 1])  # the cap for a child, and 1 from the cap on
        down, up = nearness, nearness.transpose((0, 2, 1))
        return mx.sym.where(down >= up, (cap + 1 - down) * (down > 0), up - (cap + 1))

    def _offsets(self, graphs: GraphBatch) -> Symbol:
        """(batch, queries, keys): how many steps the key comes after the query, or less than 0 before it."""
        step = graphs.adjacency([name in (NEXT, RIGHT) for name in self.config.edge_types])
        later = _closure(step, 1, graphs.num_nodes)
        rank = later.sum(axis=1, keepdims=True)
        apart = mx.sym.broadcast_sub(rank, rank.transpose((0, 2, 1))) * ((later + later.transpose((0, 2, 1))) > 0)
        return apart.clip(-self.config.max_offset, self.config.max_offset)


def _initial_biases(config: GraphTransformerConfig) -> dict[str, np.ndarray]:
    """The biases that training starts from, each (classes, heads). A bias halves with each step of a path."""
    path, offset = (np.arange(-cap, cap + 1)[:, None] for cap in (config.max_path, config.max_offset))
    for_label, for_children, for_parents = (
        _INITIAL_BIAS * (np.arange(config.heads)[None] % 4 == kind) for kind in range(3)
    )
    return {
        "path": ((path > 0) * for_children + (path < 0) * for_parents) * 2.0 ** (1 - abs(path)),
        "offset": (offset != 0) * for_label,
        "own": for_label,
    }


def _closure(within: Symbol, steps: int, num_nodes: int) -> Symbol:
    """From who is within `steps` of whom, to who is reached at all."""
    while steps < num_nodes - 1:
        within, steps = (within + mx.sym.batch_dot(within, within)) > 0, 2 * steps
    return within
