"""Finds each entity in the target sentence and writes its placeholder there.

Alignments say which mentions are meant; spelling says where each begins and ends. An entity with no
alignment, or with one that misses a place where it is spelled out, is found by its spelling alone.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...values.finder import Fit, Text
from ...values.numerals import in_words
from .anonymize import Entity
from .anonymized import spell_out

# In Bio AMR's `::tok`, an XML tag with attributes is one token although it holds spaces.
_TOKEN = re.compile(r'<[A-Za-z][\w:-]*(?: [\w:-]+="[^"]*")+ ?/?>(?!\S)|\S+')
_JOINER = re.compile(r"@?[-/:‐‑–−]@?")
_WORD = re.compile(r"[^\W_]+")
_NAMES = ("person", "org", "loc", "other")

Span = tuple[int, int]


class Aligned(NamedTuple):
    start: int
    end: int
    entity: Entity


def replace_mentions(text: str, entities: Sequence[Entity]) -> str:
    """
    >>> replace_mentions("B @-@ Raf binds", [Entity("other", 0, "B-Raf", [[0, 2]])])
    'other_0 binds'
    """
    pieces, end = [], 0
    for start, stop, entity in align(text, entities):
        form = ""
        if entity.kind in ("day", "month"):
            form = "_number" if text[start:stop].isdigit() else "_name"
        pieces += [text[end:start], f"{entity.kind}{form}_{entity.number}"]
        end = stop
    return "".join(pieces) + text[end:]


def align(text: str, entities: Sequence[Entity]) -> list[Aligned]:
    """Returns mentions that do not overlap, from left to right."""
    is_aligned = any(any(entity.aligned) for entity in entities)
    tokens = list(map(re.Match.span, _TOKEN.finditer(text))) if is_aligned else []
    taken = bytearray(len(text))
    aligned: list[Aligned] = []

    def claim(span: Span, entity: Entity) -> bool:
        start, end = span
        if taken.find(1, start, end) >= 0:
            return False
        taken[start:end] = b"\1" * (end - start)
        aligned.append(Aligned(start, end, entity))
        return True

    # Longer names go first, so that "York" does not break up "New York".
    prepared = Text(text)
    candidates = [(e, _spelled(prepared, e)) for e in sorted(entities, key=lambda e: -len(e.value)) if e.value]
    unaligned = []
    for entity, spans in candidates:
        before = len(aligned)
        for span in _aligned(text, tokens, entity, spans) if tokens else ():
            claim(span, entity)
        if len(aligned) == before:
            unaligned.append((entity, spans))
    for entity, spans in unaligned:  # one mention each first, as two entities may be spelled alike
        for span in spans:
            if claim(span, entity):
                break
    for entity, spans in unaligned:
        if entity.kind in _NAMES:  # a number that recurs may well be another thing
            for span in spans:
                claim(span, entity)
    return sorted(aligned)


def _overlapping(tokens: list[Span], among: set[int], start: int, end: int) -> set[int]:
    return {index for index in among if tokens[index][0] < end and start < tokens[index][1]}


def _runs(text: str, tokens: list[Span], loose: set[int]) -> dict[Span, list[int]]:
    runs: list[list[int]] = []  # aligned tokens that are neighbours, or have only a hyphen between them
    for index in sorted(loose):
        gap = index - runs[-1][-1] if runs else 0
        if gap == 1 or (gap == 2 and _JOINER.fullmatch(text, *tokens[index - 1])):
            runs[-1].append(index)
        else:
            runs.append([index])
    return {(tokens[run[0]][0], tokens[run[-1]][1]): run for run in runs}


def _aligned(text: str, tokens: list[Span], entity: Entity, spelled: list[Span]) -> list[Span]:
    parts = [{index for index in part if index < len(tokens)} for part in entity.aligned]
    loose = set().union(*parts)
    exact = []
    for start, end in spelled:
        if inside := _overlapping(tokens, loose, start, end):
            exact.append((start, end))
            loose -= inside
    is_vague = entity.kind in ("day", "month", "year") and len(loose) > 1  # JAMR aligns a date's parts to all of it
    if not loose or is_vague or (spelled and entity.kind not in _NAMES):
        return exact

    spans = _runs(text, tokens, loose)
    spans = {
        (start, end): run
        for (start, end), run in spans.items()
        if _is_plausible(text[start:end], entity, bool(exact), trusts_capitals=not spelled and start > 0)
    }
    whole = [span for span, run in spans.items() if all(part.intersection(run) for part in parts if part)]
    return exact + whole or sorted(spans, key=lambda span: span[0] - span[1])[:1]


def _is_plausible(words: str, entity: Entity, found_elsewhere: bool, trusts_capitals: bool) -> bool:
    """Alignments are automatic, and some point to a stray word or a scrap of the name. Those words must stay."""
    letters, name = _letters(words).lower(), _letters(entity.value).lower()
    if entity.kind not in _NAMES:
        return bool(letters)
    if (
        letters != name
        and letters in name
        and (found_elsewhere or (entity.kind == "other" and 2 * len(letters) < len(name)))
    ):
        return False
    parts = _WORD.findall(entity.value.lower())
    is_acronym = letters == "".join(part[0] for part in parts)
    is_akin = name in letters or any(word[:3] == part[:3] for word in _WORD.findall(words.lower()) for part in parts)
    is_proper = trusts_capitals and entity.kind != "other" and words[0].isupper()  # "Dutch" for the Netherlands
    return is_acronym or is_akin or is_proper


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _spelled(text: Text, entity: Entity) -> list[Span]:
    """Where the entity is written out. Case counts, unless that finds nothing and the name is no short word."""
    matches = [
        ((start, end), _letters(text.text[start:end]) == _letters(spelling))
        for spelling in sorted(set(_spellings(entity)), key=lambda spelling: (-len(spelling), spelling))
        for start, end, fit in text.find(spelling)
        if fit != Fit.DAMAGED
    ]
    if spans := [span for span, has_its_case in matches if has_its_case]:
        return spans
    is_safe = len(entity.value) > 3 or text.text.islower() or entity.value[0].isdigit()
    return [span for span, _ in matches if is_safe]


def _spellings(entity: Entity) -> Iterator[str]:
    value = entity.value
    yield value
    if entity.kind in ("day", "month"):
        name = spell_out(entity.kind, value)
        yield from (name, value.zfill(2), name[:3] if entity.kind == "month" else name)
    elif entity.kind == "quantity" and value.isdecimal() and len(value) < 20:
        yield in_words(int(value)) or value
