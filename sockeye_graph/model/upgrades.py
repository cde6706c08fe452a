"""Older formats, read as the current one. Files are upgraded as they are read, and not changed on disk."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from ..encoders.registry import GRAPH_ENCODERS
from ..values.terms import CODE, Term
from .config_file import Section, section
from .info import FORMAT, ModelInfo, SearchDefaults

# The options that came after format 1 and change what is trained, with the values that its runs had in effect.
_SINCE_FORMAT_1 = {
    "--subword-nodes": None,
    "--placeholders": None,
    "--node-factors": None,
    "--language": None,
    "--sentence-key": None,
    "--max-batch-nodes": None,
    "--warmup-share": None,
    "--pooled-dropout": None,
    "--pretrained": None,
    "whether there is an --init-from": False,
}


def _from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    same = {name: old[name] for name in ("source_format", "parser", "pretokenized", "edge_types", "join_bpe")}
    new = ModelInfo(search=SearchDefaults(old["beam_size"], old["replace_unk"]), **same).to_json()
    new["pipeline"] |= old["pipeline"]
    new["codec"]["copy"] = old["copy"]
    return new | {"format": 2, "tokenizer": "bpe" if old["bpe"] else "words"}


def _from_format_2(old: dict[str, Any]) -> dict[str, Any]:
    return old | {"format": 3, "habits": None}


def _from_format_3(old: dict[str, Any]) -> dict[str, Any]:
    return old | {"format": 4, "habits": old["habits"] and {"names": {}, "house_words": {}} | old["habits"]}


def _from_format_4(old: dict[str, Any]) -> dict[str, Any]:
    return old | {"format": 5, "pipeline": old["pipeline"] | {"spell_values": False}}


_UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: _from_format_1,
    2: _from_format_2,
    3: _from_format_3,
    4: _from_format_4,
}


def upgraded_info(values: dict[str, Any]) -> ModelInfo:
    while values["format"] < FORMAT:
        values = _UPGRADES[values["format"]](values)
    return ModelInfo.from_json(values)


def upgraded_config(config: Section, info: ModelInfo) -> Section:
    """Format 1 had one class for all graph encoders, with the fields of them all. Resuming rewrites this file."""
    old = config["config_encoder"]
    if old.kind != "GraphEncoderConfig":
        return config
    is_own = old["num_edge_types"] == len(info.edge_types)  # if not, the folder's checks will say so
    edge_types = info.edge_types if is_own else [""] * old["num_edge_types"]
    return section(config.kind, **config | {"config_encoder": _record(old, edge_types)})


def _record(old: Section, edge_types: list[str]) -> Section:
    values = old | {f"rnn_{name}": value for name, value in (old["rnn_config"] or {}).items()}
    shared = ["num_embed", "num_hidden", "num_layers"]
    if old["name"] in GRAPH_ENCODERS:
        shared = [field.name for field in fields(GRAPH_ENCODERS[old["name"]].Config) if field.name in values]
    options = {name: values[name] for name in shared} | {"edge_types": edge_types}
    return section("GraphEncoderRecord", name=old["name"], num_layers=old["num_layers"], options=options)


def upgraded_term(saved: Sequence[Any]) -> Term:
    """From an unfinished run's validation examples. Up to 3.0.0 a term had a role in the place of its type."""
    if len(saved) == len(Term._fields):
        return Term(*saved)
    label, role, unit, namesake = saved
    return Term(label, CODE if role == "code" else "", unit, namesake, may_tidy=role == "name")


def upgraded_run_options(saved: Mapping[str, Any]) -> dict[str, Any]:
    return _SINCE_FORMAT_1 | dict(saved)
