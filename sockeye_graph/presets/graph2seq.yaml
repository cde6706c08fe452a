# GraphSeq2Seq's graph baseline, section 2.2.
base: _graphseq2seq
encoder: graph-lstm
rnn_decoder_state_init: avg
