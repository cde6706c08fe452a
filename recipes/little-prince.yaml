# Beck et al.'s AMR systems, and those that go beyond them, on a small free bank.
# It is laid over systems/amr.yaml.
title: AMR generation on The Little Prince (v1.6)
run: [amr-s2s, amr-s2s-noscope, amr-g2s, g2s-copy, graph-transformer, t5, t5-graph]
