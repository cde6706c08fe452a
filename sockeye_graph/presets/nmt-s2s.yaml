# Beck et al. 2018, Table 2: s2s, on the words alone.
base: _beck-nmt
encoder: rnn
num_layers: 2:2
max_seq_len: 100
