"""A training run: its folder, its prepared data, and Sockeye's loop. Call `load_mxnet` before importing `session`."""
