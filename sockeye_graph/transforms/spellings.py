"""The ways in which a text may spell a label, and finding them in one.

Spellings are compared by their letters and digits alone, transliterated and lower-cased. So "A.C. Lumezzane"
is found in "AC Lumezzane", and "Suárez" in "Suarez".
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from .placeholders import spell_out

# The names of these forms are part of the model format.
USUAL = "usual"
_DATE_FORMS = ("day first", "ordinal", "ordinal first", "ordinal of")
WHOLE_FORMS = (USUAL, "full", "lower", "capital", "listed", "grouped", *_DATE_FORMS)
PARTIAL_FORMS = ("short", "head", "last")
FORMS = (*WHOLE_FORMS, *PARTIAL_FORMS)

_TOKEN = re.compile(r"[0-9]+(?:[.,][0-9]+)+[^\W_]*|[^\W_]+|&")
_DATE = re.compile(r"([0-9]{4})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")
_AMOUNT = re.compile(r"(-?[0-9]{1,18})(\.[0-9]+)?(?: \((.+)\))?")
_QUALIFIER = re.compile(r"(?<=\S) ?\([^()]*\)$")
_SENTENCE_END = re.compile(r"[.!?] ")


class Spelled(NamedTuple):
    start: int
    end: int
    label: int  # its index
    form: str
    is_exact: bool


@lru_cache(maxsize=4096)
def spellings(label: str) -> Mapping[str, str]:
    """Each form that the label has. Restoring a form that it lacks gives the usual one.

    >>> spellings("Alan Martin (footballer)")["usual"], spellings("Abilene, Texas")["short"]
    ('Alan Martin', 'Abilene')
    >>> spellings("1932-03-15")["usual"], spellings("1219.0 (metres)")["grouped"]
    ('March 15, 1932', '1,219 metres')
    """
    if match := _DATE.fullmatch(label):
        year, month, day = match[1], spell_out("month", match[2]), int(match[3])
        ordinal = spell_out("day", str(day))
        return {
            USUAL: f"{month} {day}, {year}",
            "full": label,
            "day first": f"{day} {month} {year}",
            "ordinal": f"{month} {ordinal}, {year}",
            "ordinal first": f"{ordinal} {month} {year}",
            "ordinal of": f"{ordinal} of {month}, {year}",
            "short": year,
        }
    if match := _AMOUNT.fullmatch(label):
        whole, fraction, unit = match[1], match[2] or "", f" {match[3]}" if match[3] else ""
        needed = fraction if fraction.strip(".0") else ""
        forms = {USUAL: whole + needed + unit, "full": whole + fraction + unit}
        if len(whole) > 3 and not whole.lstrip("-").startswith("0"):
            forms["grouped"] = f"{int(whole):,}{needed}{unit}"
        return forms | ({"short": whole + needed, "head": whole + fraction} if unit else {})
    usual = _QUALIFIER.sub("", label)
    forms = {USUAL: usual, "full": label, "lower": usual.lower(), "capital": usual[:1].upper() + usual[1:]}
    if ", " in usual:
        forms |= {"short": usual.partition(", ")[0], "listed": " and ".join(usual.rsplit(", ", 1))}
    elif " " in usual:
        head, _, last = usual.rpartition(" ")
        forms |= {name: part for name, part in (("head", head), ("last", last)) if len(part) > 2 and part[0].isupper()}
    return forms


def find_labels(text: str, labels: Sequence[str]) -> list[Spelled]:
    """Mentions that do not overlap, from left to right. Longer ones win, then whole, exact and earlier ones."""
    return _without_overlaps(list(_all_mentions(text, labels)))


def mentioned(text: str, labels: Sequence[str]) -> set[int]:
    """The labels that a text names: whole, even inside a longer name, or else by a part that stands alone."""
    found = list(_all_mentions(text, labels))
    return {m.label for m in found if m.form in WHOLE_FORMS} | {m.label for m in _without_overlaps(found)}


def _without_overlaps(found: list[Spelled]) -> list[Spelled]:
    taken: set[int] = set()
    kept = []
    for mention in sorted(found, key=lambda m: (m.start - m.end, m.form in PARTIAL_FORMS, not m.is_exact, m.label)):
        if taken.isdisjoint(span := range(mention.start, mention.end)):
            taken.update(span)
            kept.append(mention)
    return sorted(kept)


@lru_cache(maxsize=65536)
def _bare(token: str) -> str:
    return "and" if token == "&" else anyascii(token).lower().replace(",", "") or token


@lru_cache(maxsize=4096)
def _forms_by_letters(label: str) -> Mapping[str, list[tuple[str, str]]]:
    forms: dict[str, list[tuple[str, str]]] = {}
    for form, spelling in spellings(label).items():
        if letters := "".join(map(_bare, _TOKEN.findall(spelling))):
            forms.setdefault(letters, []).append((form, spelling))
    return forms


def _all_mentions(text: str, labels: Sequence[str]) -> Iterator[Spelled]:
    starts, ends, letters = {}, {}, ""  # from places in `letters` at which a token starts or ends, to those in `text`
    for token in _TOKEN.finditer(text):
        starts[len(letters)] = token.start()
        letters += _bare(token[0])
        ends[len(letters)] = token.end()
    for index, label in enumerate(labels):
        for wanted, forms in _forms_by_letters(label).items():
            place = letters.find(wanted)
            while place >= 0:
                if place in starts and place + len(wanted) in ends:
                    yield from _mention(text, starts[place], ends[place + len(wanted)], index, forms)
                place = letters.find(wanted, place + 1)


def _mention(text: str, start: int, end: int, index: int, forms: list[tuple[str, str]]) -> Iterator[Spelled]:
    """Picks among forms with the same letters, and takes in the punctuation with which the label starts or ends."""
    written = text[start:end]
    form, spelling = next((pair for pair in forms if written in pair[1]), forms[0])
    if form in PARTIAL_FORMS and written[0] != spelling[0]:  # "the airport" names no Abilene Airport
        return
    if _SENTENCE_END.search(written) and "." not in spelling and not spelling.isupper():
        return
    tokens = list(_TOKEN.finditer(spelling))
    before, after = spelling[: tokens[0].start()], spelling[tokens[-1].end() :]
    ends_text = after == "." and end + 1 == len(text)  # that period belongs to the sentence too
    start -= len(before) if text.endswith(before, 0, start) else 0
    end += len(after) if text.startswith(after, end) and not ends_text else 0
    yield Spelled(start, end, index, form, written in spelling)
