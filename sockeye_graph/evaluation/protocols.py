"""Benchmarks' own ways of scoring."""

import re
from collections.abc import Callable
from typing import NamedTuple

from anyascii import anyascii

TOKENIZERS = ("13a", "intl", "none", "char", "zh")  # sacrebleu's


class Protocol(NamedTuple):
    normalize: Callable[[str], str]  # BLEU then splits at spaces only
    most_references: int
    seen_categories: tuple[str, ...]


def _webnlg(text: str) -> str:
    """
    >>> _webnlg("São Paulo's area is 1.5 km².")
    "sao paulo ' s area is 1 . 5 km2 ."
    """
    return " ".join(re.findall(r"\w+|[^\w\s]", anyascii(text).lower()))


_WEBNLG_2017 = "Airport Astronaut Building City ComicsCharacter Food Monument SportsTeam University WrittenWork"
PROTOCOLS = {"webnlg": Protocol(_webnlg, 3, tuple(_WEBNLG_2017.split()))}
