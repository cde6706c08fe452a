"""The encoders on offer: ours, Sockeye's, and those that other packages add."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from typing import Any, TypeVar

from sockeye.config import Config

from ..errors import ModelError, OptionError
from ..pretrained.bart import BART
from ..pretrained.t5 import T5
from .bart import BartEncoder
from .base import GraphEncoder
from .ggnn import Ggnn
from .graph_lstm import GraphLstm
from .graph_seq import GraphSeq, GraphSeqSplit
from .graph_transformer import GraphTransformer
from .t5 import T5Encoder

logger = logging.getLogger(__name__)

ENTRY_POINTS = "sockeye_graph.encoders"
SEQUENCE_ENCODERS = ("rnn", "transformer", "cnn")  # Sockeye's own, which read the linearised graph
GRAPH_ENCODERS: dict[str, type[GraphEncoder]] = {
    "ggnn": Ggnn,
    "graph-lstm": GraphLstm,
    "graph-seq": GraphSeq,
    "graph-seq-split": GraphSeqSplit,
    "graph-transformer": GraphTransformer,
    T5: T5Encoder,
    BART: BartEncoder,
}

E = TypeVar("E", bound=type[GraphEncoder])


def register_encoder(name: str) -> Callable[[E], E]:
    """A class decorator that makes a GraphEncoder available as `encoder=name`."""

    def register(encoder_class: E) -> E:
        taken_by = GRAPH_ENCODERS.get(name, encoder_class)
        if name in SEQUENCE_ENCODERS or taken_by.__module__ != encoder_class.__module__:  # a notebook may run twice
            raise OptionError(f"there is already an encoder named {name}")
        GRAPH_ENCODERS[name] = encoder_class
        return encoder_class

    return register


@cache
def load_plugins() -> None:
    """An entry point names a GraphEncoder, or a module that registers some. A broken one costs only itself."""
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            loaded = entry.load()
            if isinstance(loaded, type) and issubclass(loaded, GraphEncoder):
                register_encoder(entry.name)(loaded)
        except Exception as error:
            logger.warning("the encoder %s (%s) cannot be loaded: %r", entry.name, entry.value, error)


def is_installed(name: str) -> bool:
    """Whether a new process would know the encoder too, as it does not one that a notebook has registered."""
    from importlib.metadata import entry_points

    package = GRAPH_ENCODERS[name].__module__.partition(".")[0] if name in GRAPH_ENCODERS else "sockeye_graph"
    return package in ("sockeye_graph", *(entry.module.partition(".")[0] for entry in entry_points(group=ENTRY_POINTS)))


def encoder_class(name: str) -> type[GraphEncoder]:
    if name not in GRAPH_ENCODERS:
        load_plugins()
    if name not in GRAPH_ENCODERS:
        raise ModelError(
            f"the model uses the encoder {name}; install its package, or import the module that registers it"
        )
    return GRAPH_ENCODERS[name]


class GraphEncoderRecord(Config):
    """What Sockeye's `config` keeps of a graph encoder. This class's name and fields are part of the model format."""

    def __init__(self, name: str, num_layers: int, options: dict[str, Any]) -> None:
        super().__init__()
        self.name = name
        self.num_layers = num_layers
        self.options = options  # the fields of the encoder's own Config

    @classmethod
    def of(cls, name: str, **options: Any) -> "GraphEncoderRecord":
        config = encoder_class(name).Config(**options)
        return cls(name, config.num_layers, asdict(config))

    def disable_dropout(self) -> None:
        rates = [option.field for option in encoder_class(self.name).Config.options() if option.is_dropout]
        self.options = self.options | dict.fromkeys(rates, 0.0)

    def create(self, prefix: str = "") -> GraphEncoder:
        encoder = encoder_class(self.name)
        return encoder(encoder.Config(**self.options), prefix)
