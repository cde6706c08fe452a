"""The gated graph neural network of Beck, Haffari and Cohn (2018), section 2.

For a node v, with sums over its incoming edges (u, v, l) and c = 1 / their number:

    r_v = sigmoid(c Σ (Wr_l h_u + br_l))
    z_v = sigmoid(c Σ (Wz_l h_u + bz_l))
    g_v = relu(c Σ (W_l (r_u * h_u) + b_l))
    h_v = (1 - z_v) * h_v + z_v * g_v

The sums are linear, so neighbours are added up first, for each edge type. One matrix product then serves
both gates and all types, and one more the candidate g. All layers share their weights.
"""

import mxnet as mx
from mxnet.symbol import Symbol

from .base import GraphEncoder, activate, chunks, multiply, register_encoder
from .batch import GraphBatch


@register_encoder("ggnn")
class Ggnn(GraphEncoder):
    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        config, size = self.config, self.config.num_hidden
        gate_weights = mx.sym.concat(self._weights("reset"), self._weights("update"), dim=0)
        candidate_weights = self._weights("candidate")
        shares = graphs.type_shares()
        gate_bias = multiply(shares, self.parameter("gates_bias", 2 * size, config.num_edge_types), 2 * size)
        candidate_bias = multiply(shares, self.parameter("candidate_bias", size, config.num_edge_types), size)

        states = self._initial_states(embeddings, graphs)  # (batch, nodes, size)
        for layer in range(config.num_layers):
            gates = multiply(graphs.neighbour_mean(states, size), gate_weights, 2 * size) + gate_bias
            reset, update = chunks(activate(gates, "sigmoid"), 2, size)
            candidate = multiply(graphs.neighbour_mean(reset * states, size), candidate_weights, size) + candidate_bias
            if config.depth == "diameter" and layer > 0:
                update = mx.sym.broadcast_mul(update, graphs.deeper_than(layer))
            states = states + update * (activate(candidate, config.activation) - states)
        return states

    def _weights(self, name: str) -> Symbol:
        """(size, types * size). Each type's matrix is a parameter of its own, as Xavier reads fan-in from shapes."""
        size, types = self.config.num_hidden, range(self.config.num_edge_types)
        return mx.sym.concat(*[self.parameter(f"{name}_{index}_weight", size, size) for index in types], dim=1)

    def _initial_states(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        config = self.config
        if config.position_embed:
            # Row 0 is for unreached nodes, and `take` clips distances past the table to its last row.
            table = self.parameter("position_weight", config.num_positions + 2, config.position_embed)
            embeddings = mx.sym.concat(embeddings, mx.sym.take(table, graphs.positions), dim=2)
        return self.linear("input", embeddings, config.num_embed + config.position_embed, config.num_hidden)
