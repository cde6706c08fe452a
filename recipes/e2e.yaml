# The default model for triples, on the cleaned E2E corpus.
title: Cleaned E2E
data: {train: train-fixed.no-ol.csv, dev: devel-fixed.no-ol.csv, test: test-fixed.csv}
scoring: {lowercase: true}
also:
  planned: {plan: true}
systems:
  graph-transformer: {}  # the default for triples

published:
  TGen: "BLEU 40.7"
  DataTuner: "BLEU 43.6"
  Control Prefixes: "BLEU 44.2"
