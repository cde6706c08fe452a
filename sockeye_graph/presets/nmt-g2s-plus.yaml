# Beck et al. 2018, Table 2: g2s+.
base: nmt-g2s
sequential_edges: true
graph_num_hidden: 448
