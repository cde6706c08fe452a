"""One model of an ensemble."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mxnet as mx
from mxnet.ndarray import NDArray
from sockeye import constants as C
from sockeye.inference import InferenceModel
from sockeye.model import ModelConfig
from sockeye.utils import load_params

from ..errors import ModelError, OptionError
from ..model_folder import ModelFolder, reading
from ..vocabulary import UNK

logger = logging.getLogger(__name__)


class Member(InferenceModel):
    """Sockeye's inference model, for source tensors of any shape and with pointers resolved into words.

    Its output is a distribution over the vocabulary, followed by one place for each label that the graph
    has and the vocabulary lacks. The probability of pointing at a node is added to that of its label. So a
    sentence has one score however its words came about, and a model can point at any number of nodes.
    """

    def __init__(
        self, folder: ModelFolder, checkpoint: int | None, context: Any, beam_size: int, temperature: float | None
    ) -> None:
        config = folder.read(C.CONFIG_NAME, _read_config)
        self.num_words = len(folder.target_vocab)
        with reading(folder.path / C.CONFIG_NAME):
            if config.vocab_target_size - config.num_pointers != self.num_words:
                raise ModelError(f"{folder.path}: the target vocabulary does not belong to this model")
            if beam_size >= self.num_words:
                raise OptionError(f"--beam-size must be smaller than the target vocabulary ({self.num_words})")
            config.disable_dropout()
            name = C.PARAMS_BEST_NAME if checkpoint is None else C.PARAMS_NAME % checkpoint
            super().__init__(config, str(folder.path / name), context, beam_size, temperature)
        self.params, self.aux_params = folder.read(name, lambda path: load_params(str(path)))
        if (folder.path / name).resolve().name == C.PARAMS_NAME % 0:
            logger.warning("%s has not reached its first checkpoint, so it is untrained", folder.path)
        self._room = (0, 0, 0)
        self._columns = 1
        self._destinations: NDArray | None = None
        self._width = 0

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

    @property
    def training_max_seq_len_source(self) -> int:
        """Keeps Sockeye from warning of graphs larger than those of training, which are translated whole."""
        return 2**31

    def load_params_from_file(self, fname: str) -> None:
        """They were read once, when the member was made."""

    def expect(self, shape: tuple[int, int, int], max_output_length: Callable[[int], int]) -> None:
        """Readies the model for a source tensor, binding it anew if that needs more memory than it has."""
        rows, nodes, self._columns = shape
        needed = (rows, rows * nodes, rows * nodes * self._columns)
        if any(need > room for need, room in zip(needed, self._room, strict=True)):
            with reading(Path(self.params_fname)):
                self.initialize(rows, nodes, max_output_length)
            self._room = needed

    def point_to(self, destinations: NDArray | None, width: int) -> None:
        """`destinations` is (2, batch * beam, nodes): the row and the place of each node's label in the output."""
        self._destinations, self._width = destinations, width

    def _get_encoder_data_shapes(self, bucket_key: int, batch_size: int) -> list[mx.io.DataDesc]:
        return [mx.io.DataDesc(C.SOURCE_NAME, (batch_size, bucket_key, self._columns), layout=C.BATCH_MAJOR)]

    def run_decoder(self, prev_word: NDArray, bucket_key: tuple[int, int], model_state: Any) -> tuple[Any, Any, Any]:
        if self._destinations is None:
            return super().run_decoder(prev_word, bucket_key, model_state)
        fed = mx.nd.where(prev_word >= self.num_words, mx.nd.ones_like(prev_word) * UNK, prev_word)
        output, attention, model_state = super().run_decoder(fed, bucket_key, model_state)
        shape = (output.shape[0], self._width)
        if self.config.num_pointers:
            merged = mx.nd._internal._backward_gather_nd(output[:, self.num_words :], self._destinations, shape=shape)
        else:
            merged = mx.nd.zeros(shape, self.context)
        merged[:, : self.num_words] += output[:, : self.num_words]
        return merged, attention, model_state


def _read_config(path: Path) -> Any:
    config = ModelConfig.load(str(path))
    if not isinstance(config, ModelConfig) or not hasattr(config, "vocab_target_size"):
        raise ValueError("it is no model configuration")
    return config
