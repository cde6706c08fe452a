# GraphSeq2Seq, Table 4. Its 181,000 training pairs are those of Bastings et al. 2017: News Commentary v11.
# It is laid over systems/trees.yaml.
title: WMT16, English to Czech
run: [seq2seq, graph2seq, graphseq2seq, graphseq2seq-variant]
options: {target_bpe: 8000, num_words: "33786:0"}

published:
  seq2seq: "BLEU 9.93, BLEU-1 38.2"
  graph2seq: "BLEU 8.22, BLEU-1 36.0"
  graphseq2seq: "BLEU 11.11, BLEU-1 40.2"
  graphseq2seq-variant: "BLEU 10.7, BLEU-1 39.6"
