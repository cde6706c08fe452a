"""GraphSeq2Seq (equations 15 to 18) and its variant (section 3.3): BiLSTMs over the graph-state LSTM's output.

    graph-seq         BiLSTM([h_in; h_out; h; highway(x)])
    graph-seq-split   [BiLSTM(h_out); BiLSTM(h_in); BiLSTM(highway(x))]

A highway layer is x + sigmoid(Wc x + bc) * (tanh(Wt x + bt) - x).
"""

import mxnet as mx
from mxnet.symbol import Symbol
from sockeye.encoder import BiDirectionalRNNEncoder

from .base import activate, chunks, register_encoder
from .batch import GraphBatch
from .graph_lstm import GraphLstm


@register_encoder("graph-seq")
class GraphSeq(GraphLstm):
    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        states, around = self.run(embeddings, graphs)
        return self.bilstm("sequence", mx.sym.concat(around, states, self.highway(embeddings), dim=2), graphs)

    def get_num_hidden(self) -> int:
        assert self.config.rnn_config
        return self.config.rnn_config.num_hidden

    def highway(self, data: Symbol) -> Symbol:
        size = self.config.num_embed
        for layer in range(self.config.highway_layers):
            gate = activate(self.linear(f"highway_{layer}_gate", data, size, size), "sigmoid")
            data = data + gate * (activate(self.linear(f"highway_{layer}_transform", data, size, size), "tanh") - data)
        return data

    def bilstm(self, name: str, data: Symbol, graphs: GraphBatch) -> Symbol:
        """Sockeye's BiLSTM, which wants time first. (batch, nodes, any) to (batch, nodes, --rnn-num-hidden)."""
        rnn = BiDirectionalRNNEncoder(self.config.rnn_config, prefix=f"{self.prefix}{name}_")
        return rnn.encode(data.swapaxes(0, 1), graphs.lengths, graphs.num_nodes)[0].swapaxes(0, 1)


@register_encoder("graph-seq-split")
class GraphSeqSplit(GraphSeq):
    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        incoming, outgoing = chunks(self.run(embeddings, graphs)[1], 2, self.config.num_hidden)
        parts = {"outgoing": outgoing, "incoming": incoming, "nodes": self.highway(embeddings)}
        return mx.sym.concat(*[self.bilstm(name, part, graphs) for name, part in parts.items()], dim=2)

    def get_num_hidden(self) -> int:
        return 3 * super().get_num_hidden()
