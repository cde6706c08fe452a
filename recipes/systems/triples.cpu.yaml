# For --size cpu: the same at the width of the preset.
systems:
  _common: {preset: triples}
  s2s: {base: _common, encoder: rnn, num_layers: "1:3", rnn_num_hidden: 352}
  g2s: {base: _common, encoder: ggnn, num_layers: "4:3", graph_num_hidden: 192}
  graphseq2seq: {base: _common, encoder: graph-seq, graph_num_hidden: 96, rnn_num_hidden: 192}
  graph-transformer: {base: _common, encoder: graph-transformer, graph_num_hidden: 128}
