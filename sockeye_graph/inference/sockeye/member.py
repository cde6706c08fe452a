"""One model of an ensemble."""

import logging
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import mxnet as mx
from mxnet.ndarray import NDArray
from sockeye import constants as C
from sockeye.decoder import TransformerDecoder
from sockeye.inference import InferenceModel
from sockeye.model import ModelConfig

from ...codec.packing import num_columns, pack
from ...codec.vocabulary import BOS
from ...decoders.transformer import SearchingTransformerDecoder
from ...encoders.attention import GROUPING
from ...model import config_file
from ...model.config_file import Section, section
from ...model.folder import ModelFolder
from ...pretrained.low_rank import merged
from ...system.files import damage_to
from .output import Choices, ShortOutput

logger = logging.getLogger(__name__)

_KEPT_PROGRAMS = 24  # each is for one size of source, and holds no arrays between calls


class Program:
    """A symbol that runs on inputs of any batch size. Outputs that are simply inputs are handed back, not copied."""

    def __init__(self, symbol: Any, data_names: Sequence[str], parameters: dict[str, NDArray]) -> None:
        outputs = symbol.list_outputs()
        self._passed = [data_names.index(name) if name in data_names else None for name in outputs]
        computed = mx.sym.Group([symbol[index] for index, place in enumerate(self._passed) if place is None])
        self._inputs = [
            data_names.index(name) if name in data_names else parameters[name] for name in computed.list_inputs()
        ]
        self._run = mx.nd.CachedOp(computed)
        self.unchanged = {place for place in self._passed if place is not None}

    def __call__(self, *data: NDArray) -> list[NDArray]:
        results = self._run(*(data[item] if isinstance(item, int) else item for item in self._inputs))
        computed = iter(results if isinstance(results, list) else [results])
        return [next(computed) if place is None else data[place] for place in self._passed]


class Selection(NamedTuple):
    """Which hypotheses go on, by their rows in the last step."""

    parents: NDArray
    graphs: NDArray | None  # those that still have any, or None if all do
    is_regrouped: bool  # whether any row now belongs to another graph


def _without_low_rank(config: Section) -> Section:
    encoder, decoder = config["config_encoder"], config["config_decoder"]
    if not decoder.get("low_rank"):
        return config
    encoder = section(encoder.kind, **encoder | {"options": encoder["options"] | {"low_rank": 0}})
    decoder = section(decoder.kind, **decoder | {"low_rank": 0})
    return section(config.kind, **config | {"config_encoder": encoder, "config_decoder": decoder})


