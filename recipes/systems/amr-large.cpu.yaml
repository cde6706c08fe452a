# For --size cpu on a large corpus: Beck et al.'s own presets at a quarter of their width, for ten epochs.
systems:
  _narrow:
    num_embed: 128
    rnn_num_hidden: 128
    weight_tying: true
    layer_normalization: true
    embed_weight_init: normal
    embed_init_sigma: "0.5:0.1"
    embed_dropout: "0.3:0.1"
    batch_size: 32
    bucket_width: 6
    initial_learning_rate: 0.004
    learning_rate_warmup: 100
    learning_rate_scheduler_type: linear-decay
    optimizer_params: "beta2:0.98"
    max_num_epochs: 10
  amr-s2s: {base: _narrow, preset: amr-s2s}
  amr-s2s-noscope: {base: _narrow, preset: amr-s2s-noscope}
  amr-g2s: {base: _narrow, preset: amr-g2s, graph_num_hidden: 144}
