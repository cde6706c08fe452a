"""Beam search and scoring, by Sockeye. Call `load_mxnet` before importing `ensemble`."""
