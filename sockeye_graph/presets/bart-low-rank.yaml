# BART stays as it is, and gains a product of low rank in each projection (Hu et al. 2022).
base: bart
low_rank: 16
initial_learning_rate: 0.001
