"""The graph encoders, as far as flags and preprocessing need to know them."""

from collections.abc import Sequence
from typing import NamedTuple

from ..pipeline import View


class EncoderKind(NamedTuple):
    view: View
    options: Sequence[str] = ()  # which of ENCODER_OPTIONS apply
    has_rnn: bool = False


_GGNN = ("graph_num_hidden", "graph_position_embed", "graph_num_positions", "graph_activation", "graph_depth")
_GRAPH_LSTM = ("graph_num_hidden", "graph_edge_embed", "edge_weights")
_GRAPH_SEQ = (*_GRAPH_LSTM, "highway_layers")
ENCODER_OPTIONS = sorted({*_GGNN, *_GRAPH_SEQ})

ENCODERS = {
    "ggnn": EncoderKind("typed", _GGNN),
    "graph-lstm": EncoderKind("labelled", _GRAPH_LSTM),
    "graph-seq": EncoderKind("labelled", _GRAPH_SEQ, has_rnn=True),
    "graph-seq-split": EncoderKind("labelled", _GRAPH_SEQ, has_rnn=True),
    "rnn": EncoderKind("sequence", has_rnn=True),
    "transformer": EncoderKind("sequence"),
    "cnn": EncoderKind("sequence"),
}
