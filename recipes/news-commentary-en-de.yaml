# Beck et al. 2018, Table 2.
# It is laid over systems/trees.yaml.
title: News Commentary v11, English to German
run: [nmt-s2s, nmt-g2s, nmt-g2s-plus]

published:
  nmt-s2s: {single: "BLEU 15.5, mean chrF++ 40.8, 41.4M", ensemble: "BLEU 19.0, mean chrF++ 44.1, 207M"}
  nmt-g2s: {single: "BLEU 15.2, mean chrF++ 41.4, 40.8M", ensemble: "BLEU 17.7, mean chrF++ 43.5, 204M"}
  nmt-g2s-plus: {single: "BLEU 16.7, mean chrF++ 42.4, 41.2M", ensemble: "BLEU 19.6, mean chrF++ 45.1, 206M"}
