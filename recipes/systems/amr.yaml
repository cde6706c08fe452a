# The systems for AMR, on the files that a recipe prepares. Beck et al. 2018 define the first three in section 4.1.
data:
  train: {source: train.source, target: train.target}
  dev: {source: dev.source, target: dev.target, reference: dev.reference}
  test: {source: test.source, target: test.target, reference: test.reference}
also:
  greedy: {beam_size: 1}
options: {lowercase: true}
search: {ensemble_mode: log_linear}
scoring: {lowercase: true, join_hyphens: true}

systems:
  amr-s2s: {preset: amr-s2s}
  amr-s2s-noscope: {preset: amr-s2s-noscope}
  amr-g2s: {preset: amr-g2s}
  g2s-copy: {base: amr-g2s, copy: true}
  g2s-diameter: {base: amr-g2s, graph_depth: diameter}
  graph-transformer:
    {preset: triples, hint_noise: 0, coverage_penalty: 0, transformer_dropout_prepost: 0.3, auto_epochs: "80000:10:60"}
  t5: {preset: pretrained, graph_adapter: false}
  t5-graph: {preset: pretrained, graph_adapter: true}
  bart: {preset: bart, graph_adapter: false}
  bart-graph: {preset: bart, graph_adapter: true}
