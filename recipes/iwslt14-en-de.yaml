# GraphSeq2Seq, Table 2.
# It is laid over systems/trees.yaml.
title: IWSLT14, English to German
run: [seq2seq, graph2seq, graphseq2seq, graphseq2seq-variant]
options: {num_words: "22823:32010", max_seq_len: 50}  # the paper's 153K pairs are those of at most 50 words
scoring: {tokenize: none}

published:
  seq2seq: "greedy 21.26, BLEU 22.59"
  graph2seq: "greedy 20.32, BLEU 22.39"
  graphseq2seq: "greedy 26.02, BLEU 27.32"
  graphseq2seq-variant: "greedy 25.78, BLEU 27.00"
  no-edge-weights: "greedy 25.11, BLEU 26.60"
