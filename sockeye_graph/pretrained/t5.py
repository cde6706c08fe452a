"""T5 and flan-t5: what their config says, and the names of their weights."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .shape import Shape

T5 = "t5"  # its `model_type`, and the name of its encoder, decoder and tokeniser
SMALL = "google-t5/t5-small"
# The revision that a name stands for. With one for all uses, a cache that serves the ready model serves the checks too.
PINNED = {SMALL: "df1b051c49625cf57a3d0d8d3863ed4d13564fe4"}
PIECES_NAME = "spiece.model"

_ATTENTION = {"q": "query", "k": "key", "v": "value", "o": "output"}
_CLASSES = ("T5ForConditionalGeneration", "T5WithLMHeadModel", "T5Model")


@dataclass(frozen=True)
class T5Shape(Shape):
    position_buckets: int
    position_reach: int
    epsilon: float
    is_gated: bool
    scales_output: bool


def faults(config: Mapping[str, Any]) -> Iterator[str]:
    """What the config has that is not supported."""
    if (activation := config.get("feed_forward_proj", "relu")) not in ("relu", "gated-gelu"):
        yield f"the activation {activation}; only relu and gated-gelu are supported"
    for name in config.get("architectures") or ():
        if name.startswith("T5") and name not in _CLASSES:
            yield f"the class {name}, which writes no text"
    if not all(isinstance(id, int) for id in special_ids(config)):
        yield f"the eos_token_id {config.get('eos_token_id')}; only a single one is supported"


def special_ids(config: Mapping[str, Any]) -> tuple[Any, Any, Any]:
    """The ids that pad a text, start the decoder and end a text."""
    pad, start, end = (config.get(f"{name}_token_id") for name in ("pad", "decoder_start", "eos"))
    end = end[0] if isinstance(end, list) and len(end) == 1 else end
    return pad or 0, pad or 0 if start is None else start, 1 if end is None else end


def shape_of(config: Mapping[str, Any]) -> T5Shape:
    is_tied = config.get("tie_word_embeddings", True)
    scales_output = config.get("scale_decoder_outputs", is_tied)  # transformers 5 tells the two apart by this alone
    return T5Shape(
        width=int(config["d_model"]),
        heads=int(config["num_heads"]),
        head_size=int(config["d_kv"]),
        feed_forward=int(config["d_ff"]),
        encoder_layers=int(config["num_layers"]),
        decoder_layers=int(config.get("num_decoder_layers") or config["num_layers"]),
        position_buckets=int(config.get("relative_attention_num_buckets", 32)),
        position_reach=int(config.get("relative_attention_max_distance", 128)),
        epsilon=float(config.get("layer_norm_epsilon", 1e-6)),
        is_gated=config.get("feed_forward_proj") == "gated-gelu",
        scales_output=bool(scales_output),
    )


def weight_names(shape: T5Shape) -> dict[str, str]:
    """From the checkpoint's names to those of encoders/t5.py and decoders/t5.py."""
    inputs = {"wi_0": "gate", "wi_1": "inner"} if shape.is_gated else {"wi": "inner"}
    inner, cross = ("self", "SelfAttention", _ATTENTION), ("cross", "EncDecAttention", _ATTENTION)
    feed = ("feed", "DenseReluDense", inputs | {"wo": "outer"})
    names = {}
    for stack, prefix, layers, parts in (
        ("encoder", "encoder_graph_", shape.encoder_layers, (inner, feed)),
        ("decoder", "decoder_t5_", shape.decoder_layers, (inner, cross, feed)),
    ):
        names[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"] = f"{prefix}position_weight"
        names[f"{stack}.final_layer_norm.weight"] = f"{prefix}final_gamma"
        for layer in range(layers):
            for index, (part, module, matrices) in enumerate(parts):
                theirs, ours = f"{stack}.block.{layer}.layer.{index}", f"{prefix}{layer}_{part}"
                names[f"{theirs}.layer_norm.weight"] = f"{ours}_gamma"
                names |= {f"{theirs}.{module}.{old}.weight": f"{ours}_{new}_weight" for old, new in matrices.items()}
    return names
