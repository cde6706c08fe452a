"""T5 as a judge of entailment. As it is published, it has learned MNLI, and answers in one decoder step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import mxnet as mx
import numpy as np
from anyascii import anyascii
from sentencepiece import SentencePieceProcessor
from sockeye import constants as C

from ...codec.codec import Codec
from ...codec.vocabulary import BOS, EOS
from ...counting import round_up
from ...decoders.t5 import T5Decoder, T5DecoderConfig
from ...encoders.pretrained import PretrainedConfig
from ...encoders.t5 import T5Encoder
from ...errors import OptionError
from ...pretrained.checkpoint import Checkpoint
from ...pretrained.t5 import T5Shape
from ...search.program import Program
from ...system.threads import one_thread_pool

_ANSWERS = ("entailment", "neutral", "contradiction")
_LONGEST, _WIDTH_STEP, _PIECES_IN_BATCH = 384, 4, 1500


class Entailment:
    """Called with (premise, hypothesis) pairs, it gives the probability that each premise entails its hypothesis."""

    def __init__(self, shape: T5Shape, ids: Callable[[str], list[int]], parameters: Mapping[str, Any]) -> None:
        """`ids` gives a text's rows of the embeddings. Parameters that T5 does not have are not used."""
        self._shape, self._encode, self._parameters = shape, ids, dict(parameters)
        self._embeddings = parameters[f"{C.SHARED_EMBEDDING_PREFIX}weight"]
        self._context = self._embeddings.context
        output = parameters.get(f"{C.DEFAULT_OUTPUT_LAYER_PREFIX}weight", self._embeddings)
        self._answers = output[[self._ids(answer)[0] for answer in _ANSWERS]].asnumpy()
        self._program = lru_cache(maxsize=None)(self._new_program)

    @classmethod
    def named(cls, name: str, context: Any) -> "Entailment":
        checkpoint = Checkpoint(name)
        if not isinstance(checkpoint.shape, T5Shape):
            raise OptionError(f"--checker needs a T5, and {name} is none")
        processor, first = SentencePieceProcessor(model_proto=checkpoint.pieces.model), len(C.VOCAB_SYMBOLS)
        weights = checkpoint.weights([*[None] * first, *processor.id_to_piece(list(range(len(processor))))])
        parameters = {key: mx.nd.array(array, context) for key, array in weights}
        return cls(checkpoint.shape, lambda text: [id + first for id in processor.encode(text)], parameters)

    @classmethod
    def inside(cls, codec: Codec, shape: T5Shape, parameters: Mapping[str, Any]) -> "Entailment":
        """The T5 that low-rank training left untouched."""

        def ids(text: str) -> list[int]:
            return codec.source_vocab.encode(piece for word in text.split() for piece in codec.tokenizer.split(word))

        return cls(shape, ids, parameters)

    def _ids(self, text: str) -> list[int]:
        return self._encode(anyascii(text))

    def _new_program(self, width: int) -> Program:
        shape = asdict(self._shape)
        source, lengths, start = map(mx.sym.var, names := ("source", "lengths", "start"))
        config = PretrainedConfig(
            num_embed=0, num_hidden=0, num_layers=0, edge_types=[], shape=shape, graph_adapter=False
        )
        texts: Any = SimpleNamespace(
            num_nodes=width, lengths=lengths, on_gpu=False, compact=lambda x: x, spread=lambda x: x
        )
        encoded = T5Encoder(config).forward(source, texts)
        decoder = T5Decoder(T5DecoderConfig(shape, 0, 0, 0), f"{C.DECODER_PREFIX}t5_")
        return Program(decoder.first_state(encoded, lengths, width, start), names, self._parameters)

    def first_states(self, ids: np.ndarray, lengths: Sequence[int]) -> np.ndarray:
        """What the decoder would give to the output layer for its first word."""
        source, sizes, start = (mx.nd.array(values, self._context) for values in (ids, lengths, [[BOS]] * len(ids)))
        program = self._program(ids.shape[1])
        return program(self._embeddings.take(source), sizes, self._embeddings.take(start))[0].asnumpy()

    @one_thread_pool()
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        prompts = [
            self._ids(f"mnli hypothesis: {claim} premise: {premise}")[: _LONGEST - 1] for premise, claim in pairs
        ]
        order = sorted(range(len(prompts)), key=lambda index: len(prompts[index]))
        chances = np.zeros(len(prompts))
        while order:
            width = round_up(len(prompts[order[-1]]) + 1, _WIDTH_STEP)
            batch = [order.pop() for _ in range(min(len(order), _PIECES_IN_BATCH // width))]
            ids = np.array([[*prompts[index], *[EOS] * (width - len(prompts[index]))] for index in batch])
            logits = self.first_states(ids, [len(prompts[index]) + 1 for index in batch]) @ self._answers.T
            odds = np.exp(logits - logits.max(axis=1, keepdims=True))
            chances[batch] = odds[:, 0] / odds.sum(axis=1)
        return chances.tolist()
