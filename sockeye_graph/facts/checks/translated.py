"""Finds a name in a text of another script: as its corpus writes it, with any case ending, or else by its sound."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from ...values.finder import Text

_LONGEST_ENDING, _LONG_ROOT = 3, 6  # letters
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("ph", "f"),
        ("x", "ks"),
        ("d?zh|j", "g"),
        ("c(?=[eiy])|ts|z|sc?h|ch", "s"),
        ("[cq]", "k"),
        ("kh|h|[^a-z]", ""),
        ("w", "v"),
        ("[ye]", "i"),
        ("[ou]", "a"),
        (r"(.)\1+", r"\1"),
    )
]


class FoldedWord(NamedTuple):
    start: int
    end: int
    folded: str


def words_in(text: str) -> list[FoldedWord]:
    return [FoldedWord(token.start(), token.end(), _folded(token[0])) for token in Text(text).tokens]


@lru_cache(maxsize=65536)
def _folded(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(c))


@lru_cache(maxsize=65536)
def root_of(word: str) -> str:
    """Without the vowels at its end, which is where languages inflect."""
    end = len(word)
    while end > 3 and word[end - 1].isalpha() and not anyascii(word[end - 1]).strip("aeiouy'"):
        end -= 1
    return word[:end]


def is_form_of(word: str, known: str) -> bool:
    """
    >>> [is_form_of(*pair) for pair in (("индиеи", "индия"), ("ираке", "иран"), ("австралии", "австрия"))]
    [True, False, False]
    """
    if word == known or not known.isalpha() or len(known) < 3:
        return word == known
    root = root_of(known)
    start = root_of(root[:-1]) if len(root) > _LONG_ROOT else root
    return word.startswith(start) and len(word) <= len(root) + _LONGEST_ENDING


@lru_cache(maxsize=65536)
def _sound(word: str) -> str:
    sound = anyascii(word).lower()
    for pattern, replacement in _SOUNDS:
        sound = pattern.sub(replacement, sound)
    return sound


@lru_cache(maxsize=262144)
def sounds_like(word: str, original: str) -> bool:
    """
    >>> sounds_like("тарнвике", "tarnwick"), sounds_like("городе", "tarnwick")
    (True, False)
    """
    wanted, heard = _sound(original), _sound(word)
    if len(wanted) < 3 or not -2 <= len(heard) - len(wanted) <= _LONGEST_ENDING:
        return word == original or (len(original) > 2 and heard == wanted != "")
    heard = heard[: len(wanted) + 1]
    first, second = (re.sub("[aiv]", "", sound) for sound in (wanted, heard))
    return SequenceMatcher(None, wanted, heard).ratio() >= 0.7 and SequenceMatcher(None, first, second).ratio() >= 0.75


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, _sound(one), _sound(other)).ratio()


def find_written(words: Sequence[FoldedWord], spelling: str) -> Iterator[tuple[int, int]]:
    wanted = [word.folded for word in _known(spelling)]
    for place in range(len(words) - len(wanted) + 1) if wanted else ():
        if all(is_form_of(words[place + offset].folded, known) for offset, known in enumerate(wanted)):
            yield words[place].start, words[place + len(wanted) - 1].end


def find_by_sound(words: Sequence[FoldedWord], name: str) -> Iterator[tuple[int, int]]:
    """Half of its words with a capital are enough, as the others may be translated."""
    wanted = [word.folded for word in _known(name) if not name[word.start].islower() and len(word.folded) > 1]
    places = [(place, known) for place, word in enumerate(words) for known in wanted if sounds_like(word.folded, known)]
    while places:
        near = [(place, known) for place, known in places if place <= places[0][0] + len(wanted)]
        if 2 * len({known for _, known in near}) >= len(set(wanted)):
            yield words[near[0][0]].start, words[near[-1][0]].end
        places = places[len(near) :]


_known = lru_cache(maxsize=16384)(words_in)
