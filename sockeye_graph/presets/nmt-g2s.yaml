# Beck et al. 2018, Table 2: g2s.
base: _beck-nmt
encoder: ggnn
num_layers: 8:2
graph_num_hidden: 512
rnn_decoder_state_init: avg
