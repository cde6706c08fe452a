# Beck et al. 2018, Table 2.
# It is laid over systems/trees.yaml.
title: News Commentary v11, English to Czech
run: [nmt-s2s, nmt-g2s, nmt-g2s-plus]

published:
  nmt-s2s: {single: "BLEU 8.9, mean chrF++ 33.8, 39.1M", ensemble: "BLEU 11.3, mean chrF++ 36.4, 195M"}
  nmt-g2s: {single: "BLEU 8.7, mean chrF++ 32.3, 38.4M", ensemble: "BLEU 10.4, mean chrF++ 34.7, 192M"}
  nmt-g2s-plus: {single: "BLEU 9.8, mean chrF++ 33.3, 38.8M", ensemble: "BLEU 11.7, mean chrF++ 35.9, 194M"}
