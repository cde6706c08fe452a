"""The graph-state LSTM (Song et al. 2018), as GraphSeq2Seq gives it in equations 4 to 14.

For a node n, with sums over its incoming edges (i, n, l), and likewise over its outgoing ones:

    x_in = Σ (W [x_i; e_l] + b)            h_in = Σ w_in h_i
    i, o, f, u = Wx [x_in; x_out] + Wh [h_in; h_out] + bias
    c = sigmoid(f) * c + sigmoid(i) * tanh(u)
    h = sigmoid(o) * tanh(c)

States start at zero. Without edge weights w is 1. With them it is a softmax, over the node's edges in that
direction, of a score a.h_i + b.h_n + c_l that is squashed to lie within ±SCORE_BOUND.
"""

from dataclasses import dataclass

from ..system.runtime import mx
from .base import GraphEncoder
from .batch import Aggregator, GraphBatch
from .config import EncoderConfig, option
from .layers import Symbol, activate, chunks, look_up, multiply
from .neighbours import Neighbours

_GATES = ("input", "output", "forget", "candidate")
EDGE_WEIGHTS = "Weigh neighbours by a learned score."


@dataclass(frozen=True, kw_only=True)
class GraphLstmConfig(EncoderConfig):
    edge_embed: int = option("--graph-edge-embed", 100, "Size of an edge label's embedding.")
    edge_weights: bool = option("--edge-weights", False, EDGE_WEIGHTS)


class GraphLstm(GraphEncoder):
    Config = GraphLstmConfig
    view = "labelled"

    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        return self.run(embeddings, graphs)[0]

    def run(self, embeddings: Symbol, graphs: GraphBatch) -> tuple[Symbol, Symbol]:
        """Returns the final h, and [h_in; h_out] over the final states."""
        size = self.config.num_hidden
        neighbours = Neighbours(graphs)
        plain_sum = neighbours.plain_sum(size)
        state_sum = self._weighted_sum(neighbours) if self.config.edge_weights else plain_sum
        state_weights = self._gate_weights("state")
        static = mx.sym.FullyConnected(
            graphs.compact(self._inputs(embeddings, neighbours, plain_sum)),
            self._gate_weights("input"),
            self.parameter("gates_bias", 4 * size),
            num_hidden=4 * size,
            flatten=False,
        )  # the same at every step
        cells = around = None
        for _ in range(self.config.num_layers):
            gates = static if around is None else static + multiply(graphs.compact(around), state_weights, 4 * size)
            enter, leave, keep, candidate = chunks(gates, 4, size)
            new = activate(enter, "sigmoid") * activate(candidate, "tanh")
            cells = new if cells is None else new + activate(keep, "sigmoid") * cells
            states = graphs.spread(activate(leave, "sigmoid") * activate(cells, "tanh"))
            around = state_sum(states)
        return states, around

    def _gate_weights(self, name: str) -> Symbol:
        size = self.config.num_hidden
        return mx.sym.concat(*[self.parameter(f"{gate}_gate_{name}_weight", size, 2 * size) for gate in _GATES], dim=0)

    def _inputs(self, embeddings: Symbol, neighbours: Neighbours, plain_sum: Aggregator) -> Symbol:
        """[x_in; x_out]. W is split into its halves for nodes and labels, so that it is applied once to each."""
        config, graphs = self.config, neighbours.graphs
        size, types = config.num_hidden, config.num_edge_types
        weight = self.parameter("edge_weight", size, config.num_embed + config.edge_embed)
        for_nodes = weight.slice_axis(axis=1, begin=0, end=config.num_embed)
        for_labels = weight.slice_axis(axis=1, begin=config.num_embed, end=None)
        labels = _with_unknown(self.parameter("label_weight", types, config.edge_embed))
        by_label = mx.sym.FullyConnected(labels, for_labels, self.parameter("edge_bias", size), num_hidden=size)
        places = neighbours.slots * (types + 1) + neighbours.labels * neighbours.real
        counts = graphs.scatter(neighbours.real, places, graphs.num_nodes * 2 * (types + 1))
        label_sums = multiply(mx.sym.BlockGrad(counts.reshape((0, -1, types + 1))), by_label.transpose(), size)
        return plain_sum(multiply(embeddings, for_nodes, size)) + label_sums.reshape((0, graphs.num_nodes, -1))

    def _weighted_sum(self, neighbours: Neighbours) -> Aggregator:
        size, types = self.config.num_hidden, self.config.num_edge_types
        for_other, for_own = (self.parameter(f"score_{name}_weight", 2, size) for name in ("other", "own"))
        table = _with_unknown(self.parameter("score_label_bias", types, 2)).reshape((-1, 1))
        by_label = look_up(table, neighbours.label_slots, 2 * (types + 1), 1).reshape((0, -1))
        return neighbours.weighted_sum(for_other, for_own, by_label, size)


def _with_unknown(table: Symbol) -> Symbol:
    """Adds a row of zeros, for edge labels that were not seen in training."""
    return mx.sym.concat(table, mx.sym.zeros_like(table.slice_axis(axis=0, begin=0, end=1)), dim=0)
