# The systems for triples, on the files that a recipe prepares. Those that start from scratch differ only in their
# encoders, which have similar parameter counts.
data: {train: train.source, dev: dev.source, test: test.source}
also:
  shuffled: {source: shuffled.source}  # each entry's triples in a random order

systems:
  _common:
    preset: triples
    num_embed: 256
    transformer_feed_forward_num_hidden: 1024
    embed_init_sigma: 0.06
    initial_learning_rate: 0.0015
    transformer_dropout_prepost: 0.2
    auto_epochs: "1000000:20:200"
  s2s: {base: _common, encoder: rnn, num_layers: "1:3", rnn_num_hidden: 704}
  g2s: {base: _common, encoder: ggnn, num_layers: "4:3", graph_num_hidden: 384}
  graphseq2seq: {base: _common, encoder: graph-seq, graph_num_hidden: 192, rnn_num_hidden: 384}
  graph-transformer: {base: _common, encoder: graph-transformer, graph_num_hidden: 256}
  s2s-transformer: {base: _common, encoder: transformer}
  t5: {preset: pretrained, graph_adapter: false}
  t5-graph: {preset: pretrained, graph_adapter: true}
  bart: {preset: bart, graph_adapter: false}
  bart-graph: {preset: bart, graph_adapter: true}

run: [s2s, g2s, graphseq2seq, graph-transformer, t5, t5-graph]
