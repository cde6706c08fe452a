"""The English words by which a text can be seen to express a predicate."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from ...values.words import WORD, word_list, word_table

FUNCTION_WORDS = word_list("function words")
_GENERIC = frozenset(("name", "date", "place", "number", "type", "total", "year", "years", "code", "as", "no"))
_DECISIVE = frozenset(
    ("former", "previous", "last", "youth", "maximum", "minimum", "max", "min", "start", "end", "not")
)
_ENDING = re.compile(
    r"(?<=\w{3})(?:ations?|ated|ating|ates?|ators?|ions?|ings?|ers?|ors?|ed|ies|ied|es|s|e|y|ments?|al)$"
)


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """
    >>> [stem(word) for word in ("founded", "Foundation", "located", "location", "cities", "city")]
    ['found', 'found', 'loc', 'loc', 'cit', 'cit']
    """
    return _ENDING.sub("", word.lower())


@cache
def _paraphrases() -> dict[str, set[str]]:
    by_stem: dict[str, set[str]] = {}
    for words, others in word_table("paraphrases").items():
        for root in map(stem, words.split()):
            by_stem.setdefault(root, {root}).update(map(stem, others))
    return by_stem


@lru_cache(maxsize=4096)
def cues(predicate: str) -> dict[str, set[str]]:
    """For each word of the predicate that carries its meaning, the stems that can stand for it."""
    words = [word for word in WORD.findall(predicate.lower()) if word not in FUNCTION_WORDS]
    telling = [word for word in words if word not in _GENERIC] or words or WORD.findall(predicate.lower())
    meant = {word: [word, *word_table("abbreviations").get(word, ())] for word in telling}
    return {
        word: {way for root in map(stem, meanings) for way in _paraphrases().get(root, [root])}
        for word, meanings in meant.items()
    }


def cue_stems(predicate: str) -> set[str]:
    return set().union(*cues(predicate).values())


def share_expressed(predicate: str, stems: set[str]) -> float:
    """The share of the predicate's telling words that the stems express; 0 if "former" or the like is lost."""
    missing = {word for word, ways in cues(predicate).items() if ways.isdisjoint(stems)}
    return 0.0 if missing & _DECISIVE else 1 - len(missing) / max(1, len(cues(predicate)))


def has_paraphrases(predicate: str) -> bool:
    return any(len(ways) > 1 for ways in cues(predicate).values())


def is_locative(predicate: str) -> bool:
    return all(word in word_list("places") for word in cues(predicate))


def licensed(predicates: Iterable[str]) -> set[str]:
    """The stems that a text about these predicates may have without saying more than they do."""
    stems: set[str] = set()
    for predicate in predicates:
        stems.update(map(stem, WORD.findall(predicate)), cue_stems(predicate))
    return stems
