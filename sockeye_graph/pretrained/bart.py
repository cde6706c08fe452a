"""BART (Lewis et al. 2020): what its config says, and the names of its weights."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .shape import Shape

BART = "bart"  # its `model_type`, and the name of its encoder, decoder and tokeniser
START = "<start>"  # our name for its <s>, which opens the source and the target. Sockeye's own <s> starts the decoder.

_ATTENTION = {"q": "query", "k": "key", "v": "value", "out": "output"}


@dataclass(frozen=True)
class BartShape(Shape):
    positions: int
    scales_embeddings: bool


def faults(config: Mapping[str, Any]) -> Iterator[str]:
    """What the config has that is not supported."""
    if (activation := config.get("activation_function", "gelu")) != "gelu":
        yield f"the activation {activation}; only gelu is supported"
    for size in ("attention_heads", "ffn_dim"):
        if config[f"encoder_{size}"] != config[f"decoder_{size}"]:
            yield f"an encoder_{size} that is not its decoder_{size}, which is not supported"
    for name in set(config.get("architectures") or ()) - {"BartModel", "BartForConditionalGeneration"}:
        yield f"the class {name}, which writes no text from a source"


def special_ids(config: Mapping[str, Any]) -> tuple[Any, Any, Any]:
    """The ids that pad a text, start the decoder and end a text."""
    return config.get("pad_token_id", 1), config.get("decoder_start_token_id", 2), config.get("eos_token_id", 2)


def shape_of(config: Mapping[str, Any]) -> BartShape:
    width, heads = int(config["d_model"]), int(config["encoder_attention_heads"])
    return BartShape(
        width=width,
        heads=heads,
        head_size=width // heads,
        feed_forward=int(config["encoder_ffn_dim"]),
        encoder_layers=int(config["encoder_layers"]),
        decoder_layers=int(config["decoder_layers"]),
        positions=int(config.get("max_position_embeddings", 1024)),
        scales_embeddings=bool(config.get("scale_embedding")),
    )


def weight_names(shape: BartShape) -> dict[str, str]:
    """From the checkpoint's names, without any `model.` in front, to those of encoders/bart.py and decoders/bart.py."""
    names, norms = {}, {}
    affine: dict[str, str] = {}
    for stack, prefix, layers, attentions in (
        ("encoder", "encoder_graph_", shape.encoder_layers, {"self_attn": "self"}),
        ("decoder", "decoder_bart_", shape.decoder_layers, {"self_attn": "self", "encoder_attn": "cross"}),
    ):
        names[f"{stack}.embed_positions.weight"] = f"{prefix}position_weight"
        norms[f"{stack}.layernorm_embedding"] = f"{prefix}input"
        for layer in range(layers):
            theirs, ours = f"{stack}.layers.{layer}", f"{prefix}{layer}"
            affine |= {f"{theirs}.fc1": f"{ours}_feed_inner", f"{theirs}.fc2": f"{ours}_feed_outer"}
            norms[f"{theirs}.final_layer_norm"] = f"{ours}_feed"
            for module, part in attentions.items():
                affine |= {f"{theirs}.{module}.{old}_proj": f"{ours}_{part}_{new}" for old, new in _ATTENTION.items()}
                norms[f"{theirs}.{module}_layer_norm"] = f"{ours}_{part}"
    for modules, (weight, bias) in ((affine, ("weight", "bias")), (norms, ("gamma", "beta"))):
        for theirs, ours in modules.items():
            names |= {f"{theirs}.weight": f"{ours}_{weight}", f"{theirs}.bias": f"{ours}_{bias}"}
    return names
