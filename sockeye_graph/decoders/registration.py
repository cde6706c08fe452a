"""Tells Sockeye's factories about our encoders and decoders. Importing this loads MXNet."""

from argparse import Namespace
from typing import Any

from ..encoders.registry import GRAPH_ENCODERS, GraphEncoderRecord
from ..errors import OptionError
from ..pretrained.bart import BART
from ..pretrained.t5 import T5
from ..system.runtime import load_mxnet

load_mxnet()

from sockeye import decoder, encoder  # noqa: E402

from .bart import BartDecoderConfig  # noqa: E402
from .t5 import T5DecoderConfig  # noqa: E402

_PRETRAINED = {T5: T5DecoderConfig, BART: BartDecoderConfig}


def register_with_sockeye() -> None:
    """Called before each training, as encoders may have been added since the last."""
    for name in GRAPH_ENCODERS:
        encoder.register_encoder(name, GraphEncoderRecord, _encoder_config, GraphEncoderRecord.create)
    for name in _PRETRAINED:
        decoder.register_decoder(name, _decoder_config)


def _encoder_config(args: Namespace, num_embed: int) -> GraphEncoderRecord:
    if args.source_factors_combine == "concat":
        num_embed += sum(args.source_factors_num_embed)
    try:
        return GraphEncoderRecord.of(args.encoder, num_embed=num_embed, **args.encoder_options)
    except ValueError as error:
        raise OptionError(f"--encoder {args.encoder}: {error}") from None


def _decoder_config(args: Namespace) -> Any:
    names = ("shape", "dropout", "attention_dropout", "inner_dropout", "low_rank")
    return _PRETRAINED[args.decoder](**{name: args.encoder_options[name] for name in names})


register_with_sockeye()
