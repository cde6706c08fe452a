"""Graph-to-sequence learning with Sockeye. The names in `__all__` are the public API; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, ModelError, OptionError, SetupError, SockeyeGraphError, TrainingError, WordingError
from .graph import Graph

if TYPE_CHECKING:
    from .checks.verdicts import Fact, Verdict
    from .encoders.base import GraphEncoder
    from .encoders.batch import GraphBatch
    from .encoders.config import EncoderConfig, option
    from .encoders.registry import register_encoder
    from .evaluation.metrics import Scores, evaluate
    from .formats.corpus import read_graphs
    from .inference.checking import check
    from .inference.translation import Translation
    from .inference.translator import Translator
    from .inference.worded import Wording, draft_wording
    from .run import train

__all__ = [
    "EncoderConfig",
    "Fact",
    "Graph",
    "GraphBatch",
    "GraphEncoder",
    "InputError",
    "ModelError",
    "OptionError",
    "Scores",
    "SetupError",
    "SockeyeGraphError",
    "TrainingError",
    "Translation",
    "Translator",
    "Verdict",
    "Wording",
    "WordingError",
    "check",
    "draft_wording",
    "evaluate",
    "option",
    "read_graphs",
    "register_encoder",
    "train",
]

# Imported on first use: MXNet takes a second to load, and reading graphs does not need it.
_MODULES = {
    "read_graphs": "formats.corpus",
    "train": "run",
    "Translation": "inference.translation",
    "Translator": "inference.translator",
    "Wording": "inference.worded",
    "draft_wording": "inference.worded",
    "check": "inference.checking",
    "Fact": "checks.verdicts",
    "Verdict": "checks.verdicts",
    "evaluate": "evaluation.metrics",
    "Scores": "evaluation.metrics",
    "GraphBatch": "encoders.batch",
    "GraphEncoder": "encoders.base",
    "EncoderConfig": "encoders.config",
    "option": "encoders.config",
    "register_encoder": "encoders.registry",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if _MODULES[name].startswith("encoders"):  # whoever writes an encoder will go on to `import mxnet`
        import_module(".system.runtime", __name__).make_importable()
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
