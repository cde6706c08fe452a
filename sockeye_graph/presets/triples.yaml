# The default for triples: a graph transformer with placeholders, which a CPU core trains on WebNLG within an hour.
encoder: graph-transformer
decoder: transformer
num_layers: 3:3
num_embed: 128
graph_num_hidden: 128
transformer_attention_heads: 4
transformer_feed_forward_num_hidden: 512
weight_tying: true
weight_tying_type: src_trg_softmax
embed_weight_init: normal
embed_init_sigma: 0.09

# For when another encoder or decoder is chosen.
graph_edge_embed: 32
highway_layers: 1
rnn_num_hidden: 128
cnn_num_hidden: 128
rnn_attention_type: bilinear
rnn_decoder_state_init: avg
layer_normalization: true

subword_nodes: true
placeholders: true
target_bpe: 2000
hint_noise: 0.2
max_seq_len: 250

transformer_dropout_prepost: 0.1
transformer_dropout_attention: 0
transformer_dropout_act: 0
label_smoothing: 0.1

batch_type: sentence
batch_size: 32
bucket_width: 6
optimizer_params: beta2:0.98
initial_learning_rate: 0.003
learning_rate_scheduler_type: linear-decay
warmup_share: 0.1
auto_epochs: 360000:10:100
gradient_clipping_type: abs
max_num_checkpoint_not_improved: -1
keep_last_params: 1
decode_and_evaluate: 0

no_repeat_ngram: 4
coverage_penalty: 3
length_penalty_alpha: 0.6
