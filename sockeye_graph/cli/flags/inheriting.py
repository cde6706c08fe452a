"""--init-from: the flags that a trained model fixes, read back from its files."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ...encoders.registry import encoder_class
from ...errors import OptionError
from ...model.config_file import Section
from ...model.folder import ModelFolder
from ...pretrained.architectures import ARCHITECTURES
from .parser import Parser

Fixed = tuple[str, int | None, Any]  # an option, which half of an x:y it is if it is one, and the value

# Fields of Sockeye's configs, by the flags that set them. A flag that ends in ":" is a pair, one half for each side.
_FIELDS = {
    "RNNConfig": {
        "num_layers:": "num_layers",
        "rnn_cell_type": "cell_type",
        "rnn_num_hidden": "num_hidden",
        "rnn_residual_connections": "residual",
        "rnn_first_residual_layer": "first_residual_layer",
    },
    "RecurrentEncoderConfig": {"rnn_encoder_reverse_input": "reverse_input"},
    "RecurrentDecoderConfig": {
        "rnn_decoder_state_init": "state_init",
        "rnn_context_gating": "context_gating",
        "layer_normalization": "layer_normalization",
        "rnn_attention_in_upper_layers": "attention_in_upper_layers",
        "rnn_enc_last_hidden_concat_to_embedding": "enc_last_hidden_concat_to_embedding",
    },
    "AttentionConfig": {
        "rnn_attention_type": "type",
        "rnn_attention_num_hidden": "num_hidden",
        "rnn_attention_use_prev_word": "input_previous_word",
        "rnn_attention_mhdot_heads": "num_heads",
        "rnn_scale_dot_attention": "is_scaled",
    },
    "CoverageConfig": {
        "rnn_attention_coverage_type": "type",
        "rnn_attention_coverage_max_fertility": "max_fertility",
        "rnn_attention_coverage_num_hidden": "num_hidden",
    },
    "TransformerConfig": {
        "num_layers:": "num_layers",
        "transformer_attention_heads:": "attention_heads",
        "transformer_feed_forward_num_hidden:": "feed_forward_num_hidden",
        "transformer_activation_type": "act_type",
        "transformer_positional_embedding_type": "positional_embedding_type",
        "transformer_preprocess:": "preprocess_sequence",
        "transformer_postprocess:": "postprocess_sequence",
    },
    "ConvolutionConfig": {
        "cnn_kernel_width:": "kernel_width",
        "cnn_num_hidden": "num_hidden",
        "cnn_activation_type": "act_type",
    },
    "ConvolutionalEncoderConfig": {
        "num_layers:": "num_layers",
        "cnn_positional_embedding_type": "positional_embedding_type",
    },
    "ConvolutionalDecoderConfig": {
        "num_layers:": "num_layers",
        "cnn_positional_embedding_type": "positional_embedding_type",
        "cnn_project_qkv": "project_qkv",
    },
}
_EPOCHS_FROM_READY = (54_000, 3, 4)  # it can write already, and more would make it forget other predicates
_PARTS = {"Recurrent": "rnn", "Transformer": "transformer", "Convolutional": "cnn"} | {
    name.title(): name for name in ARCHITECTURES
}


def inherited(base: ModelFolder, defaults: dict[str, Any]) -> dict[str, Any]:
    """`defaults` with the model's own values. Its search defaults and its parser are among them, but not binding."""
    info = base.info
    values: dict[str, Any] = (
        defaults | asdict(info.search) | {"parser": info.parser, "pretokenized": info.pretokenized or None}
    )
    if base.storage.is_built_in:
        values["auto_epochs"] = _EPOCHS_FROM_READY
    for name, side, value in _fixed(base):
        values[name] = value if side is None else (*values[name][:side], value, *values[name][side + 1 :])
    return values | {"pretrained": None}


def refuse_contradictions(parser: Parser, args: Namespace, chosen: set[str], base: ModelFolder) -> None:
    for name, side, value in _fixed(base):
        wanted = getattr(args, name) if side is None else getattr(args, name)[side]
        if name in chosen and (wanted or None) != (value or None):
            part = "" if side is None else f" for the {('encoder', 'decoder')[side]}"
            raise OptionError(
                f"{parser.flag(name)} contradicts --init-from: {base.path} has {value}{part}, and that cannot change"
            )


def _fixed(base: ModelFolder) -> Iterator[Fixed]:
    config, info, codec = base.config, base.info, base.codec
    pipeline, source = info.pipeline, config["config_embed_source"]
    merges = info.merges if info.merges is not None else sum(len(piece) > 1 for piece in codec.tokenizer.inventory())
    steps = ("levi", "sequential_edges", "linearize", "anonymize", "lowercase")
    values = {
        **{name: getattr(pipeline, name) for name in steps},
        **asdict(info.codec),
        **{name: config[name] for name in ("weight_tying", "weight_normalization")},
        "node_factors": list(pipeline.node_factors) or None,
        "target_bpe": merges,
        "join_bpe": info.join_bpe,
        "shared_vocab": codec.source_vocab.ids == codec.target_vocab.ids,
    }
    if config["weight_tying"]:
        values["weight_tying_type"] = config["weight_tying_type"]
    if source["factor_configs"]:
        values["source_factors_combine"] = source["source_factors_combine"]
        is_summed = source["source_factors_combine"] == "sum"
        values["source_factors_num_embed"] = (
            [] if is_summed else [factor["num_embed"] for factor in source["factor_configs"]]
        )
    if task := config["config_length_task"]:
        is_ratio = config["config_length_task_loss"]["length_task_link"] == "normal"
        values |= {"length_task": "ratio" if is_ratio else "length", "length_task_layers": task["num_layers"]}
    if config["lhuc"]:
        values["lhuc"] = _lhuc(config)
    yield from ((name, None, value) for name, value in values.items())

    for side, (part, embedding) in enumerate((("encoder", "source"), ("decoder", "target"))):
        size, part_config = config[f"config_embed_{embedding}"]["num_embed"], config[f"config_{part}"]
        yield "num_embed", side, size
        if part_config.kind == "TransformerConfig":
            yield "transformer_model_size", side, size
        if "options" in part_config:
            yield from _graph_encoder(part_config)
        else:
            yield part, None, next(name for start, name in _PARTS.items() if part_config.kind.startswith(start))
            yield from _sections(part_config, side)


def _graph_encoder(record: Section) -> Iterator[Fixed]:
    yield "encoder", None, record["name"]
    yield "num_layers", 0, record["num_layers"]
    for option in encoder_class(record["name"]).Config.options():
        if not option.is_dropout and option.name != "rnn_forget_bias":
            is_pair = option.name.startswith("transformer_")
            yield option.name, 0 if is_pair else None, record["options"].get(option.field, option.default)


def _sections(section: Section, side: int) -> Iterator[Fixed]:
    for name, field in _FIELDS.get(section.kind, {}).items():
        yield name.rstrip(":"), side if name.endswith(":") else None, section[field]
    for value in section.values():
        if isinstance(value, Section):
            yield from _sections(value, side)


def _lhuc(config: Section) -> list[str]:
    parts = {part: config[f"config_{part}"] for part in ("encoder", "decoder")}
    parts_with_lhuc = [
        part
        for part, settings in parts.items()
        if settings.get("use_lhuc") or settings.get("rnn_config", {}).get("lhuc")
    ]
    return [*parts_with_lhuc, "state_init"] if parts["decoder"].get("state_init_lhuc") else parts_with_lhuc
