"""Sockeye's training loop, supplied with graphs."""

from .. import registration  # noqa: F401  (loads MXNet)
