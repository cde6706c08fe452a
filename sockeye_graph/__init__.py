"""Graph-to-sequence learning with Sockeye. The names in `__all__` are the public API; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, ModelError, OptionError, SetupError, SockeyeGraphError, TrainingError, WordingError
from .graphs.graph import Graph

if TYPE_CHECKING:
    from .api import Translator, compare, experiment, read_graphs, train
    from .encoders.base import GraphEncoder
    from .encoders.batch import GraphBatch
    from .encoders.config import EncoderConfig, option
    from .encoders.registry import register_encoder
    from .evaluation.comparison import Comparison
    from .evaluation.metrics import Scores, evaluate
    from .facts.checks.checker import check
    from .facts.results import Fact, Translation, Verdict
    from .facts.wording.applying import Wording, draft_wording
    from .search.hypothesis import Encoding

__version__ = "5.0.0"

__all__ = [
    "Comparison",
    "Encoding",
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
    "compare",
    "draft_wording",
    "evaluate",
    "experiment",
    "option",
    "read_graphs",
    "register_encoder",
    "train",
]

# Imported on first use: MXNet takes a second to load, and reading graphs does not need it.
_MODULES = {
    "read_graphs": "api",
    "train": "api",
    "experiment": "api",
    "compare": "api",
    "Comparison": "evaluation.comparison",
    "Encoding": "search.hypothesis",
    "Translation": "facts.results",
    "Translator": "api",
    "Wording": "facts.wording.applying",
    "draft_wording": "facts.wording.applying",
    "check": "facts.checks.checker",
    "Fact": "facts.results",
    "Verdict": "facts.results",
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
