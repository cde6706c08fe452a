# Beck et al.'s Table 1 on a free corpus of about the paper's size, whose graphs are a parser's.
# It is laid over systems/amr.yaml.
title: AMR generation on model-labelled graphs
run: [amr-s2s, amr-s2s-noscope, amr-g2s]
systems:
  graph-transformer:
    {preset: triples, hint_noise: 0, coverage_penalty: 0, target_bpe: 6000, max_num_epochs: 10, length_penalty_alpha: 1}
