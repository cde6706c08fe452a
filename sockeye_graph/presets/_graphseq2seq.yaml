# GraphSeq2Seq, section 4.1.
base: _papers
graph_num_hidden: 300
highway_layers: 3
rnn_attention_type: mlp
embed_dropout: 0.5
rnn_decoder_hidden_dropout: 0.5
batch_size: 32
initial_learning_rate: 0.001
beam_size: 10
num_words: 32010:22823  # for IWSLT14 German to English; the recipes set the others
replace_unk: false

# The paper does not give these.
num_layers: 9:2
num_embed: 300
rnn_num_hidden: 300
graph_edge_embed: 100
max_seq_len: 100
