"""Presets: YAML files of training options. One may name another as its `base`."""

from pathlib import Path
from typing import Any

from ...pretrained.architectures import ARCHITECTURES
from .parser import read_yaml

FOLDER = Path(__file__).parents[2] / "presets"
DEFAULT, PRETRAINED, LOW_RANK = "small", "pretrained", "low-rank"


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("[!_]*.yaml"))


def load(name: str) -> dict[str, Any]:
    values = read_yaml(FOLDER / f"{name}.yaml")
    base = values.pop("base", None)
    return {**(load(base) if base else {}), **values}


def is_of_a_paper(preset: str | None) -> bool:
    """Such a model is trained and searched as its paper says, with nothing of ours added."""
    return preset not in (
        None,
        "small",
        "amr-large",
        "triples",
        *(name for row in ARCHITECTURES.values() for name in row.presets),
    )
