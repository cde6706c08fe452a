# The default for 10,000 AMRs or more: Beck et al.'s g2s at a quarter of its width, which a CPU core trains in an hour.
base: small
num_layers: 8:2
graph_num_hidden: 144
rnn_decoder_hidden_dropout: 0
rnn_forget_bias: 0
embed_dropout: 0.3:0.1
embed_init_sigma: 0.5:0.1
weight_init_xavier_factor_type: in
weight_init_scale: 2.34
num_words: 50000
label_smoothing: 0
loss_normalization_type: batch

batch_size: 32
bucket_width: 6
optimizer_params: beta2:0.98
initial_learning_rate: 0.004
learning_rate_scheduler_type: linear-decay
learning_rate_warmup: 100
auto_epochs: 260000:10:30
max_num_checkpoint_not_improved: -1
