"""Sockeye's beam search, supplied with graphs."""

from ..encoders import registration  # noqa: F401  (loads MXNet)
