"""GraphSeq2Seq (equations 15 to 18) and its variant (section 3.3): BiLSTMs over the graph-state LSTM's output.

    graph-seq         BiLSTM([h_in; h_out; h; highway(x)])
    graph-seq-split   [BiLSTM(h_out); BiLSTM(h_in); BiLSTM(highway(x))]

A highway layer is x + sigmoid(Wc x + bc) * (tanh(Wt x + bt) - x).
"""

from dataclasses import dataclass

from ..system.runtime import mx
from .batch import GraphBatch
from .config import option, sockeye_option
from .graph_lstm import EDGE_WEIGHTS, GraphLstm, GraphLstmConfig
from .layers import Symbol, activate, chunks


@dataclass(frozen=True, kw_only=True)
class GraphSeqConfig(GraphLstmConfig):
    edge_weights: bool = option("--edge-weights", True, EDGE_WEIGHTS)
    highway_layers: int = option("--highway-layers", 3, "Highway layers over the node embeddings.", lowest=0)
    rnn_cell_type: str = sockeye_option("--rnn-cell-type", "lstm")
    rnn_num_hidden: int = sockeye_option("--rnn-num-hidden", 1024)
    rnn_dropout_inputs: float = sockeye_option("--rnn-dropout-inputs", 0.0, is_dropout=True)
    rnn_dropout_states: float = sockeye_option("--rnn-dropout-states", 0.0, is_dropout=True)
    rnn_dropout_recurrent: float = sockeye_option("--rnn-dropout-recurrent", 0.0, is_dropout=True)
    rnn_forget_bias: float = sockeye_option("--rnn-forget-bias", 0.0)


class GraphSeq(GraphLstm):
    Config = GraphSeqConfig
    is_recurrent = True

    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        states, around = self.run(embeddings, graphs)
        return self.bilstm("sequence", mx.sym.concat(around, states, self.highway(embeddings), dim=2), graphs)

    def get_num_hidden(self) -> int:
        return self.config.rnn_num_hidden

    def highway(self, data: Symbol) -> Symbol:
        size = self.config.num_embed
        for layer in range(self.config.highway_layers):
            gate = activate(self.linear(f"highway_{layer}_gate", data, size, size), "sigmoid")
            data = data + gate * (activate(self.linear(f"highway_{layer}_transform", data, size, size), "tanh") - data)
        return data

    def bilstm(self, name: str, data: Symbol, graphs: GraphBatch) -> Symbol:
        """Sockeye's BiLSTM, which wants time first. (batch, nodes, any) to (batch, nodes, --rnn-num-hidden)."""
        from sockeye.encoder import BiDirectionalRNNEncoder
        from sockeye.rnn import RNNConfig

        rnn_options = {
            name.removeprefix("rnn_"): value for name, value in vars(self.config).items() if name.startswith("rnn_")
        }
        rnn = BiDirectionalRNNEncoder(RNNConfig(num_layers=1, **rnn_options), prefix=f"{self.prefix}{name}_")
        return rnn.encode(data.swapaxes(0, 1), graphs.lengths, graphs.num_nodes)[0].swapaxes(0, 1)


class GraphSeqSplit(GraphSeq):
    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        incoming, outgoing = chunks(self.run(embeddings, graphs)[1], 2, self.config.num_hidden)
        parts = {"outgoing": outgoing, "incoming": incoming, "nodes": self.highway(embeddings)}
        return mx.sym.concat(*[self.bilstm(name, part, graphs) for name, part in parts.items()], dim=2)

    def get_num_hidden(self) -> int:
        return 3 * super().get_num_hidden()
