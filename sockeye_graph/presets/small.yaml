# The default: a GGNN small enough to learn from a few thousand graphs on a CPU in minutes.
encoder: ggnn
decoder: rnn
num_layers: 3:1
num_embed: 128
graph_num_hidden: 128
graph_edge_embed: 32
rnn_num_hidden: 128
weight_tying: true  # as long as the target embeddings and the decoder have the same size
rnn_attention_type: bilinear
transformer_attention_heads: 4
transformer_feed_forward_num_hidden: 512
cnn_num_hidden: 128

# Without these three, Sockeye's LSTM decoder is very slow to start learning.
layer_normalization: true
embed_weight_init: normal
rnn_decoder_state_init: avg

embed_dropout: 0.4
rnn_decoder_hidden_dropout: 0.3
word_min_count: 2
max_seq_len: 200

batch_type: sentence
batch_size: 16
bucket_width: 4
initial_learning_rate: 0.003
gradient_clipping_type: abs
learning_rate_reduce_factor: 0.5
learning_rate_reduce_num_not_improved: 2
max_num_checkpoint_not_improved: 5
decode_and_evaluate: 0
