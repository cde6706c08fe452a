"""Articles, plurals and lists. inflect takes two seconds to import, so it is asked only where a word needs it."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from ...values.words import word_list

_PLAIN_START = re.compile(r"(?:([ai]|e(?![uw])|o(?!n[ec]|ui))|[b-df-gj-np-tv-wz]|h(?!o|ei|er)|y[aeiou])[a-z]", re.I)
_NUMBER = re.compile(r"[^\w]*([0-9]+)")


@cache
def _inflect() -> Any:
    import inflect

    return inflect.engine()


@lru_cache(maxsize=4096)
def _article(word: str) -> str:
    if number := _NUMBER.match(word.replace(",", "")):  # eight, eleven, eighteen thousand, eighteen fifty
        digits = number[1]
        return (
            "an"
            if digits[0] == "8" or (digits[:2] in ("11", "18") and (len(digits) % 3 == 2 or len(digits) == 4))
            else "a"
        )
    if (plain := _PLAIN_START.match(word)) and word[1].islower():
        return "an" if plain[1] else "a"
    return _inflect().a(word).split()[0]


def indefinite(noun: str) -> str:
    """
    >>> [indefinite(noun) for noun in ("8-track recorder", "HR adviser", "utility knife", "oar", "the end")]
    ['an 8-track recorder', 'an HR adviser', 'a utility knife', 'an oar', 'the end']
    """
    first, _, rest = noun.partition(" ")
    return noun if not first or (rest and first.lower() in ("a", "an", "the")) else f"{_article(first[:40])} {noun}"


def definite(name: str) -> str:
    """
    >>> [definite(name) for name in ("United States", "University of Ur", "Royal Navy", "Zimbabwe")]
    ['the United States', 'the University of Ur', 'the Royal Navy', 'Zimbabwe']
    """
    head, of, rest = name.partition(" of ")
    last = head.rpartition(" ")[2]
    takes_it = name in word_list("with the") or (
        of and (last in word_list("with the before of") or (head.islower() and rest[:1].isupper()))
    )
    takes_it = takes_it or (" " in head and last in word_list("with the at the end") and "," not in name)
    return f"the {name}" if takes_it and not name.lower().startswith(("the ", "a ")) else name


def possessive(name: str) -> str:
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def capitalized(text: str) -> str:
    """Capitalises the start of a sentence. "iPhone" and an address stay as they are."""
    return (
        text[0].upper() + text[1:] if re.match(r"[^\W\d_]+(?:[-' ,]|$)", text) and text.split()[0].islower() else text
    )


def list_separators(items: Sequence[str]) -> list[str]:
    """What stands between the items. Semicolons part those that have commas of their own."""
    if any(", " in item for item in items) and len(items) > 2:
        return [*["; "] * (len(items) - 2), "; and "]
    return [*[", "] * (len(items) - 2), " and "][: len(items) - 1]


def listed(items: Sequence[str]) -> str:
    return "".join(item + separator for item, separator in zip(items, [*list_separators(items), ""], strict=True))


def is_participle(word: str) -> bool:
    return (
        word in word_list("irregular participles")
        or (len(word) > 4 and word.endswith("ed") and word[-3] != "e")
        or word in ("died", "used")
    )


def split_noun(noun: str) -> tuple[str, str, str]:
    """Before the word that takes a plural, that word, and the rest: "place" in "main place of birth"."""
    words = noun.split()
    stops = (
        n
        for n, word in enumerate(words)
        if n
        and (
            word in word_list("prepositions")
            or word[0] == "("
            or word.isdigit()
            or (n == len(words) - 1 and is_participle(word))
        )
    )
    end = next(stops, len(words))
    return "".join(f"{word} " for word in words[: end - 1]), words[end - 1], "".join(f" {word}" for word in words[end:])


def is_plural(noun: str) -> bool:
    head = split_noun(noun)[1]
    is_regular = len(head) > 3 and re.search(r"[^sui]s$", head) and not head.endswith("ics") and head.islower()
    return (bool(is_regular) and head not in word_list("singulars")) or head in ("children", "people", "men", "women")


def plural(noun: str) -> str:
    """
    >>> [plural(noun) for noun in ("twin city", "place of birth", "child", "awards")]
    ['twin cities', 'places of birth', 'children', 'awards']
    """
    before, head, after = split_noun(noun)
    return noun if is_plural(noun) or not head.isalpha() else before + _inflect().plural_noun(head) + after


def singular(noun: str) -> str:
    before, head, after = split_noun(noun)
    return before + ((is_plural(noun) and _inflect().singular_noun(head)) or head) + after
