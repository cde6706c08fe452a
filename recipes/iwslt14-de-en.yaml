# GraphSeq2Seq, Table 1. With --systems "table5 table6 table7", its ablations.
# It is laid over systems/trees.yaml.
title: IWSLT14, German to English
run: [seq2seq, graph2seq, graphseq2seq, graphseq2seq-variant]
options: {num_words: "32010:22823", max_seq_len: 50}  # the paper's 153K pairs are those of at most 50 words
scoring: {tokenize: none}

# The paper's Table 7 has the figures of one highway layer.
systems:
  no-edge-weights: {base: graphseq2seq, highway_layers: 1, edge_weights: false}
groups:
  table7: [highway-1, no-edge-weights]

published:
  seq2seq: "greedy 26.90, BLEU 28.79"
  graph2seq: "greedy 19.89, BLEU 22.31"
  graphseq2seq: "greedy 29.06, BLEU 30.66"
  graphseq2seq-variant: "greedy 28.21, BLEU 29.61"
  graph-noise-0.25: "greedy 27.61, BLEU 29.22"
  graph-noise-0.5: "greedy 24.96, BLEU 26.87"
  graph-noise-0.75: "greedy 24.19, BLEU 26.08"
  sequence-noise-0.25: "greedy 26.11, BLEU 27.97"
  sequence-noise-0.5: "greedy 24.09, BLEU 25.58"
  sequence-noise-0.75: "greedy 17.38, BLEU 20.28"
  highway-0: "greedy 28.13, BLEU 29.78"
  highway-1: "greedy 28.84, BLEU 30.13"
  highway-2: "greedy 28.72, BLEU 30.00"
  highway-4: "greedy 28.43, BLEU 30.02"
  highway-5: "greedy 26.76, BLEU 28.03"
  no-edge-weights: "greedy 27.59, BLEU 29.13"
