"""Graph-to-sequence learning with Sockeye. The names in `__all__` are the public API; see docs/python.md."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, ModelError, OptionError, SetupError, SockeyeGraphError, TrainingError
from .graph import Graph

if TYPE_CHECKING:
    from .corpus import read_graphs
    from .encoders import GraphBatch, GraphEncoder, register_encoder
    from .inference import Translation, Translator
    from .run import train

__all__ = [
    "Graph",
    "GraphBatch",
    "GraphEncoder",
    "InputError",
    "ModelError",
    "OptionError",
    "SetupError",
    "SockeyeGraphError",
    "TrainingError",
    "Translation",
    "Translator",
    "read_graphs",
    "register_encoder",
    "train",
]

# Imported on first use: MXNet takes a second to load, and reading graphs does not need it.
_MODULES = {
    "read_graphs": "corpus",
    "train": "run",
    "Translation": "inference",
    "Translator": "inference",
    "GraphBatch": "encoders",
    "GraphEncoder": "encoders",
    "register_encoder": "encoders",
}

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
