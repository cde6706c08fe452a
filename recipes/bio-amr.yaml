# Beck et al.'s AMR systems, and those that go beyond them, on a free bank that is rich in names.
# It is laid over systems/amr.yaml.
title: AMR generation on Bio AMR (v0.8)
run: [amr-s2s, amr-s2s-noscope, amr-g2s, g2s-copy, graph-transformer, t5, t5-graph]
