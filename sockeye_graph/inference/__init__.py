"""Sockeye's beam search, supplied with graphs."""

from .. import encoders  # noqa: F401  (loads MXNet, and registers the encoders)
from .translation import Translation
from .translator import Translator

__all__ = ["Translation", "Translator"]
