"""Finds each entity in the target sentence and writes its placeholder there.

Alignments say which mentions are meant; spelling says where each begins and ends. An entity with no
alignment, or with one that misses a place where it is spelled out, is found by its spelling alone.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .entities import Entity
from .placeholders import HANGUL, UNSPACED, spell_out

# In Bio AMR's `::tok`, an XML tag with attributes is one token although it holds spaces.
_TOKEN = re.compile(r'<[A-Za-z][\w:-]*(?: [\w:-]+="[^"]*")+ ?/?>(?!\S)|\S+')
_JOINER = re.compile(r"@?[-/:‐‑–−]@?")
_SPACED_JOINERS = [{ord(mark): form.format(mark) for mark in "-/:"} for form in (" @{}@ ", " {} ")]
_WORD = re.compile(r"[^\W_]+")
_MAY_PRECEDE, _MAY_FOLLOW = re.compile(f"[{UNSPACED}]"), re.compile(f"[{HANGUL}{UNSPACED}]")
_NAMES = ("person", "org", "loc", "other")
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = dict(enumerate(_UNITS.split())) | dict(zip(range(20, 100, 10), _TENS.split(), strict=True))

Span = tuple[int, int]


class Mention(NamedTuple):
    start: int
    end: int
    entity: Entity


def replace_mentions(text: str, entities: Sequence[Entity]) -> str:
    """
    >>> replace_mentions("B @-@ Raf binds", [Entity("other", 0, "B-Raf", [[0, 2]])])
    'other_0 binds'
    """
    pieces, end = [], 0
    for start, stop, entity in find_mentions(text, entities):
        form = ""
        if entity.kind in ("day", "month"):
            form = "_number" if text[start:stop].isdigit() else "_name"
        pieces += [text[end:start], f"{entity.kind}{form}_{entity.number}"]
        end = stop
    return "".join(pieces) + text[end:]


def find_mentions(text: str, entities: Sequence[Entity]) -> list[Mention]:
    """Returns mentions that do not overlap, from left to right."""
    is_aligned = any(any(entity.aligned) for entity in entities)
    tokens = list(map(re.Match.span, _TOKEN.finditer(text))) if is_aligned else []
    taken = bytearray(len(text))
    found: list[Mention] = []

    def claim(span: Span, entity: Entity) -> bool:
        start, end = span
        if taken.find(1, start, end) >= 0:
            return False
        taken[start:end] = b"\1" * (end - start)
        found.append(Mention(start, end, entity))
        return True

    # Longer names go first, so that "York" does not break up "New York".
    candidates = [(e, _spelled(text, e)) for e in sorted(entities, key=lambda e: -len(e.value)) if e.value]
    unaligned = []
    for entity, spans in candidates:
        before = len(found)
        for span in _aligned(text, tokens, entity, spans) if tokens else ():
            claim(span, entity)
        if len(found) == before:
            unaligned.append((entity, spans))
    for entity, spans in unaligned:  # one mention each first, as two entities may be spelled alike
        for span in spans:
            if claim(span, entity):
                break
    for entity, spans in unaligned:
        if entity.kind in _NAMES:  # a number that recurs may well be another thing
            for span in spans:
                claim(span, entity)
    return sorted(found)


def _aligned(text: str, tokens: list[Span], entity: Entity, spelled: list[Span]) -> list[Span]:
    parts = [{index for index in part if index < len(tokens)} for part in entity.aligned]
    loose = set().union(*parts)
    exact = []
    for start, end in spelled:
        if inside := {index for index in loose if tokens[index][0] < end and start < tokens[index][1]}:
            exact.append((start, end))
            loose -= inside
    if not loose:
        return exact
    is_date = entity.kind in ("day", "month", "year")
    if is_date and len(loose) > 1 or spelled and entity.kind not in _NAMES:  # JAMR aligns a date's parts to all of it
        return exact

    runs: list[list[int]] = []  # aligned tokens that are neighbours, or have only a hyphen between them
    for index in sorted(loose):
        gap = index - runs[-1][-1] if runs else 0
        if gap == 1 or gap == 2 and _JOINER.fullmatch(text, *tokens[index - 1]):
            runs[-1].append(index)
        else:
            runs.append([index])
    spans = {(tokens[run[0]][0], tokens[run[-1]][1]): run for run in runs}
    spans = {
        (start, end): run
        for (start, end), run in spans.items()
        if _is_plausible(text[start:end], entity, bool(exact), trusts_capitals=not spelled and start > 0)
    }
    whole = [span for span, run in spans.items() if all(part.intersection(run) for part in parts if part)]
    return exact + whole or sorted(spans, key=lambda span: span[0] - span[1])[:1]


def _is_plausible(words: str, entity: Entity, found_elsewhere: bool, trusts_capitals: bool) -> bool:
    """Alignments are automatic, and some point to a stray word or a scrap of the name. Those words must stay."""
    letters, name = _letters(words), _letters(entity.value)
    if entity.kind not in _NAMES:
        return bool(letters)
    if (
        letters != name
        and letters in name
        and (found_elsewhere or entity.kind == "other" and 2 * len(letters) < len(name))
    ):
        return False
    parts = _WORD.findall(entity.value.lower())
    is_acronym = letters == "".join(part[0] for part in parts)
    is_akin = name in letters or any(word[:3] == part[:3] for word in _WORD.findall(words.lower()) for part in parts)
    is_proper = trusts_capitals and entity.kind != "other" and words[0].isupper()  # "Dutch" for the Netherlands
    return is_acronym or is_akin or is_proper


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _spelled(text: str, entity: Entity) -> list[Span]:
    """Where the entity is written out. Case counts, unless that finds nothing and the name is no short word."""
    spellings = sorted(set(_spellings(entity)), key=lambda spelling: (-len(spelling), spelling))
    if spans := [span for spelling in spellings for span in _occurrences(text, spelling)]:
        return spans
    lower = text.lower()
    if len(lower) == len(text) and (len(entity.value) > 3 or text == lower or entity.value[0].isdigit()):
        return [span for spelling in spellings for span in _occurrences(lower, spelling.lower())]
    return []


def _spellings(entity: Entity) -> Iterator[str]:
    value = entity.value
    yield value
    if entity.kind in ("day", "month"):
        name = spell_out(entity.kind, value)
        yield from (name, value.zfill(2), name[:3] if entity.kind == "month" else name)
    elif entity.kind == "quantity":
        if value.isdecimal() and len(value) < 20:
            yield from (f"{int(value):,}", _NUMBER_WORDS.get(int(value), value))
    elif not value.isalnum():
        yield from (value.translate(table) for table in _SPACED_JOINERS)
        if "-" in value.strip("-"):
            yield from (value.replace("-", " ").strip() or value, value.replace("-", ""))
        if " " in value:
            yield from (value.replace(" ", " @-@ "), value.replace(" ", "-"))


def _occurrences(text: str, spelling: str) -> Iterator[Span]:
    """Finds `spelling` where it is not part of a longer word or number."""
    start = text.find(spelling)
    while start >= 0:
        end = start + len(spelling)
        before, after = text[max(0, start - 2) : start][::-1], text[end : end + 2]
        if not _continues(spelling[0], before, _MAY_PRECEDE) and not _continues(spelling[-1], after, _MAY_FOLLOW):
            yield start, end
        start = text.find(spelling, end)


def _continues(last: str, outward: str, may_touch: re.Pattern[str]) -> bool:
    if outward[:1].isalnum() or outward[:1] == "_":
        return not may_touch.match(outward)
    return last.isdigit() and outward[:1] in (".", ",") and outward[1:].isdigit()
