"""A column's phrase: one that comes with the package, or else the plain frame."""

import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

import yaml

from ...values.headers import read_header
from ...values.terms import BOOLEAN, CODE, DATE, NAME, NUMBER, YEAR, Term
from ...values.words import word_list, word_table
from ..english.grammar import is_plural
from . import frames
from .frames import COUNT, MEASURE
from .rules import FRAME, SHIPPED
from .survey import PEOPLE, THINGS, UNCLEAR, Profile

_MOST = 0.9  # of a column's values or subjects, for them to be of a kind
_NO_NOUN = re.compile(r".*(?:al|ic|ive|ous|ed|ing|able|ible|ful|less|ar|an|ry|ly|ish|ty)")
_JOB = re.compile(r".*(?:er|or|ist|ian|man|ant|ect|eur)", re.IGNORECASE)


class Phrase(NamedTuple):
    text: str | dict[str, str]  # a boolean's has one for yes and one for no
    source: str
    look: str = ""


@cache
def shipped() -> dict[str, Any]:
    text = resources.files(__package__).joinpath("shipped.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


@cache
def _entries() -> dict[str, tuple[int, dict[str, str]]]:
    pairs = enumerate(shipped()["phrases"].items())
    return {
        name.strip().replace(";", ","): (rank, entry) for rank, (names, entry) in pairs for name in names.split(",")
    }


def rank_of(words: str) -> int | None:
    """Its place among the shipped phrases."""
    return _entries().get(read_header(words).quantity.lower(), (None,))[0]


def is_known_quantity(words: str) -> bool:
    """Whether a shipped phrase takes the column's values for numbers that count or measure."""
    entry = _entries().get(read_header(words).quantity.lower(), (0, {}))[1]
    return any(kind.split()[0] in (NUMBER, COUNT, MEASURE) for kind in entry)


def is_housekeeping(predicate: str) -> bool:
    return any(fnmatchcase(predicate.lower(), pattern) for pattern in shipped()["skip"])


def _is_most(flags: Sequence[object]) -> bool:
    return bool(flags) and sum(map(bool, flags)) >= _MOST * len(flags)


def kinds_of_values(profile: Profile, is_past: bool = True) -> list[str]:
    """The narrowest first."""
    terms, type = profile.terms, profile.type
    if type in (DATE, YEAR) or (not profile.column and _is_most([_is_time(term) for term in terms])):
        return ["time"] if is_past else []
    if type == NUMBER:
        amounts = [term.amount for term in terms if term.amount]
        if _is_most([term.unit_name for term in terms]):
            return [MEASURE, NUMBER]
        is_count = all(not amount.sign and amount.fraction in ("", ".0") and not amount.after for amount in amounts)
        return [COUNT, NUMBER] if is_count and not read_header(profile.words).unit else [NUMBER]
    if type not in (NAME, CODE):
        return []
    return ["noun", NAME] if type == NAME and _is_most([_is_noun(term, profile) for term in terms]) else [NAME]


def _is_time(term: Term) -> bool:
    return term.type in (DATE, YEAR) or (len(term.label) < 25 and bool(re.search(r"\b[12][0-9]{3}$", term.label)))


def _is_noun(term: Term, profile: Profile) -> bool:
    """The object of a triple names a class. A cell may as well be "Sporty" or "Electronics"."""
    words = term.label.split()
    if is_plural(term.label.lower()) or words[-1].lower() in word_list("uncountable"):
        return False
    is_job = _JOB.fullmatch(words[-1]) or words[-1].lower() in word_list("jobs")
    if rank_of(profile.words) != 0:
        return bool(is_job) or (not profile.column and term.label.islower())
    return not profile.column or (len(words) > 1 and term.label[1:].islower() and not _NO_NOUN.fullmatch(words[-1]))


def phrase_for(profile: Profile, subjects: str | None = None, is_named: bool = True, is_past: bool = True) -> Phrase:
    """
    Args:
        subjects: Their kind, for the column of a table.
        is_past: False if a date lies ahead, and "was released" would be wrong.
    """
    header, kinds = read_header(profile.words), kinds_of_values(profile, is_past)
    has_unit = MEASURE in kinds
    words = header.quantity if has_unit else header.words
    if subjects is None or (profile.subjects[UNCLEAR] and profile.column):
        subjects = _commonest(profile.subjects)
    entry = _entries().get(words.lower(), (0, {}))[1] if is_named else {}
    owners = [f" of {subjects}", ""] if subjects in (PEOPLE, UNCLEAR) else [f" of {subjects}", f" of {THINGS}", ""]
    if text := next((entry[kind + owner] for kind in kinds for owner in owners if kind + owner in entry), None):
        return Phrase(text, SHIPPED, _look(profile, kinds))
    return _framed(profile, words, kinds, is_named, is_past)


def _framed(profile: Profile, words: str, kinds: Sequence[str], is_named: bool, is_past: bool) -> Phrase:
    noun = shipped()["nouns"].get(words.lower())
    if profile.type == BOOLEAN:
        yes, no = (frames.frame(words, BOOLEAN, False, is_named, branch, profile.header) for branch in ("yes", "no"))
        return Phrase(yes.text if yes.text == no.text else {"yes": yes.text, "no": no.text}, FRAME, yes.look)
    type = next((kind for kind in kinds if kind in (COUNT, MEASURE)), profile.type)
    type = NAME if type in (DATE, YEAR) and not is_past else type
    labels = {term.label.lower() for term in profile.terms} if profile.column else set()
    if type == NAME and len(labels & word_list("grades")) > (len(labels) > 2) and not frames.is_quantity(words):
        return Phrase(frames.value_for(profile.header), FRAME)
    written = profile.header if words == read_header(profile.words).words else ""
    text, look = frames.frame(
        noun or (written if profile.is_acronym else words), type, profile.is_list, is_named, header=written
    )
    look = "a date lies ahead, so the tense is open" if look == frames.EITHER_WAY and not is_past else look
    return Phrase(text, SHIPPED if noun else FRAME, look or _look(profile, kinds))


def _commonest(kinds: Counter[str]) -> str:
    """Among many people, a name of which nothing is clear is another."""
    if kinds[PEOPLE] >= kinds[UNCLEAR]:
        kinds = kinds + Counter({PEOPLE: kinds[UNCLEAR], UNCLEAR: -kinds[UNCLEAR]})
    return next((kind for kind, count in kinds.items() if count >= _MOST * kinds.total()), UNCLEAR)


def _look(profile: Profile, kinds: Sequence[str]) -> str:
    labels, words = [term.label for term in profile.terms], set(profile.words.lower().split())
    measured = word_list("need units").union(*(word_table("unsure units")[unit] for unit in ("m", "C")))
    if NUMBER in kinds and MEASURE not in kinds and words & measured - {"min", "max", "high", "low", "point", "level"}:
        return "the number has no unit"
    is_coded = (
        profile.type == CODE and len(set(labels)) <= 0.8 * len(labels) and all(len(label) <= 2 for label in labels)
    )
    return "its values are codes, which `codes` can spell out" if is_coded and any(map(str.isalpha, labels)) else ""
