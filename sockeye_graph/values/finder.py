"""Whether and where a text mentions a name or a value. Training, checking and scoring all ask here.

Spellings are compared by their letters and digits, without case or the accents of Latin letters. So "A.C. Lumezzane"
is found in "AC Lumezzane", and "Suárez" in "Suarez". Signs count: "3" is no mention of -3.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import regex
from anyascii import anyascii

from .forms import PARTIAL_FORMS, forms, is_faithful, paraphrases
from .terms import Term, parse_amount
from .units import unit_at, unit_named

# Scripts in which a name may touch the next word: Hangul, whose particles follow it, and those without spaces.
HANGUL = "\\u1100-\\u11ff\\u3130-\\u318f\\uac00-\\ud7af"
UNSPACED = (
    "\\u0e00-\\u0fff\\u1000-\\u109f\\u1780-\\u17ff\\u3005-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff\\U00020000-\\U0003ffff"
)

_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{HANGUL}{UNSPACED}]]"
_TOKEN = regex.compile(
    rf"(?V1)(?<number>[0-9]+(?:[.,][0-9]+)*)|[[{HANGUL}{UNSPACED}]--\p{{P}}]\p{{M}}*|{_LETTER}+|&",
)
_JOINS = regex.compile(rf"(?V1)(?<={_LETTER}_{{0,2}})_{{0,2}}{_LETTER}")
_SYLLABLES = regex.compile(f"[{HANGUL}]{{2}}")
_GROUPED = regex.compile(r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_LATIN = regex.compile(r"\p{Latin}")
_SIGN = regex.compile(r"(?<![\p{L}\p{N}])[-−–](?=\p{Sc}?[0-9])|[\p{Sm}\p{Sc}\p{So}%#^{}\\]")
_SIGN_BEFORE = regex.compile(r"(?r)(?:(?<![\p{L}\p{N}\p{Pe}\p{Pd}%@])[-−–.]|[<>≤≥±])")
_SIGN_AFTER = regex.compile(r"(?:\+\+|#)(?![\p{L}\p{N}])")
_SENTENCE_END = regex.compile(r"[.!?] ")
_NAME_BEFORE = regex.compile(r"(?r)(?<=[\p{L}\p{N},] |^)(?!(?:The|An?|In|At|On|Mrs?|Ms|Dr|Sir) )\p{Lu}\p{L}+ ")
_NAME_AFTER = regex.compile(r" \p{Lu}\p{L}")
_SHORT = 3  # letters, up to which case tells "US" from "us" and "mW" from "MW"


class Fit(IntEnum):
    EXACT = 0
    LOOSE = 1  # in another case, or with other accents or punctuation
    PARAPHRASED = 2  # "two" for 2
    DAMAGED = 3  # a sign is lost or gained, so it says something else


class Mention(NamedTuple):
    start: int
    end: int
    term: int  # its index
    form: str
    fit: Fit


@lru_cache(maxsize=65536)
def _folded(token: str) -> str:
    if token == "&":
        return "and"
    if _GROUPED.fullmatch(token):
        return token.replace(",", "")
    token = token if token.isascii() else unicodedata.normalize("NFKC", token)
    return (anyascii(token) or token if _LATIN.match(token) else token).casefold()


class Text:
    """A text, prepared for finding spellings in it."""

    def __init__(self, text: str) -> None:
        self.text, self._is_cased = text, text != text.lower()
        self.tokens = list(_TOKEN.finditer(text))
        # From places in `letters` to the tokens that start and end there.
        self._starting: dict[int, regex.Match[str]] = {}
        self._ending: dict[int, regex.Match[str]] = {}
        letters = ""
        for token in self.tokens:
            if letters[-1:].isdigit() and token["number"]:  # "1 2" is not "12"
                letters += " "
            self._starting[len(letters)] = token
            letters += _folded(token[0])
            self._ending[len(letters)] = token
        self.letters = letters

    def _stands_apart(self, first: regex.Match[str], last: regex.Match[str]) -> bool:
        """Whether no word goes on before the one token or after the other. A unit may touch its number."""
        text, start, end = self.text, first.start(), last.end()
        if start and (_JOINS.match(text, start) or _SYLLABLES.match(text, start - 1)):
            return False
        return bool(not _JOINS.match(text, end) or (last["number"] and unit_at(text, end)))

    def find(self, spelling: str) -> Iterator[tuple[int, int, Fit]]:
        """Where it stands as whole words, from left to right."""
        wanted = _prepared(spelling)
        if not wanted.letters:  # all signs
            pattern = rf"(?<!\S){regex.escape(spelling)}(?![^\s.,;])"
            for match in regex.finditer(pattern, self.text) if spelling.strip() else ():
                yield match.start(), match.end(), Fit.EXACT
            return
        place = self.letters.find(wanted.letters)
        while place >= 0:
            first, last = self._starting.get(place), self._ending.get(place + len(wanted.letters))
            if first and last and self._stands_apart(first, last):
                start, end = first.start(), last.end()
                if self._may_be(self.text[start:end], wanted):
                    yield self._fitted(start, end, wanted)
            place = self.letters.find(wanted.letters, place + 1)

    def _may_be(self, written: str, wanted: "Text") -> bool:
        spelling = wanted.text
        if written in spelling:
            return True
        if _SENTENCE_END.search(written) and "." not in spelling and not spelling.isupper():
            return False
        if not (written.islower() and written.replace(" ", "").isalpha()):
            return True
        is_short_name = len(wanted.letters) <= _SHORT and (spelling.isupper() or len(wanted.letters) < _SHORT)
        return not (is_short_name and self._is_cased) and written.count(" ") < len(wanted.tokens)  # "in a" is no Ina

    def _fitted(self, start: int, end: int, wanted: "Text") -> tuple[int, int, Fit]:
        """Takes in the signs and punctuation with which the spelling starts or ends, and any sign that it lacks."""
        text, spelling = self.text, wanted.text
        before, after = spelling[: wanted.tokens[0].start()], spelling[wanted.tokens[-1].end() :]
        start -= next(
            size for size in range(len(before), -1, -1) if text.endswith(before[len(before) - size :], 0, start)
        )
        end += next(size for size in range(len(after), -1, -1) if text.startswith(after[:size], end))
        start, end = start + (text[start] == " "), end - (text[end - 1] == " ")
        if wanted.tokens[0]["number"] and (sign := _SIGN_BEFORE.match(text, max(0, start - 2), start)):
            start = sign.start()
        if sign := _SIGN_AFTER.match(text, end):
            end = sign.end()
        written = text[start:end]
        fit = Fit.EXACT if written == spelling else Fit.LOOSE
        if fit and (_signs(written) != _signs(spelling) or self._has_other_unit(written, spelling)):
            fit = Fit.DAMAGED
        return start, end - (after == "." and end == len(text) and text[-1] == "."), fit  # it ends the sentence too

    def _has_other_unit(self, written: str, spelling: str) -> bool:
        wanted, given = parse_amount(spelling), parse_amount(written)
        is_symbol = wanted and wanted.unit and len(wanted.after.strip()) <= _SHORT
        return bool(self._is_cased and wanted and is_symbol and given and given.unit != wanted.unit)


_prepared = lru_cache(maxsize=16384)(Text)


def _signs(text: str) -> list[str]:
    return ["-" if sign in "−–" else sign for sign in _SIGN.findall(text)] + ["."] * text.startswith(".")


def find_mentions(text: str, terms: Sequence[Term]) -> list[Mention]:
    """Mentions that do not overlap, from left to right. Longer ones win, then whole, exact and earlier ones.

    Terms that are spelled alike take turns.

    >>> [(m.term, m.fit.name) for m in find_mentions("Suarez is at 3.", [Term("-3"), Term("Suárez")])]
    [(1, 'LOOSE'), (0, 'DAMAGED')]
    """
    return _without_overlaps(_candidates(text, terms))


def mentioned(text: str, terms: Sequence[Term]) -> Counter[int]:
    """How often the text says each term rightly: whole, or else by a part that stands alone and can mean no other.

    A name that has no mention of its own may count inside a longer name, as Texas does in "Abilene, Texas".
    """
    candidates = _candidates(text, terms)
    apart = _without_overlaps(candidates)
    counts = Counter(m.term for m in apart if says_it(text, m, terms[m.term]))
    claimed = {(m.start, m.end) for m in apart}
    for mention in candidates:
        term = terms[mention.term]
        is_inside = (mention.start, mention.end) not in claimed and mention.form not in PARTIAL_FORMS
        if is_inside and mention.fit != Fit.DAMAGED and not term.amount and not counts[mention.term]:
            counts[mention.term] = 1
    return counts


def says_it(text: str, mention: Mention, term: Term) -> bool:
    """A number needs its own unit and no other, a date all its parts, and a value its final brackets."""
    if mention.fit == Fit.DAMAGED:
        return False
    if amount := term.amount:
        written, sign = unit_at(text, mention.end), text[mention.start - 1 : mention.start]
        if written and term.unit_name:
            return written.name == term.unit_name
        if term.unit_name and regex.fullmatch(r"\p{Sc}", sign):
            return unit_named(sign) == term.unit_name
        return not (amount.after and mention.form in PARTIAL_FORMS)
    if mention.form in PARTIAL_FORMS:
        return not term.date and (is_faithful(term, mention.form) or not forms(term)["usual"].endswith(")"))
    return True


def shared_parts(terms: Sequence[Term]) -> set[str]:
    """The partial forms that could mean more than one of the terms, such as a surname."""
    owners: dict[str, set[str]] = {}
    for term in terms:
        if term.is_words:
            for spelling in forms(term).values():
                owners.setdefault(spelling, set()).add(term.label)
    return {spelling for spelling, labels in owners.items() if len(labels) > 1}


@lru_cache(maxsize=4096)
def _spellings(term: Term) -> Mapping[str, tuple[str, Fit]]:
    """Maps each spelling of a term to its form, and the best fit that it can have."""
    spellings: dict[str, tuple[str, Fit]] = {}
    for form, spelling in forms(term).items():
        spellings.setdefault(spelling, (form, Fit.EXACT))
    for form, spelling in paraphrases(term):
        spellings.setdefault(spelling, (form, Fit.PARAPHRASED))
    return spellings


def _candidates(text: str, terms: Sequence[Term]) -> list[Mention]:
    prepared, shared = Text(text), shared_parts(terms)
    mentions: list[Mention] = []
    for index, term in enumerate(terms):
        is_words = term.is_words
        by_start: dict[int, Mention] = {}
        for spelling, (form, best) in _spellings(term).items():
            is_part = is_words and form in PARTIAL_FORMS
            is_recased = form in ("lower", "capital")
            for start, end, fit in () if is_part and spelling in shared else prepared.find(spelling):
                if is_part and not _stands_alone(text, start, end, spelling, form):
                    continue
                if is_recased and (fit or start not in by_start):  # the usual form decides whether case matters
                    continue
                mention = Mention(start, end, index, form, max(fit, best))
                by_start[start] = min(by_start.get(start, mention), mention, key=_rank)
        mentions += by_start.values()
    return mentions


def _stands_alone(text: str, start: int, end: int, spelling: str, form: str) -> bool:
    """Neither "the airport" nor "Aarhus Airport" names Abilene Airport."""
    if text[start].islower() and not spelling[0].islower():
        return False
    return not (_NAME_BEFORE.match(text, 0, start) if form == "last" else _NAME_AFTER.match(text, end))


def _rank(mention: Mention) -> tuple[int, ...]:
    is_damaged = mention.fit == Fit.DAMAGED
    return mention.start - mention.end, is_damaged, mention.form in PARTIAL_FORMS, mention.fit, mention.term


def _without_overlaps(candidates: list[Mention]) -> list[Mention]:
    rivals: dict[tuple[int, ...], list[Mention]] = {}
    for mention in sorted(candidates, key=lambda m: (*_rank(m)[:-1], m.start, m.term)):
        rivals.setdefault((*_rank(mention)[:-1], mention.start), []).append(mention)
    taken: set[int] = set()
    turns: Counter[int] = Counter()
    kept = []
    for equals in rivals.values():
        mention = min(equals, key=lambda m: turns[m.term])
        if taken.isdisjoint(span := range(mention.start, mention.end)):
            taken.update(span)
            turns[mention.term] += 1
            kept.append(mention)
    return sorted(kept)


def loops(words: Sequence[str], num_facts: int = 0) -> bool:
    """Whether the same four words in a row come three times or more, and more often than the facts could need them.

    >>> loops("it is in Ur and".split() * 3), loops("it is in Ur and".split() * 3, num_facts=3)
    (True, False)
    """
    ngrams = Counter(zip(*(words[start:] for start in range(4)), strict=False))
    return max(ngrams.values(), default=0) > max(2, num_facts)