class Member(InferenceModel):
    """Sockeye's inference model, for source tensors of any shape and with pointers resolved into words.

    Its output is a distribution over the vocabulary, followed by one place for each label that the graph
    has and the vocabulary lacks. The probability of pointing at a node is added to that of its label. So a
    sentence has one score however its words came about, and a model can point at any number of nodes.
    """

    decoder: Any

    def __init__(self, folder: ModelFolder, checkpoint: int | None, context: Any, temperature: float | None) -> None:
        """If its base is untouched, `base` holds that until someone takes it."""
        name = C.PARAMS_BEST_NAME if checkpoint is None else C.PARAMS_NAME % checkpoint
        with damage_to(folder.path / C.CONFIG_NAME):
            config = ModelConfig.parse(config_file.to_yaml(_without_low_rank(folder.config)))
            config.disable_dropout()
            super().__init__(config, str(folder.path / name), context, 1, temperature)
            self.decoder_return_logit_inputs = bool(folder.info.pretrained)  # its output layer is ShortOutput
            self.max_input_length = 1
            if type(self.decoder) is TransformerDecoder:
                self.decoder = SearchingTransformerDecoder(self.decoder.config, self.decoder.prefix)
            encoder_symbol: Callable[..., Any] = self._get_encoder_module()[0]._sym_gen
            decoder_symbol: Callable[..., Any] = self._get_decoder_module()[0]._sym_gen
        self.num_words = len(folder.codec.target_vocab)
        parameters = {key: array.as_in_context(context) for key, array in folder.parameters(name).items()}
        self.base = parameters if folder.has_untouched_base else None
        with damage_to(folder.path / name):
            parameters = merged(parameters, mx.nd.dot)
        self._output = ShortOutput(self.output_layer, parameters, temperature) if folder.info.pretrained else None

        @lru_cache(_KEPT_PROGRAMS)
        def encoder_program(nodes: int) -> Program:
            symbol, data_names, _ = encoder_symbol(nodes)
            return Program(symbol, data_names, parameters)

        @lru_cache(_KEPT_PROGRAMS)
        def step_program(nodes: int, step: int) -> Program:
            symbol, data_names, _ = decoder_symbol((nodes, step))
            return Program(symbol, [*data_names, *GROUPING], parameters)

        self._encoder_program, self._step_program = encoder_program, step_program
        with damage_to(folder.path / name):
            self._try_out(folder)
        if (folder.path / name).resolve().name == C.PARAMS_NAME % 0:
            logger.warning("%s has not reached its first checkpoint, so it is untrained", folder.path)

    def _try_out(self, folder: ModelFolder) -> None:
        """Parameters that are missing or of another shape show here."""
        nodes, codec = min(2, self.max_nodes or 2), folder.codec
        source = pack([], (1, nodes, num_columns(nodes, 1, codec.pipeline.has_edges, len(codec.factor_vocabs))))
        states, _ = self.start(mx.nd.array(source, self.context))
        grouping = mx.nd.zeros((1, 1), self.context), mx.nd.zeros(1, self.context)
        self.step(mx.nd.full(1, BOS, self.context), nodes, 1, [*states, *grouping])[0].wait_to_read()

    @property
    def max_nodes(self) -> int | None:
        """The limit of learned positions and of location attention. Graph encoders and pointers have none."""
        attention = getattr(self.config.config_decoder, "attention_config", None)
        if attention is not None and attention.type == C.ATT_LOC:
            return self.config.config_data.max_seq_len_source
        return self.encoder.get_max_seq_len()

    @property
    def max_supported_seq_len_source(self) -> None:
        return None

    def _program(self, nodes: int, step: int) -> Program:
        return self._step_program(nodes, self.decoder.same_step_as(step))

    def start(self, source: NDArray) -> tuple[list[NDArray], NDArray | None]:
        """The decoder's first states for each graph, and its length ratio if the model predicts it."""
        states = self._encoder_program(source.shape[1])(source)
        ratios = states.pop() if self.length_ratio is not None else None
        return states, ratios

    def select(self, states: list[NDArray], selection: Selection, nodes: int, step: int) -> list[NDArray]:
        """The states for the next step. Those that no step changes are the same for all hypotheses of a graph."""
        unchanged = self._program(nodes, step).unchanged
        by_row = selection.parents if selection.is_regrouped else None
        kept = selection.graphs if self.decoder.shares_source else by_row
        return [
            state.take(selection.parents) if place not in unchanged else state if kept is None else state.take(kept)
            for place, state in enumerate(states, 1)
        ]

    def step(
        self, words: NDArray, nodes: int, step: int, states: list[NDArray], choices: Choices | None = None
    ) -> tuple[NDArray, NDArray, list[NDArray]]:
        """From the last words to the probabilities of words and pointers, the attention, and the new states.

        The inputs of `GROUPING` follow the states. A pretrained model may be limited to `choices`.
        """
        output, attention, *states = self._program(nodes, step)(words, *states)
        return self._output(output, choices) if self._output else output, attention, states

    def merge_pointers(self, output: NDArray, destinations: NDArray, width: int) -> NDArray:
        """`destinations` is (2, rows, nodes): the row and the place of each node's label in the result."""
        shape = (output.shape[0], width)
        if self.config.num_pointers:
            merged = mx.nd._internal._backward_gather_nd(output[:, self.num_words :], destinations, shape=shape)
        else:
            merged = mx.nd.zeros(shape, self.context)
        merged[:, : self.num_words] += output[:, : self.num_words]
        return merged
