"""The other names of a place, and its adjectives."""

import re
from functools import cache, lru_cache
from importlib import resources

import yaml

_ADJECTIVE = re.compile(r"(?:i?an|n|ese|i|ish|ic|er|ite)s?")
_LAST_VOWEL = re.compile("[aeiouy]s?$")


@cache
def _groups() -> dict[str, tuple[str, ...]]:
    text = resources.files(__package__).joinpath("countries.yaml").read_text(encoding="utf-8")
    groups = [tuple(name.replace("_", " ") for name in line.split()) for line in yaml.load(text, yaml.BaseLoader)]
    return {name.lower(): group for group in groups for name in group}


@lru_cache(maxsize=65536)
def other_names(name: str) -> tuple[str, ...]:
    """
    >>> other_names("Thailand"), other_names("Ur")
    (('Thailand', 'Thai'), ())
    """
    key = name.lower().replace(".", "").removeprefix("the ")
    return _groups().get(key) or _groups().get(key.removesuffix("s"), ())


def is_of_place(word: str, place: str) -> bool:
    """For a country, only its own line decides.

    >>> [is_of_place(*pair) for pair in (("Texan", "Texas"), ("Nigerian", "Niger"), ("Australia", "Austria"))]
    [True, False, False]
    """
    if other_names(word) or other_names(place):
        return other_names(word) == other_names(place)
    root = _LAST_VOWEL.sub("", place.lower())
    return len(root) > 2 and word.lower().startswith(root) and bool(_ADJECTIVE.fullmatch(word.lower(), len(root)))
