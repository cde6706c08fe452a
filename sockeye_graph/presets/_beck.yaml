# Beck et al. 2018, section 4.1 and Appendix B.
base: _papers
num_embed: 512
rnn_num_hidden: 512
rnn_attention_type: bilinear
embed_dropout: 0.5:0
rnn_decoder_hidden_dropout: 0
num_words: 50000
max_seq_len: 200
batch_size: 16
initial_learning_rate: 0.0003
beam_size: 5
