# Sequence and graph encoders trained from scratch, and T5, on the WebNLG challenge of 2017.
# It is laid over systems/triples.yaml.
title: WebNLG 2017
scoring: {protocol: webnlg}

published:
  t5: "65.3 / 45.6 / 56.6"
  Melbourne (Gardent et al. 2017): "seen 54.5, unseen 33.3, all 45.1"
  GCN (Marcheggiani and Perez-Beltrachini 2018): "seen 55.9"
  Graformer (Schmitt et al. 2021): "seen 61.2"
  CGE-LW (Ribeiro et al. 2020): "seen 63.8"
