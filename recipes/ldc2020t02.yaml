# As ldc2017t10.yaml, on a release that the paper did not have. It is laid over systems/amr.yaml.
title: AMR generation on LDC2020T02
run: [amr-s2s, amr-s2s-noscope, amr-g2s, graph-transformer, t5, t5-graph]
