"""Sockeye's beam search, supplied with graphs; and T5 as a judge of meaning."""

from ... import registration  # noqa: F401  (loads MXNet)
