"""Sockeye's training loop, supplied with graphs."""

from .. import encoders  # noqa: F401  (loads MXNet, and registers the encoders)
