# For --size cpu on a small bank. The systems differ only in their encoders, which have similar parameter counts.
systems:
  amr-g2s: {preset: small, copy: false, max_num_epochs: 30}
  amr-s2s: {base: amr-g2s, encoder: rnn, num_layers: "1:1", linearize: scoped}
  amr-s2s-noscope: {base: amr-s2s, linearize: plain}
