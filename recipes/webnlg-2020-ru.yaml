# The default model for triples, on the Russian of the WebNLG challenge of 2020.
title: WebNLG 2020, Russian
data:
  train: ru/train
  dev: ru/dev
  test: ru/test/rdf-to-text-generation-test-data-with-refs-ru.xml
options: {language: ru}
scoring: {protocol: webnlg-2020}
also:
  planned: {plan: true}
systems:
  graph-transformer: {max_num_epochs: 16}  # an hour on one core, as Russian texts have more pieces than English ones

published:
  the challenge's baseline: "BLEU 23.5"
  bt5: "BLEU 51.6"
  CUNI (mBART): "BLEU 52.9"
