"""What every graph encoder shares, and its registration with Sockeye's factory."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any, TypeVar

import mxnet as mx
from mxnet.symbol import Symbol
from sockeye import constants as C
from sockeye import encoder
from sockeye.config import Config
from sockeye.rnn import RNNConfig

from ..errors import ModelError, OptionError
from ..options.encoder_table import ENCODERS, EncoderKind
from .batch import GraphBatch


class GraphEncoderConfig(Config):
    """The settings of any graph encoder. This class's name and fields are part of the model format."""

    def __init__(
        self,
        name: str,
        num_embed: int,
        num_hidden: int,
        num_layers: int,
        num_edge_types: int,
        position_embed: int = 32,
        num_positions: int = 50,
        activation: str = "relu",
        depth: str = "fixed",
        edge_embed: int = 100,
        edge_weights: bool = False,
        highway_layers: int = 3,
        rnn_config: RNNConfig | None = None,
    ) -> None:
        super().__init__()
        self.name = name
        self.num_embed = num_embed
        self.num_hidden = num_hidden
        self.num_layers = num_layers
        self.num_edge_types = num_edge_types
        self.position_embed = position_embed
        self.num_positions = num_positions
        self.activation = activation
        self.depth = depth
        self.edge_embed = edge_embed
        self.edge_weights = edge_weights
        self.highway_layers = highway_layers
        self.rnn_config = rnn_config


class GraphEncoder(encoder.Encoder):
    """The base of graph encoders: implement `forward`, and add the class with `register_encoder`.

    `self.config` has `num_embed`, `num_hidden` (--graph-num-hidden), `num_layers` and `num_edge_types`.
    """

    reads_structure = True

    def __init__(self, config: GraphEncoderConfig, prefix: str = "") -> None:
        super().__init__(C.DTYPE_FP32)
        self.config = config
        self.prefix = f"{prefix}{C.ENCODER_PREFIX}graph_"
        self._parameters: dict[str, Symbol] = {}

    def forward(self, embeddings: Symbol, graphs: GraphBatch) -> Symbol:
        """From node embeddings (batch, nodes, num_embed) to node states (batch, nodes, get_num_hidden())."""
        raise NotImplementedError

    def get_num_hidden(self) -> int:
        return self.config.num_hidden

    def parameter(self, name: str, *shape: int) -> Symbol:
        """The parameter of that name. One that ends in `_weight` starts at random, one in `_bias` at zero."""
        if name not in self._parameters:
            self._parameters[name] = mx.sym.Variable(self.prefix + name, shape=shape)
        return self._parameters[name]

    def linear(self, name: str, data: Symbol, inputs: int, outputs: int) -> Symbol:
        """An affine layer over the last axis. Calls with the same name share its parameters."""
        weight, bias = self.parameter(f"{name}_weight", outputs, inputs), self.parameter(f"{name}_bias", outputs)
        return mx.sym.FullyConnected(data, weight, bias, num_hidden=outputs, flatten=False)

    def encode(self, data: Symbol, data_length: Symbol, seq_len: int, structure: Symbol) -> tuple[Symbol, Symbol, int]:
        graphs = GraphBatch(structure, data_length, seq_len, self.config.num_edge_types)
        return self.forward(data, graphs), data_length, seq_len


def multiply(data: Symbol, weight: Symbol, outputs: int) -> Symbol:
    """data @ weight.T. `FullyConnected` runs on oneDNN, where `dot` may get a kernel five times slower."""
    return mx.sym.FullyConnected(data, weight, num_hidden=outputs, no_bias=True, flatten=False)


def activate(data: Symbol, function: str) -> Symbol:
    """`Activation` runs on oneDNN too, and is 10 to 40 times faster than the operators `sigmoid` and `tanh`."""
    return mx.sym.Activation(data, act_type=function)


def chunks(data: Symbol, count: int, size: int) -> list[Symbol]:
    """Cuts the last of three axes. `split` is ten times faster on an inner axis, and four times faster than slices."""
    return list(data.reshape((0, 0, count, size)).split(count, axis=2, squeeze_axis=True))


_CLASSES: dict[str, type[GraphEncoder]] = {}
E = TypeVar("E", bound=type[GraphEncoder])


def register_encoder(name: str) -> Callable[[E], E]:
    """A class decorator that makes a GraphEncoder available as `encoder=name`.

    It gets the graphs that `ggnn` gets: Levi graphs, unless `levi=False`, with reverse and self edges.
    """

    def register(encoder_class: E) -> E:
        is_ours = encoder_class.__module__.startswith(f"{__package__}.")
        is_rerun = name in _CLASSES and _CLASSES[name].__module__ == encoder_class.__module__  # as in a notebook
        if name in ENCODERS and not (is_ours or is_rerun):
            raise OptionError(f"there is already an encoder named {name}")
        _CLASSES[name] = encoder_class
        ENCODERS.setdefault(name, EncoderKind("typed", ["graph_num_hidden"]))
        encoder.register_encoder(name, GraphEncoderConfig, _create_config, _create_encoder)
        return encoder_class

    return register


def _create_encoder(config: GraphEncoderConfig, prefix: str) -> GraphEncoder:
    if config.name not in _CLASSES:
        raise ModelError(f"the model uses the encoder {config.name}; first import the module that registers it")
    return _CLASSES[config.name](config, prefix)


def _create_config(args: Namespace, num_embed: int) -> GraphEncoderConfig:
    has_rnn = ENCODERS[args.encoder].has_rnn
    return GraphEncoderConfig(
        name=args.encoder,
        num_embed=num_embed,
        num_hidden=args.graph_num_hidden,
        num_layers=args.num_layers[0],
        num_edge_types=args.num_edge_types,
        position_embed=args.graph_position_embed,
        num_positions=args.graph_num_positions,
        activation=args.graph_activation,
        depth=args.graph_depth,
        edge_embed=args.graph_edge_embed,
        edge_weights=has_rnn if args.edge_weights is None else args.edge_weights,
        highway_layers=args.highway_layers,
        rnn_config=_rnn_config(args) if has_rnn else None,
    )


def _rnn_config(args: Namespace) -> Any:
    return RNNConfig(
        cell_type=args.rnn_cell_type,
        num_hidden=args.rnn_num_hidden,
        num_layers=1,
        dropout_inputs=args.rnn_dropout_inputs[0],
        dropout_states=args.rnn_dropout_states[0],
        dropout_recurrent=args.rnn_dropout_recurrent[0],
        forget_bias=args.rnn_forget_bias,
    )
