"""A pretrained transformer's encoder, with graph adapters (Ribeiro, Zhang and Gurevych 2021).

It reads the linearised graph. After each layer's feed-forward part, an adapter adds

    Wup ggnn_step(Wdown norm(h))

over the pieces, which are joined as their nodes are in the Levi graph. Wup starts at zero, so that training starts
from exactly the pretrained model.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ..system.runtime import mx
from .attention import Stack
from .base import GraphEncoder
from .batch import GraphBatch
from .config import EncoderConfig, option, sockeye_option
from .ggnn import GgnnStep
from .layers import Layers, Symbol, multiply

ADAPTER = "adapter_"


@dataclass(frozen=True, kw_only=True)
class PretrainedConfig(EncoderConfig):
    shape: Mapping[str, Any]  # the fields of its architecture's shape
    graph_adapter: bool = option("--graph-adapter", True, "Add a GGNN step, of --graph-num-hidden, after each layer.")
    low_rank: int = option(
        "--low-rank",
        0,
        "Leave the pretrained model as it is, and learn an addition of this rank to each matrix.",
        lowest=0,
    )
    dropout: float = sockeye_option("--transformer-dropout-prepost", 0.0, is_dropout=True)
    attention_dropout: float = sockeye_option("--transformer-dropout-attention", 0.0, is_dropout=True)
    inner_dropout: float = sockeye_option("--transformer-dropout-act", 0.0, is_dropout=True)


class PretrainedEncoder(GraphEncoder):
    Config = PretrainedConfig
    view = "joined"
    is_quadratic = True
    adapter_scale: ClassVar[float] = 1.0

    def get_num_hidden(self) -> int:
        return self.config.shape["width"]

    def layers(self, stack: Stack, states: Symbol, bias: Symbol, graphs: GraphBatch) -> Symbol:
        """Applies every layer and its adapter to compact states."""
        for layer in range(self.config.shape["encoder_layers"]):
            states = stack.encoder_layer(layer, states, bias, graphs)
            if self.config.graph_adapter:
                states = states + self._adapter(f"{ADAPTER}{layer}", stack, states, graphs)
        return states

    def _adapter(self, name: str, stack: Stack, states: Symbol, graphs: GraphBatch) -> Symbol:
        size = self.config.num_hidden
        narrow = self.linear(f"{name}_down", stack.normalize(name, states), stack.width, size)
        narrow = GgnnStep(self, f"{name}_", size, graphs, "relu")(narrow)
        up = self.parameter(f"{name}_up_weight", stack.width, size, init=mx.init.Zero())
        return multiply(narrow, up * self.adapter_scale, stack.width)


def stack_of(layers: Layers, config: Any, on_gpu: bool, **form: Any) -> Stack:
    """The layers that an encoder's or a decoder's config asks for, in an architecture's `form`."""
    sizes = {name: config.shape[name] for name in ("width", "heads", "head_size", "feed_forward")}
    rates = {name: getattr(config, name) for name in ("dropout", "attention_dropout", "inner_dropout", "low_rank")}
    return Stack(layers, on_gpu=on_gpu, **sizes, **rates, **form)
