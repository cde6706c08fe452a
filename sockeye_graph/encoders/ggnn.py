"""The gated graph neural network of Beck, Haffari and Cohn (2018), section 2.

For a node v, with sums over its incoming edges (u, v, l) and c = 1 / their number:

    r_v = sigmoid(c Σ (Wr_l h_u + br_l))
    z_v = sigmoid(c Σ (Wz_l h_u + bz_l))
    g_v = relu(c Σ (W_l (r_u * h_u) + b_l))
    h_v = (1 - z_v) * h_v + z_v * g_v

The sums are linear, so neighbours are added up first, for each edge type. One matrix product then serves
both gates and all types, and one more the candidate g. All layers share their weights.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..system.runtime import mx
from .base import GraphEncoder
from .batch import GraphBatch
from .config import EncoderConfig, option
from .layers import Layers, Symbol, activate, chunks, look_up, multiply


@dataclass(frozen=True, kw_only=True)
class GgnnConfig(EncoderConfig):
    position_embed: int = option(
        "--graph-position-embed", 32, "Size of the embedding of a node's distance from the root; 0 for none.", lowest=0
    )
    num_positions: int = option("--graph-num-positions", 50, "Distances from here on share one embedding.")
    activation: str = option("--graph-activation", "relu", "The non-linearity.", choices=["relu", "tanh"])
    depth: str = option(
        "--graph-depth",
        "fixed",
        "`diameter` gives each graph as many layers as its diameter, up to --num-layers.",
        choices=["fixed", "diameter"],
    )


class Ggnn(GraphEncoder):
    Config = GgnnConfig

    @classmethod
    def max_diameter(cls, options: Mapping[str, Any]) -> int:
        return options["num_layers"] if options["depth"] == "diameter" else 0

    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        config = self.config
        step = GgnnStep(self, "", config.num_hidden, graphs, config.activation)
        states = self.initial_states(embeddings, graphs)
        for layer in range(config.num_layers):
            has_own_depth = config.depth == "diameter" and layer > 0
            states = step(states, graphs.compact(graphs.deeper_than(layer)) if has_own_depth else None)
        return graphs.spread(states)

    def initial_states(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        config = self.config
        if config.position_embed:
            shape = config.num_positions + 2, config.position_embed  # row 0 is for unreached nodes
            positions = look_up(self.parameter("position_weight", *shape), graphs.positions, *shape)
            embeddings = mx.sym.concat(embeddings, positions, dim=2)
        inputs = config.num_embed + config.position_embed
        return self.linear("input", graphs.compact(embeddings), inputs, config.num_hidden)


class GgnnStep:
    """One layer, on compact states."""

    def __init__(self, layers: Layers, name: str, size: int, graphs: GraphBatch, activation: str) -> None:
        self.size, self.graphs, self.activation = size, graphs, activation
        types, shares = graphs.num_edge_types, graphs.compact(graphs.type_shares())

        def weights(gate: str) -> Symbol:
            """(size, types * size). Each type's matrix is a parameter, as Xavier reads fan-in from shapes."""
            return mx.sym.concat(
                *[layers.parameter(f"{name}{gate}_{t}_weight", size, size) for t in range(types)], dim=1
            )

        self.gate_weights = mx.sym.concat(weights("reset"), weights("update"), dim=0)
        self.candidate_weights = weights("candidate")
        self.gate_bias = multiply(shares, layers.parameter(f"{name}gates_bias", 2 * size, types), 2 * size)
        self.candidate_bias = multiply(shares, layers.parameter(f"{name}candidate_bias", size, types), size)

    def __call__(self, states: Symbol, moving: Symbol | None = None) -> Symbol:
        """A node keeps its state where `moving` is 0."""
        size, mean = self.size, self._mean
        gates = multiply(mean(states, size), self.gate_weights, 2 * size) + self.gate_bias
        reset, update = chunks(activate(gates, "sigmoid"), 2, size)
        candidate = multiply(mean(reset * states, size), self.candidate_weights, size) + self.candidate_bias
        if moving is not None:
            update = mx.sym.broadcast_mul(update, moving)
        return states + update * (activate(candidate, self.activation) - states)

    def _mean(self, states: Symbol, size: int) -> Symbol:
        return self.graphs.compact(self.graphs.neighbour_mean(self.graphs.spread(states), size))
