"""Other spellings for words with letters or signs that a model's pieces lack.

The model reads and writes "Sao" and "$500", and the output has "São" and "₹500". So it works for names and signs
that training never saw.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import regex
from anyascii import anyascii

_WORD = regex.compile(r"[\p{L}\p{N}\p{M}_]+")
_OUTER = "()[]\"',.;:!?"
_CARRIERS = {"Sc": "$", "Pd": "-"}  # by Unicode category


def stand_ins(labels: Sequence[str], lacks: Callable[[str], bool], is_word: Callable[[str], bool]) -> dict[str, str]:
    """Each stands for one word only, and is neither a word of the graph nor one that the model may write by itself.

    >>> stand_ins(["Yên Thế", "−7 km"], lambda letter: not letter.isascii(), lambda word: word == "The")
    {'Yên': 'Yen', 'Thế': 'Thex', '−7': '-7'}
    """
    chunks = dict.fromkeys(chunk.strip(_OUTER) for label in labels for chunk in label.split())
    taken = {*chunks, *(word for chunk in chunks for word in _WORD.findall(chunk))}
    replacements: dict[str, str] = {}
    for chunk in filter(lambda chunk: any(map(lacks, chunk)), chunks):
        has_signs = any(map(lacks, _WORD.sub("", chunk)))
        for word in [chunk] if has_signs else _WORD.findall(chunk):
            if word not in replacements and any(map(lacks, word)):
                plain = "".join(_carrier(letter) if lacks(letter) else letter for letter in word) or "x"
                plain = plain if _WORD.search(plain) else f"{plain}x"
                while plain in taken or (plain.isalpha() and is_word(plain)):
                    plain += "x"
                taken.add(replacements.setdefault(word, plain))
    return replacements


def _carrier(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LMN":
        return "".join(_WORD.findall(anyascii(character)))
    return "-" if character == "−" else _CARRIERS.get(category, "#")


def respell(text: str, spellings: Mapping[str, str]) -> str:
    """Replaces whole words."""
    return _any_of(tuple(spellings)).sub(lambda word: spellings[word[0]], text) if spellings else text


@lru_cache(maxsize=256)
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w|(?<=[0-9])[.,][0-9])")
