# What both papers share. Sockeye's defaults have changed since version 1.8, which Beck et al. used;
# these are the values of that time.
decoder: rnn
copy: false
label_smoothing: 0
gradient_clipping_type: abs
gradient_clipping_threshold: 1.0
loss_normalization_type: batch
weight_init_xavier_factor_type: in
weight_init_scale: 2.34
rnn_forget_bias: 0
optimizer: adam
batch_type: sentence
bucket_width: 10
decode_and_evaluate: 0

# Beck et al., Appendix B.3. GraphSeq2Seq gives no schedule, so it takes the same.
learning_rate_reduce_factor: 0.5
learning_rate_reduce_num_not_improved: 3
max_num_checkpoint_not_improved: 8
max_num_epochs: 30
