"""Puts right the names and values that a model wrote in part, or not quite as they were given."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from .finder import Fit, Mention, find_mentions, says_it
from .forms import MONTHS, PARTIAL_FORMS, USUAL, forms, is_faithful, spelling
from .terms import Term
from .units import unit_at

_DAY, _MONTH = r"[0-9]{1,2}(?:st|nd|rd|th)?", f"(?:{'|'.join(MONTHS)})"
_BEFORE_YEAR = re.compile(rf"(?:\b([Ii]n) )?((?:(?:the )?\b{_DAY} (?:of )?)?{_MONTH}(?: (?:the )?{_DAY})?,? )?$")
_REACH = 40  # characters before a year, within which the rest of its date stands


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def mend(text: str, terms: Sequence[Term], unspelled: Collection[str] = (), kept: Sequence[str] = ()) -> list[Edit]:
    """The changes that the text needs, from left to right.

    Args:
        unspelled: The kinds of label that the model translates, so that a part of one is no fault.
        kept: Phrases that must stay as they are.

    >>> text = "It is 7 km deep, 300 metres long and Approved."
    >>> edited(text, mend(text, [Term("−7 km"), Term("300 (feet)"), Term("Approved (revoked)")]))
    'It is −7 km deep, 300 feet long and Approved (revoked).'
    """
    mentions = find_mentions(text, terms)
    whole = {m.term for m in mentions if m.form not in PARTIAL_FORMS}
    fixed = [match.span() for phrase in kept for match in re.finditer(re.escape(phrase), text)]
    edits: list[Edit] = []
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        term = terms[mention.term]
        if term.kind in unspelled and mention.form in PARTIAL_FORMS:
            continue
        if term.amount:
            edit = _amount(text, mention, term, following)
        elif mention.form in PARTIAL_FORMS and mention.term in whole:
            continue
        else:
            edit = _date(text, mention, term) if term.date else _words(text, mention, term)
        if not edit or edit.text == text[edit.start : edit.end] or (edits and edit.start < edits[-1].end):
            continue
        if not any(start < edit.end and edit.start < end for start, end in fixed):
            edits.append(edit)
            whole.add(mention.term)
    return edits


def edited(text: str, edits: Sequence[Edit]) -> str:
    for start, end, new in reversed(edits):
        text = text[:start] + new + text[end:]
    return text


def _amount(text: str, mention: Mention, term: Term, following: Mention | None) -> Edit | None:
    """A unit that the model added to the number's own goes, and so does one that contradicts it."""
    start, end, _, form, fit = mention
    added = unit_at(text, end) if term.unit_name else None
    if added and following and following.start < added.end and following.end >= added.end:
        added = None  # it is another label
    is_bare = form in PARTIAL_FORMS or not (amount := term.amount) or not amount.unit
    if fit == Fit.PARAPHRASED and not text[start].isdigit():  # "one" may well be no number
        return None
    if is_bare and says_it(text, mention, term):
        return Edit(start, end, forms(term)[form] if form in PARTIAL_FORMS else spelling(term, form))
    right = spelling(term, "full" if form == "head" else form)
    if is_bare and added and form not in PARTIAL_FORMS:
        return Edit(start, added.end, f"{right} {term.unit}")
    return Edit(start, added.end if added else end + _stray_bracket(text, mention), right)


def _date(text: str, mention: Mention, term: Term) -> Edit | None:
    """A year alone, or with another day or month, becomes the date."""
    start, end, _, form, fit = mention
    if form not in PARTIAL_FORMS:
        return Edit(start, end, spelling(term, form)) if fit == Fit.DAMAGED else None
    reach = max(0, start - _REACH)
    before = _BEFORE_YEAR.search(text, reach, start)
    if not before or (not before[2] and re.search(rf"\b0?{int(term.label[-2:])}\b", text[reach:start])):
        return None  # a date in another language
    preposition = {"in": "on ", "In": "On "}.get(before[1], "")
    return Edit(before.start(), end, preposition + forms(term)[USUAL])


def _words(text: str, mention: Mention, term: Term) -> Edit | None:
    start, end, _, form, fit = mention
    if form in PARTIAL_FORMS and (term.may_tidy or (says_it(text, mention, term) and form != "short")):
        return None  # those words may well mean something else
    if fit == Fit.EXACT and (is_faithful(term, form) or form == "full"):
        return None
    right = spelling(term, form)
    if fit == Fit.LOOSE and text[start:end].lower() == right.lower() and is_faithful(term, "lower"):
        return None  # ordinary words, whose case is the sentence's affair
    return Edit(start, end + _stray_bracket(text, mention), right.removesuffix(".") if text[end:] == "." else right)


def _stray_bracket(text: str, mention: Mention) -> bool:
    written = text[mention.start : mention.end]
    return written.count("(") > written.count(")") and text.startswith(")", mention.end)
