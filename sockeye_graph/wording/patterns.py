"""An example's sentences as patterns, in which its cells are slots. Between equal cells, other examples decide."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from ..english.grammar import definite, is_plural, plural, singular
from ..english.lexicon import stem
from ..english.words import word_list
from ..values.terms import NUMBER
from .spotting import Spot, Texts, spots_in
from .survey import Item, Profile
from .templates import escaped, slot_for

_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bSt)(?<!\bMr)(?<!\bDr)(?<!\bNo)[.!?][\"”')]* (?![a-z])")
_TOKEN = re.compile(r"\w+|\W")
_MOST_READINGS, _MOST_ASKED = 512, 12
_PRONOUNS = {"he": "{it}", "she": "{it}", "his": "{its}", "her": "{its}"}


class Cell(NamedTuple):
    key: str


Pattern = tuple[str | Cell, ...]  # a string is one word, space or mark


class Example(NamedTuple):
    item: Item
    texts: Texts
    loose: str  # its text, without what may differ between rows


def loosely(text: str) -> str:
    """Without articles, plurals, case and gender."""
    words = (word for word in re.findall(r"\w+|[^\w\s.]", text.lower()) if word not in ("a", "an", "the"))
    return f" {' '.join(_PRONOUNS.get(word) or re.sub('(?<=..)(?:ies|es|s|y|e)$', '', word) for word in words)} "


def keys_in(pattern: Pattern) -> list[str]:
    return [each.key for each in pattern if isinstance(each, Cell)]


def fits(pattern: Pattern, example: Example) -> bool:
    """Whether the example has that sentence."""
    if not example.texts.keys() >= set(keys_in(pattern)):
        return False
    return (
        loosely("".join(example.texts[each.key] if isinstance(each, Cell) else each for each in pattern))
        in example.loose
    )


def patterns_of(example: Example, examples: Sequence[Example], profiles: Mapping[str, Profile]) -> Iterator[Pattern]:
    text = example.item.text
    spots, start, used = spots_in(text, example.texts), 0, set[str]()
    ends = [
        found.end()
        for found in _SENTENCE_END.finditer(text)
        if not any(s.start <= found.start() and found.end() <= s.end for s in spots)
    ]
    others = [other for other in examples if other is not example][:_MOST_ASKED]
    for end in (*ends, len(text)):
        own = [spot for spot in spots if start <= spot.start < end]
        options = [[*spot.keys, *[None] * (text[spot.start : spot.end].isdecimal() and bool(others))] for spot in own]
        readings = [_pattern(text, start, end, own, keys) for keys in islice(product(*options), _MOST_READINGS)]
        best = max(
            readings,
            key=lambda each: (sum(fits(each, other) for other in others), *_plausibility(each, used, profiles)),
        )
        used.update(keys_in(best))
        yield best
        start = end


def _pattern(text: str, start: int, end: int, spots: Sequence[Spot], keys: Sequence[str | None]) -> Pattern:
    pieces: list[str | Cell] = []
    for spot, key in zip(spots, keys, strict=True):
        if key:
            words = _TOKEN.findall(text[start : spot.start])
            has_article = "".join(words[-2:]).lower() == "the " and definite(text[spot.start : spot.end]).startswith(
                "the "
            )
            pieces += [*(words[:-2] if has_article else words), Cell(key)]
            start = spot.end
    return *pieces, *_TOKEN.findall(text[start:end].rstrip())


def _plausibility(pattern: Pattern, used: set[str], profiles: Mapping[str, Profile]) -> tuple[int, ...]:
    """More columns, each once; then beside their headers' words; then in the table's order."""
    keys, order, near = keys_in(pattern), list(profiles), 0
    for place, piece in enumerate(pattern):
        if isinstance(piece, Cell):
            around = {stem(each) for each in pattern[max(0, place - 6) : place + 5] if isinstance(each, str)}
            near += not around.isdisjoint(map(stem, profiles[piece.key].words.split()))
    ranks = list(map(order.index, keys))
    return (
        len(set(keys) - used),
        len(keys),
        near,
        -sum(a > b for a, b in zip(ranks, ranks[1:], strict=False)),
        -sum(ranks),
    )


def template_of(
    pattern: Sequence[str | Cell | bool], profiles: Mapping[str, Profile], is_english: bool, is_named: bool
) -> str:
    """As the file has it, with the grammar that other values need. True and False open and close a bracket."""
    parts = [
        escaped(each) if isinstance(each, str) else "[" if each is True else "]" if each is False else ""
        for each in pattern
    ]
    words = [each.lower() if isinstance(each, str) else "" for each in pattern]
    for place, piece in enumerate(pattern):
        if isinstance(piece, Cell):
            profile, is_indefinite = (
                profiles[piece.key],
                is_english and words[max(0, place - 2) : place] in (["a", " "], ["an", " "]),
            )
            parts[place] = slot_for(profile.header, "a" * is_indefinite)
            if is_indefinite:
                parts[place - 2 : place] = "", ""
            elif is_english and profile.type == NUMBER and (at := _counted_noun(words, place, profile)):
                parts[at] = f"{{{singular(words[at])}|{plural(words[at])}}}"
        elif is_english and is_named and (words[place] in _PRONOUNS or not place and words[0] in ("it", "its")):
            is_object = (
                words[place] == "her"
                and not (words[place + 2 : place + 3] or [" "])[0].isalpha()
                and not isinstance(pattern[min(place + 2, len(pattern) - 1)], Cell)
            )
            parts[place] = "{name}" if is_object else _PRONOUNS.get(words[place]) or f"{{{words[0]}}}"
    return "".join(parts)


def _counted_noun(words: Sequence[str], place: int, profile: Profile) -> int | None:
    """Within two words after a number: a plural, or a word of its header as it stands after 1."""
    stems = {stem(word) for word in profile.words.split() if is_plural(word)}
    for at in (place + 2, place + 4):
        if (
            at >= len(words)
            or words[at - 1] != " "
            or not words[at].isalpha()
            or words[at] in word_list("function words")
        ):
            return None
        if is_plural(words[at]) or stem(words[at]) in stems:
            return at
    return None
