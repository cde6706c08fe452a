# GraphSeq2Seq's sequence baseline, section 2.1: one BiLSTM layer over the words.
base: _graphseq2seq
encoder: rnn
num_layers: 1:2
