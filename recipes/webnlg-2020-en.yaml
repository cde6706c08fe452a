# T5-small with graph adapters, on the English of the WebNLG challenge of 2020.
title: WebNLG 2020, English
data:
  train: en/train
  dev: en/dev
  test: en/test/rdf-to-text-generation-test-data-with-refs-en.xml
scoring: {protocol: webnlg-2020}
also:
  planned: {plan: true}
systems:
  t5-graph: {pretrained: google-t5/t5-small, max_num_epochs: 1, checkpoint_interval: 900}

published:
  the challenge's rule-based baseline: "BLEU 40.6, chrF++ 62.1"
  CUNI (mBART): "BLEU 50.3, chrF++ 66.6"
  Amazon (a planner and T5-large): "BLEU 54.0, chrF++ 69.0"
  ReGen (T5-large): "BLEU 56.3, chrF++ 70.6"
