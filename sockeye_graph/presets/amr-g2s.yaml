# Beck et al. 2018, Table 1: g2s.
base: _beck-amr
encoder: ggnn
num_layers: 8:2
graph_num_hidden: 576
rnn_decoder_state_init: avg
