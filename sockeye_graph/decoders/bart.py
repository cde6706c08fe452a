"""BART's decoder (Lewis et al. 2020). It starts from </s>, and first writes <s>."""

import mxnet as mx
from sockeye import constants as C
from sockeye.decoder import Decoder

from ..encoders.attention import MASKED
from ..encoders.bart import bart_stack, positioned
from ..encoders.layers import Symbol
from .pretrained import PretrainedDecoder, PretrainedDecoderConfig


class BartDecoderConfig(PretrainedDecoderConfig):
    pass


@Decoder.register(BartDecoderConfig, f"{C.DECODER_PREFIX}bart_")
class BartDecoder(PretrainedDecoder):
    new_stack = bart_stack

    def get_max_seq_len(self) -> int:
        return self.shape["positions"]

    def _start(self, embeddings: Symbol, positions: Symbol) -> Symbol:
        return positioned(self.stack, self.shape, embeddings, positions)

    def _own_bias(self, behind: Symbol, allowed: Symbol, steps: int = 0) -> Symbol:
        return mx.sym.BlockGrad(((1 - allowed) * MASKED).expand_dims(1).broadcast_axes(axis=1, size=self.stack.heads))
