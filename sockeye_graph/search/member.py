"""One model of an ensemble."""

import logging
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import mxnet as mx
import numpy as np
from mxnet.ndarray import NDArray
from sockeye import constants as C
from sockeye.decoder import TransformerDecoder
from sockeye.inference import InferenceModel
from sockeye.model import ModelConfig
from sockeye.utils import compute_lengths

from ..codec.packing import num_columns, pack, real_nodes
from ..codec.vocabulary import BOS
from ..decoders.device_form import DeviceForm
from ..decoders.transformer import SearchingTransformerDecoder
from ..encoders.attention import GROUPING
from ..errors import SetupError
from ..model import config_file
from ..model.config_file import Section, section
from ..model.folder import ModelFolder
from ..pretrained.low_rank import merged
from ..system.files import damage_to
from ..system.runtime import is_out_of_memory, last_line
from .output import Choices, ShortOutput
from .program import KEPT_PROGRAMS, Program, ShapeError, array
from .scorer import Scorer

logger = logging.getLogger(__name__)

_WORTH_SKIPPING = 200  # nodes of padding, which cost a pretrained encoder as much as building its symbol anew


# Gets a model's parameters before any low-rank additions are merged into its pretrained ones.
UseBase = Callable[[ModelFolder, dict[str, NDArray]], None]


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


class Member(DeviceForm, InferenceModel):
    """Sockeye's inference model, for source tensors of any shape and with pointers resolved into words.

    Its output is a distribution over the vocabulary, followed by one place for each label that the graph
    has and the vocabulary lacks. The probability of pointing at a node is added to that of its label. So a
    sentence has one score however its words came about, and a model can point at any number of nodes.
    """

    decoder: Any
    encoder: Any

    def __init__(
        self,
        folder: ModelFolder,
        checkpoint: int | None,
        context: Any,
        temperature: float | None,
        use_base: UseBase | None,
    ) -> None:
        name = C.PARAMS_BEST_NAME if checkpoint is None else C.PARAMS_NAME % checkpoint
        with damage_to(folder.path / C.CONFIG_NAME):
            config = ModelConfig.parse(config_file.to_yaml(_without_low_rank(folder.config)))
            config.disable_dropout()
            is_short = bool(folder.info.pretrained)  # its output layer is ShortOutput
            super().__init__(
                context, config, str(folder.path / name), context, 1, temperature, decoder_return_logit_inputs=is_short
            )
        encoder_symbol, decoder_symbol = self.encoder_sym_gen(), self.decoder_sym_gen()
        self.num_words = len(folder.codec.target_vocab)
        parameters = {key: weight.as_in_context(context) for key, weight in folder.parameters(name).items()}
        if use_base and folder.has_untouched_base:
            use_base(folder, parameters)
        with damage_to(folder.path / name):
            self._parameters = parameters = merged(parameters, mx.nd.dot)
        self._output = ShortOutput(self.output_layer, parameters, temperature) if folder.info.pretrained else None

        @lru_cache(KEPT_PROGRAMS)
        def encoder_program(nodes: int, real: int) -> Program:
            symbol, data_names, _ = encoder_symbol(nodes, **({"real_nodes": real} if real else {}))
            return Program(symbol, data_names, parameters)

        @lru_cache(KEPT_PROGRAMS)
        def step_program(nodes: int, step: int) -> Program:
            symbol, data_names, _ = decoder_symbol((nodes, step))
            return Program(symbol, [*data_names, *GROUPING], parameters)

        self._encoder_program, self._step_program = encoder_program, step_program
        try:
            with damage_to(folder.path / name, only=(KeyError, ShapeError)):
                self._try_out(folder)
        except mx.MXNetError as error:
            if is_out_of_memory(error):
                raise
            raise SetupError(f"MXNet cannot run {folder.path} on {context}: {last_line(error)}") from error
        if (folder.path / name).resolve().name == C.PARAMS_NAME % 0:
            logger.warning("%s has not reached its first checkpoint, so it is untrained", folder.path)

    def _create_decoder(self) -> Any:
        decoder = super()._create_decoder()
        is_transformer = type(decoder) is TransformerDecoder
        return SearchingTransformerDecoder(decoder.config, decoder.prefix) if is_transformer else decoder

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.config, self._parameters, self.context, self.softmax_temperature)

    def _try_out(self, folder: ModelFolder) -> None:
        """Parameters that are missing or of another shape show here."""
        nodes, codec = min(2, self.max_nodes or 2), folder.codec
        source = pack([], (1, nodes, num_columns(nodes, 1, codec.pipeline.has_edges, len(codec.factor_vocabs))))
        states, _ = self.start(source)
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

    def start(self, source: np.ndarray) -> tuple[list[NDArray], NDArray | None]:
        """The decoder's first states for each graph, and its length ratio if the model predicts it."""
        ids = source[:, :, 0]
        real = real_nodes(ids) if self._output and not self.on_gpu else 0
        program = self._encoder_program(ids.shape[1], real if ids.size - real >= _WORTH_SKIPPING else 0)
        states = program(array(source, self.context))
        ratios = states.pop() if self.length_ratio is not None else None
        return states, ratios

    def node_states(self, source: np.ndarray) -> np.ndarray:
        """(graphs, nodes, width): the encoder's output."""
        factors, for_encoder = self.split_source(mx.sym.Variable(C.SOURCE_NAME))
        lengths = compute_lengths(factors.slice_axis(axis=2, begin=0, end=1).reshape((0, -1)))
        states, *_ = self.encoder.encode(
            *self.embedding_source.encode(factors, lengths, source.shape[1]), **for_encoder
        )
        return Program(states, [C.SOURCE_NAME], self._parameters)(array(source, self.context))[0].asnumpy()

    def select(self, states: list[NDArray], selection: Selection, nodes: int, step: int) -> list[NDArray]:
        """The states for the next step. Those that no step changes are the same for all hypotheses of a graph."""
        unchanged, selected = self._program(nodes, step).unchanged, []
        for place, state in enumerate(states, 1):
            if place <= self.decoder.num_shared_states:
                rows = selection.graphs
            else:
                rows = selection.parents if selection.is_regrouped or place not in unchanged else None
            selected.append(state if rows is None else state.take(rows))
        return selected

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
