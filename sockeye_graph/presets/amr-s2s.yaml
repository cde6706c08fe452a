# Beck et al. 2018, Table 1: s2s. Two encoder layers are a BiLSTM followed by an LSTM.
base: _beck-amr
encoder: rnn
num_layers: 2:2
linearize: scoped
