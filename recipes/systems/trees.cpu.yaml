# For --size cpu. The systems differ only in their encoders, which have similar parameter counts.
systems:
  _small:
    preset: small
    num_embed: 256
    rnn_num_hidden: 256
    embed_init_sigma: "0.3:0.1"
    embed_dropout: 0.2
    word_min_count: "2:1"
    replace_unk: false
    target_bpe: 4000
    batch_size: 64
    max_num_epochs: 8
    initial_learning_rate: 0.004
    learning_rate_warmup: 100
    learning_rate_scheduler_type: linear-decay
    optimizer_params: "beta2:0.98"
  seq2seq: {base: _small, encoder: rnn, num_layers: "1:1"}
  nmt-s2s: {base: seq2seq, search: {ensemble_mode: log_linear}}
  nmt-g2s: {base: _small, num_layers: "4:1", graph_num_hidden: 192, search: {ensemble_mode: log_linear}}
  nmt-g2s-plus: {base: nmt-g2s, graph_num_hidden: 160, sequential_edges: true}
  graph2seq: {base: _small, encoder: graph-lstm, num_layers: "4:1", graph_num_hidden: 160}
  graphseq2seq:
    {base: _small, encoder: graph-seq, num_layers: "2:1", graph_num_hidden: 64, highway_layers: 1, num_embed: "192:256"}
  graphseq2seq-variant: {base: graphseq2seq, encoder: graph-seq-split, num_embed: "128:256"}

groups:
  table6: [graphseq2seq, highway-0, highway-2, highway-3, highway-4, highway-5]  # graphseq2seq has one
