# Both papers' translation systems on a corpus that a CPU can train.
# It is laid over systems/trees.yaml.
title: Multi30k, English to German, test2016
run: [nmt-s2s, nmt-g2s, nmt-g2s-plus, graph2seq, graphseq2seq, graphseq2seq-variant, graph-transformer]
options: {lowercase: true, target_bpe: 4000}
scoring: {lowercase: true, tokenize: none}

published:
  Transformer-Tiny (Wu et al. 2021): "41.0"
