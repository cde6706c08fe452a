"""English words: telling them in a text, and the lists of words.yaml."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import Any

import yaml

WORD = re.compile(r"[^\W_]+(?:['’]t\b)?")

_ENGLISH = frozenset(("the", "and", "has", "by", "with", "are", "which", "its", "from"))


@cache
def data_file(name: str) -> dict[str, Any]:
    text = resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def _split(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


@cache
def word_list(name: str) -> frozenset[str]:
    return _split(data_file("words.yaml")[name])


@cache
def word_table(name: str) -> dict[str, frozenset[str]]:
    """A list for each key."""
    return {key: _split(words) for key, words in data_file("words.yaml")[name].items()}


def looks_english(words: Iterable[str]) -> bool:
    """Whether a text has words that hardly another language has."""
    lowered = set(map(str.lower, words))
    return not _ENGLISH.isdisjoint(lowered) or len(lowered & {"is", "was", "a", "in", "of", "on", "not"}) > 1
