"""The word lists of words.yaml."""

from functools import cache
from importlib import resources
from typing import Any

import yaml


@cache
def _lists() -> dict[str, Any]:
    text = resources.files(__package__).joinpath("words.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def _split(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


@cache
def word_list(name: str) -> frozenset[str]:
    return _split(_lists()[name])


@cache
def word_table(name: str) -> dict[str, frozenset[str]]:
    """A list for each key."""
    return {key: _split(words) for key, words in _lists()[name].items()}
