# GraphSeq2Seq's Tables 5, 6 and 7, at a size that takes a CPU core nine minutes for each model:
#
#   sockeye-graph-experiment recipes/multi30k-ablations.yaml --data DATA -o WORK
#
# DATA is as for multi30k.sh, with the trees in NAME.en.conllu.
title: GraphSeq2Seq's ablations on Multi30k, English to German, test2016
data:
  train: {source: train.en.conllu, target: tok/train.lc.norm.tok.de}
  dev: {source: val.en.conllu, target: tok/val.lc.norm.tok.de}
  test: {source: test2016.en.conllu, target: tok/test2016.lc.norm.tok.de}
seeds: 2
ensembles: false
scoring: {lowercase: true, tokenize: none}

options:
  preset: small
  encoder: graph-seq
  num_layers: "2:1"
  num_embed: 128
  rnn_num_hidden: 128
  graph_num_hidden: 64
  graph_edge_embed: 32
  embed_init_sigma: "0.3:0.1"
  embed_dropout: 0.1
  word_min_count: "2:1"
  replace_unk: false
  lowercase: true
  target_bpe: 2000
  batch_size: 64
  max_num_epochs: 4
  initial_learning_rate: 0.008
  learning_rate_warmup: 100
  learning_rate_scheduler_type: linear-decay
  optimizer_params: "beta2:0.98"

systems:
  graphseq2seq: {}                                    # three highway layers, and edge weights
  graph-noise: {graph_noise: [0.25, 0.5, 0.75]}       # Table 5
  sequence-noise: {sequence_noise: [0.25, 0.5, 0.75]}
  highway: {highway_layers: [0, 1, 2, 4, 5]}          # Table 6
  no-edge-weights: {edge_weights: false}              # Table 7
