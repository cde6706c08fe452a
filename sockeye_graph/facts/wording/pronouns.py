"""What may stand for a subject that was just named."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

from ...values.words import word_list
from .rules import AUTO

_PERSONAL_NAME = regex.compile(r"\p{Lu}[\p{L}.'’-]*(?: (?:\p{Lu}[\p{L}.'’-]*|van|von|de|den|der|da|di|bin|al)){1,4}")


class Pronoun(NamedTuple):
    """With no words, the name is said again."""

    subject: str = ""
    possessive: str = ""
    relative: str = ""


PRONOUNS = {
    "it": Pronoun("it", "its", "which"),
    "he": Pronoun("he", "his", "who"),
    "she": Pronoun("she", "her", "who"),
    "they": Pronoun("", "their", "who"),  # as a subject it would need other verbs
    "name": Pronoun(),
}


def is_pronoun(text: str) -> bool:
    return text in (*PRONOUNS, AUTO) or bool(re.fullmatch(r"\w{1,20}/\w{1,20}", text))


def pronoun_called(text: str) -> Pronoun:
    return PRONOUNS.get(text) or Pronoun(*text.split("/"))


@lru_cache(maxsize=4096)
def has_cue(predicate: str, kind: str) -> bool:
    """A long predicate, such as "category for people born here", says little by any one of its words."""
    words = predicate.lower().split()
    return predicate.lower() in word_list(kind) or (len(words) <= 3 and not word_list(kind).isdisjoint(words))


def gender_of(value: str) -> str | None:
    return next((pronoun for pronoun in ("he", "she") if value.lower() in word_list(pronoun)), None)


def guess(name: str, predicates: Collection[str], kinds: Iterable[str] = (), given_by: Iterable[str] = ()) -> str:
    """Of a subject whose gender is not given: "they" for a person, "it" for a thing, and "name" where it is unclear.

    Args:
        kinds: Its values, of which one may say that it is a human.
        given_by: The predicates whose value it is.

    >>> guess("Ola Velmor", ["birth date"]), guess("Kesby Mill", ["built"]), guess("Ola Velmor", ["zone"])
    ('they', 'it', 'name')
    """

    def any_has(kind: str, among: Iterable[str] = predicates) -> bool:
        return any(has_cue(predicate, kind) for predicate in among)

    if any_has("only of people") or any(kind.lower() in word_list("humans") for kind in kinds):
        return "they"
    if any_has("of things"):
        return "it"
    if is_personal(name) or any_has("are people", given_by):
        return "they" if any_has("of people") and is_personal(name) and any_has("are people", given_by) else "name"
    return "name" if any_has("of people") and name.istitle() and name.isalpha() else "it"


def is_personal(name: str) -> bool:
    return bool(_PERSONAL_NAME.fullmatch(name))
