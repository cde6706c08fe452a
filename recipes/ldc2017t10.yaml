# Beck et al. 2018, Table 1, and the systems that go beyond it. It also reads LDC2020T02.
# It is laid over systems/amr.yaml.
title: AMR generation on LDC2017T10
run: [amr-s2s, amr-s2s-noscope, amr-g2s, graph-transformer, t5, t5-graph]

published:
  amr-s2s: {single: "BLEU 21.7, mean chrF++ 49.1, 28.4M", ensemble: "BLEU 26.6, mean chrF++ 52.5, 142M"}
  amr-s2s-noscope: {single: "BLEU 18.4, mean chrF++ 46.3, 28.4M", ensemble: "BLEU 22.0, mean chrF++ 48.9, 142M"}
  amr-g2s: {single: "BLEU 23.3, mean chrF++ 50.4, 28.3M", ensemble: "BLEU 27.5, mean chrF++ 53.5, 141M"}
  t5: "BLEU 38.5"
