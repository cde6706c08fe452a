"""What every graph encoder shares. Sockeye uses it as one of its own encoders."""

from collections.abc import Mapping
from typing import Any, ClassVar

from sockeye import constants as C

from ..codec.packing import owners_in
from ..graphs.kinds import View
from ..system.runtime import mx
from .batch import GraphBatch
from .config import EncoderConfig
from .layers import Layers, Symbol


class GraphEncoder(Layers):
    """The base of graph encoders: implement `forward`, and add the class with `register_encoder`.

    `self.config` has `num_embed`, `num_hidden` (--graph-num-hidden), `num_layers` and `num_edge_types`. For more
    settings, give the class a `Config` of its own.
    """

    Config: ClassVar[type[EncoderConfig]] = EncoderConfig
    view: ClassVar[View] = "typed"
    is_quadratic: ClassVar[bool] = False  # in the number of nodes, so that large graphs need care
    is_recurrent: ClassVar[bool] = False  # over the nodes, so that padding takes time on a GPU too
    has_model_size: ClassVar[bool] = False  # as wide as its embeddings, unless --graph-num-hidden is given
    reads_structure = True

    def __init__(self, config: Any, prefix: str = "") -> None:
        super().__init__(f"{prefix}{C.ENCODER_PREFIX}graph_")
        self.config = config

    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        """From node embeddings (batch, nodes, num_embed) to node states (batch, nodes, get_num_hidden())."""
        raise NotImplementedError

    def get_num_hidden(self) -> int:
        return self.config.num_hidden

    @classmethod
    def max_diameter(cls, options: Mapping[str, Any]) -> int:
        """How far each graph's diameter must be measured for `graphs.deeper_than`, given the config's fields."""
        return 0

    def encode(
        self, data: Symbol, data_length: Symbol, seq_len: int, structure: Symbol, distinct_graphs: int = 0, **form: Any
    ) -> tuple[Symbol, Symbol, int]:
        """Encodes a batch for Sockeye. `form` goes to the GraphBatch.

        If the first `distinct_graphs` rows hold every graph, only they are encoded, and the others repeat them.
        """
        inputs = data, data_length, structure
        embeddings, lengths, columns = (
            symbol.slice_axis(axis=0, begin=0, end=distinct_graphs) if distinct_graphs else symbol for symbol in inputs
        )
        states = self.forward(embeddings, GraphBatch(columns, lengths, seq_len, self.config.num_edge_types, **form))
        if not distinct_graphs:
            return states, data_length, seq_len
        owners = mx.sym.BlockGrad(owners_in(structure))
        return states.take(owners), mx.sym.BlockGrad(data_length.take(owners)), seq_len

    def get_encoded_seq_len(self, seq_len: int) -> int:
        return seq_len

    def get_max_seq_len(self) -> int | None:
        return None
