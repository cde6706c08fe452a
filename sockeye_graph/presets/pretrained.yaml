# The default with --pretrained: T5, with graph adapters.
pretrained: google-t5/t5-small
encoder: t5
decoder: t5
graph_num_hidden: 128
subword_nodes: true
anonymize: false
max_seq_len: 512:256

transformer_dropout_prepost: 0.1
transformer_dropout_attention: 0.1
transformer_dropout_act: 0.1
pooled_dropout: true
label_smoothing: 0

batch_type: sentence
batch_size: 16
max_batch_nodes: 1024
bucket_width: 8
initial_learning_rate: 0.0007
learning_rate_scheduler_type: linear-decay
warmup_share: 0.05
auto_epochs: 54000:3:15
gradient_clipping_type: norm
optimized_metric: last
max_num_checkpoint_not_improved: -1
keep_last_params: 1
decode_and_evaluate: 0

no_repeat_ngram: 4
coverage_penalty: 0.2
