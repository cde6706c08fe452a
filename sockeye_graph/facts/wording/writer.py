"""Puts words and values one after another, with the grammar that depends on their neighbours."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from babel.lists import format_list

from ...values.terms import NUMBER
from ...values.units import CURRENCIES, unit_at
from ...values.words import word_list
from ..english.grammar import list_separators
from .formatting import BARE, OWNING, START, TEXT, THE, Value
from .pronouns import Pronoun
from .rules import Rules
from .templates import Choice
from .things import Attribute

_OWNED = re.compile(r" ([^“,.]+?)( (?:is|are|was|were|includes?|range[sd])\b.*)")
_LAST_WORD = re.compile(r"(?:^|[\s(])([a-z]+) $")


class Ref(NamedTuple):
    """A value, by its place, in one of its forms."""

    place: int
    form: str


Segment = str | Ref


class Values(NamedTuple):
    entries: Sequence[Attribute]
    form: str = ""


@dataclass(eq=False)
class Referent:
    """A thing, as a text speaks of it."""

    name: Sequence[str | Values | Ref]
    pronoun: Pronoun
    pronoun_at: int | None = None  # the first segment that is its pronoun
    uses: int = 0  # of its pronoun, since it was named


class Subject(NamedTuple):
    """`{it}`, `{its}` or `{name}`."""

    referent: Referent
    is_possessive: bool = False
    needs_name: bool = False


Item = str | Values | Ref | Choice | Subject


@dataclass
class Writer:
    """
    Attributes:
        spans: For each fact whose value is in the text, the segment that holds it first.
        topic: The thing that "its" would be taken to mean.
        subject: The one that "it" would, as it was the subject of the last sentence.
        start: The first segment of the sentence that is being written.
    """

    rules: Rules
    values: Sequence[Value | None]
    segments: list[Segment] = field(default_factory=list)
    spans: dict[Attribute, int] = field(default_factory=dict)
    topic: Referent | None = None
    subject: Referent | None = None
    start: int = 0
    _is_start: bool = True

    def value(self, place: int) -> Value:
        value = self.values[place]
        assert value is not None
        return value

    def begin(self) -> int:
        """Starts a sentence, and gives its first segment."""
        if self.segments:
            self.segments.append(" ")
        self.start, self._is_start = len(self.segments), True
        return self.start

    def end(self) -> None:
        """With a full stop, unless it has one."""
        last = self.segments[-1]
        if isinstance(last, str) and last in (".", "”", "”.") and self._has_stop(-2):
            self.segments[-1] = last.rstrip(".")
        elif not self._has_stop(-1):
            self.segments.append(".")

    def _has_stop(self, index: int) -> bool:
        last = self.segments[index] if len(self.segments) >= -index else ""
        if isinstance(last, Ref):
            return self.value(last.place).shape.has_stop and not last.form.startswith(OWNING)
        return bool(re.search(r"[.!?:…。！？][\"”')]*$", last))

    def write(self, items: Sequence[Item]) -> None:
        pending = _merged(self._chosen(items))
        while pending:
            item = pending.pop(0)
            following = pending[0] if pending and isinstance(pending[0], str) else ""
            if isinstance(item, str):
                self.words(item)
            elif isinstance(item, Subject):
                pending = [*self._subject(item, following), *pending[bool(following) :]]
            elif isinstance(item, Ref):
                self._ref(item.place, item.form or self._article(), following)
            elif isinstance(item, Values):
                self._list(item, following)

    def words(self, text: str) -> None:
        if self._is_start:
            text = text.lstrip(" ,")
            text = text[:1].upper() + text[1:]
        if text:
            self.segments.append(text)
            self._is_start = False

    def _chosen(self, items: Sequence[Item]) -> list[Item]:
        """A choice agrees with the number just before it, or else with how many values the next slot has."""
        chosen: list[Item] = []
        for index, item in enumerate(items):
            if not isinstance(item, Choice):
                chosen.append(item)
                continue
            before, after = (
                [item for item in side if isinstance(item, Values)] for side in (items[:index], items[index:])
            )
            shape = self.value(before[-1].entries[-1].place).shape if before else None
            nearest = after[:1] or before[-1:]
            is_one = shape.is_one if shape and shape.type == NUMBER else not nearest or len(nearest[0].entries) == 1
            chosen.append(item.one if is_one else item.many)
        return chosen

    def _subject(self, subject: Subject, following: str) -> list[Item]:
        """What takes the place of the slot and the words after it: "its mayor is", or "the mayor of Ur is"."""
        referent, is_possessive, needs_name = subject
        name, pronoun = referent.name, referent.pronoun.possessive if is_possessive else referent.pronoun.subject
        if not name:
            is_bare = not self.rules.is_english
            return [following.lstrip(" —")] if is_bare else ["the" if is_possessive else "it", following]
        is_clear = self.topic is referent if is_possessive else self.subject is referent and self._begins_a_clause()
        was_start, self.topic = self._is_start, referent
        if was_start:
            self.subject = None if is_possessive else referent
        if pronoun and is_clear and not needs_name and (referent.uses < 4 or not was_start):
            referent.uses += was_start
            referent.pronoun_at = len(self.segments) if referent.pronoun_at is None else referent.pronoun_at
            return [pronoun, following]
        referent.uses = 0
        if not is_possessive or not self.rules.is_english:
            return [*name, following]
        owned = _OWNED.fullmatch(following)
        if owned and (word_list("prepositions") - {"of"}).isdisjoint(owned[1].split()):
            return [f"the {owned[1]} of ", *name, owned[2]]
        *first, last = name
        return [*first, f"{last}'s" if isinstance(last, str) else last._replace(form=OWNING), following]

    def _begins_a_clause(self) -> bool:
        last = self.segments[-1] if self.segments else ""
        return self._is_start or (
            isinstance(last, str) and bool(re.search(r"(?:,|\b(?:and|but|while|as|when)) $", last))
        )

    def _article(self) -> str:
        """A name such as "United States" gets its "the" at the start, or after a verb or a preposition."""
        last = self.segments[-1] if self.segments else ""
        word = _LAST_WORD.search(last) if isinstance(last, str) else None
        is_open = self._is_start or (word and word[1] not in word_list("determiners"))
        return THE if is_open and self.rules.is_english else ""

    def _ref(self, place: int, form: str, following: str) -> None:
        last, shape = self.segments[-1] if self.segments else "", self.value(place).shape
        is_given = unit_at(following, 0) or (isinstance(last, str) and last.endswith(tuple(CURRENCIES)))
        form = BARE if shape.has_unit and is_given else form if self.rules.is_english else ""
        self.segments.append(Ref(place, (form or TEXT) + START * self._is_start))
        self._is_start = False

    def _list(self, values: Values, following: str) -> None:
        form = values.form or self._article()
        stand_ins = ["a, b" if self.value(entry.place).shape.has_comma else "a" for entry in values.entries]
        separators: Callable[[Sequence[str]], list[str]] = list_separators if self.rules.is_english else self._foreign
        for entry, separator in zip(values.entries, [*separators(stand_ins), ""], strict=True):
            self.spans.setdefault(entry, len(self.segments))
            self._ref(entry.place, form, "" if separator else following)
            self.words(separator)

    def _foreign(self, items: Sequence[str]) -> list[str]:
        if any(", " in item for item in items):
            return ["; "] * (len(items) - 1)
        return format_list(["\0"] * len(items), locale=self.rules.language).split("\0")[1:-1]


def _merged(items: Sequence[Item]) -> list[Item]:
    merged: list[Item] = []
    for item in items:
        if isinstance(item, str) and merged and isinstance(merged[-1], str):
            merged[-1] += item
        else:
            merged.append(item)
    return merged
