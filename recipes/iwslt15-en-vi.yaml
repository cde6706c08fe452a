# GraphSeq2Seq, Table 3.
# It is laid over systems/trees.yaml.
title: IWSLT15, English to Vietnamese
run: [seq2seq, graph2seq, graphseq2seq, graphseq2seq-variant]
options: {num_words: 0, word_min_count: 5}
scoring: {tokenize: none}

published:
  seq2seq: "greedy 25.50, BLEU 26.10"
  graph2seq: "greedy 22.70, BLEU 24.73"
  graphseq2seq: "greedy 28.44, BLEU 29.25"
  graphseq2seq-variant: "greedy 28.48, BLEU 29.62"
  no-edge-weights: "greedy 26.65, BLEU 28.35"
