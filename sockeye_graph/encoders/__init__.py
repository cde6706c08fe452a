"""The graph encoders. Importing this package registers them with Sockeye."""

from ..runtime import load_mxnet

load_mxnet()

from . import ggnn, graph_lstm, graph_seq  # noqa: E402
from .base import GraphEncoder, register_encoder  # noqa: E402
from .batch import GraphBatch  # noqa: E402

__all__ = ["GraphBatch", "GraphEncoder", "ggnn", "graph_lstm", "graph_seq", "register_encoder"]
