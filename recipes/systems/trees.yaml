# The systems for translating with dependency trees, on the files that a recipe prepares.
data:
  train: {source: train.source, target: train.target}
  dev: {source: dev.source, target: dev.target, reference: dev.reference}
  test: {source: test.source, target: test.target, reference: test.reference}
also:
  greedy: {beam_size: 1}

systems:
  # Beck et al. 2018, section 5.1
  nmt-s2s: {preset: nmt-s2s, search: {ensemble_mode: log_linear}}
  nmt-g2s: {base: nmt-s2s, preset: nmt-g2s}
  nmt-g2s-plus: {base: nmt-s2s, preset: nmt-g2s-plus}

  # GraphSeq2Seq, Tables 1 to 4
  seq2seq: {preset: seq2seq}
  graph2seq: {preset: graph2seq}
  graphseq2seq: {preset: graphseq2seq}
  graphseq2seq-variant: {preset: graphseq2seq-variant}
  # and Tables 5 to 7
  graph-noise: {base: graphseq2seq, graph_noise: [0.25, 0.5, 0.75]}
  sequence-noise: {base: graphseq2seq, sequence_noise: [0.25, 0.5, 0.75]}
  highway: {base: graphseq2seq, highway_layers: [0, 1, 2, 3, 4, 5]}
  no-edge-weights: {base: graphseq2seq, edge_weights: false}

  # After Transformer-Tiny (Wu et al. 2021), on the tree with its word order
  graph-transformer:
    preset: triples
    subword_nodes: false
    sequential_edges: true
    weight_tying_type: trg_softmax
    num_layers: "4:4"
    transformer_feed_forward_num_hidden: 256
    transformer_dropout_prepost: 0.2
    target_bpe: 4000
    batch_size: 96
    initial_learning_rate: 0.005
    auto_epochs: "870000:10:100"
    average_checkpoints: 5
    replace_unk: false
    no_repeat_ngram: 0
    coverage_penalty: 0
    length_penalty_alpha: 1
  t5: {preset: pretrained, graph_adapter: false}
  t5-graph: {preset: pretrained, graph_adapter: true}
  bart: {preset: bart, graph_adapter: false}
  bart-graph: {preset: bart, graph_adapter: true}

groups:
  table5: [graphseq2seq, graph-noise, sequence-noise]
  table6: [graphseq2seq, highway-0, highway-1, highway-2, highway-4, highway-5]  # graphseq2seq has three
  table7: [graphseq2seq, no-edge-weights]
