# The default with --pretrained and a BART, with graph adapters.
base: pretrained
pretrained: facebook/bart-base
encoder: bart
decoder: bart
initial_learning_rate: 0.0001
auto_epochs: 6400:2:8
length_penalty_alpha: 0.6
