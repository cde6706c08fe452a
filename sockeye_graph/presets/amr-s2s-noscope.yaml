# Beck et al. 2018, Table 1: s2s (-s).
base: amr-s2s
linearize: plain
