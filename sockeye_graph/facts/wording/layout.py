"""Which sentence or phrase says each fact, and how the phrases are joined into sentences."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from ...errors import InputError
from ...values.headers import read_header
from ...values.terms import BOOLEAN, PROSE
from ..english.grammar import is_participle, is_plural, listed
from . import frames, pronouns
from .conditions import holds, stated_by
from .formatting import OWNING, TEXT, Value
from .rules import AUTO, FRAME, Line, PronounColumn, Rules, first_of
from .templates import IT, ITS, NAME, ON, A, Choice, OptionalPart, Slot, Template, key_of, parse
from .things import Attribute, Thing, is_gender_column, ordinal_word
from .writer import Item, Ref, Referent, Segment, Subject, Values, Writer

VERB, OWNED, WHOLE = "verb", "owned", "whole"  # "was built in 1820", "{its} mayor is Ola", and any other
_MOST_CLAUSES, _MOST_VALUES = 3, 5  # in a sentence
_MOST_SLOTS, _MOST_WORDS = 300, 20_000  # that a wording's sentences may give one thing; the words in characters


class Statement(NamedTuple):
    """How a fact is said. Its places are those of segments."""

    thing: Thing
    entry: Attribute
    line: Line
    start: int
    end: int
    value: int | None  # None if its words say it, as those of a boolean do


class Layout(NamedTuple):
    segments: Sequence[Segment]
    statements: Sequence[Statement]


@dataclass
class _Clause:
    line: Line
    entries: list[Attribute]
    kind: str
    items: list[Item]
    relative: list["_Clause"] = field(default_factory=list)  # about its value
    joined: list["_Clause"] = field(default_factory=list)  # others, whose words its items include


def lay_out(things: Sequence[Thing], values: Sequence[Value | None], rules: Rules) -> Layout:
    """It depends on the values' shapes, on the conditions that hold, and for `pronoun: auto` on the names."""
    return _Microplanner(things, values, rules).run()


@lru_cache(maxsize=4096)
def _frame_line(frame: frames.Frame) -> Line:
    return Line(parse(frame.text), FRAME, frame.look)


class _Microplanner:
    def __init__(self, things: Sequence[Thing], values: Sequence[Value | None], rules: Rules) -> None:
        self.things, self.rules, self.writer = things, rules, Writer(rules, values)
        self.statements: dict[Attribute, Statement] = {}
        self.referents: dict[Thing, Referent] = {}
        self.indexes = {thing: self._index(thing) for thing in things}
        self.done: set[Thing] = set()
        self.genders: dict[Thing, Attribute] = {}
        self.naming: dict[Thing, list[Attribute]] = {}
        self.links: dict[Thing, tuple[Thing, Attribute]] = {}  # the facts that give things with no name their names

    def run(self) -> Layout:
        for thing in self.things:
            if thing not in self.done:
                self._describe(thing)
        if not self.writer.segments and (name := self._referent(self.things[0]).name):
            self.writer.write(name)
            self.writer.end()
        return Layout(self.writer.segments, list(self.statements.values()))

    def _index(self, thing: Thing) -> dict[str, list[Attribute]]:
        """A column's own words outrank another's without its unit."""
        index: dict[str, list[Attribute]] = {}
        for entry in thing.entries:
            for key in entry.keys:
                if key not in index or index[key][0].words == entry.words:
                    index.setdefault(key, []).append(entry)
                elif key == key_of(entry.words):
                    index[key] = [entry]
        return index

    def _referent(self, thing: Thing) -> Referent:
        if thing not in self.referents:
            name: Sequence[Item] | None = [part for place in thing.name for part in (" ", Ref(place, ""))][1:]
            if thing.is_row and self.rules.name is not None:
                name = self._filled(self.rules.name, thing, None)
            name = [part for part in name or () if isinstance(part, str | Values | Ref)]
            self.naming[thing] = [entry for part in name if isinstance(part, Values) for entry in part.entries]
            self.referents[thing] = Referent(name, self._pronoun(thing))
        return self.referents[thing]

    def _pronoun(self, thing: Thing) -> pronouns.Pronoun:
        wanted, value = self.rules.pronoun, self.writer.value
        is_main = thing is self.things[0]
        if isinstance(wanted, PronounColumn) and (entries := self.indexes[thing].get(wanted.column)):
            chosen = wanted.pronouns.get(value(entries[0].place).shape.branch, "name")
            if list(wanted.pronouns.values()).count(chosen) == 1 and chosen != "name" and len(entries) == 1:
                self.genders[thing] = entries[0]
            return pronouns.pronoun_called(chosen)
        if wanted != AUTO and is_main:
            return pronouns.pronoun_called(wanted if isinstance(wanted, str) else "name")
        if not self.rules.is_english:
            return pronouns.Pronoun()
        genders = [entry for entry in thing.entries if is_gender_column(entry.words)]
        if len(genders) == 1 and (
            gender := pronouns.gender_of(
                value(genders[0].place).shape.branch or value(genders[0].place).label * (not thing.is_row)
            )
        ):
            self.genders[thing] = genders[0]
            return pronouns.PRONOUNS[gender]
        if thing.is_row:  # whose layout is shared, so its header alone decides
            return pronouns.PRONOUNS[pronouns.guess("", [entry.words for entry in thing.entries])]
        name, kinds = (
            " ".join(value(place)[TEXT] for place in thing.name),
            (value(entry.place).label for entry in thing.entries),
        )
        return pronouns.PRONOUNS[pronouns.guess(name, [entry.words for entry in thing.entries], kinds, thing.given_by)]

    def _filled(
        self, template: Template, thing: Thing, stated: Sequence[Attribute] | None, heeds_skip: bool = False
    ) -> list[Item] | None:
        """None if a slot outside brackets is empty. `own` are a phrase's facts."""
        items: list[Item] = []
        for piece in template:
            if isinstance(piece, OptionalPart):
                items += self._filled(piece.pieces, thing, stated, heeds_skip) or []
            elif not isinstance(piece, Slot):
                items.append(piece)
            elif (item := self._slot(piece, thing, stated, heeds_skip)) is None:
                return None
            else:
                items.append(item)
        return items

    def _slot(self, slot: Slot, thing: Thing, stated: Sequence[Attribute] | None, heeds_skip: bool) -> Item | None:
        index, whole, word = self.indexes[thing], key_of(slot.written), slot.written.lower()
        if stated is not None and not slot.column:
            return Values(stated, slot.form)
        is_column = stated is None and (whole in thing.columns or whole in index)
        if word in (IT, ITS, NAME) and not is_column:
            return Subject(self._referent(thing), word == ITS, word == NAME) if thing in self.referents else None
        entries = index.get(whole if is_column else key_of(slot.column))
        if entries and heeds_skip and not self.rules.skip.isdisjoint(entries[0].keys):
            entries = entries if entries[0] in self.naming[thing] else None
        return Values(entries, "" if is_column else slot.form) if entries else None

    def _describe(self, thing: Thing) -> None:
        self.done.add(thing)
        referent, writer = self._referent(thing), self.writer
        first = len(writer.segments) + bool(writer.segments)
        for line, items in _within_limits(self._sentences(thing)):
            start, writer.subject = writer.begin(), writer.topic  # its writer has seen that "it" is clear
            said = [entry for item in items if isinstance(item, Values) for entry in item.entries]
            is_named = (bool(self.naming[thing]) and set(self.naming[thing]) <= set(said)) or any(
                entry.place in thing.name for entry in said
            )
            writer.write(items)
            writer.end()
            if is_named:
                writer.topic, writer.subject = referent, referent if isinstance(items[0], Values) else None
            self._note(thing, [*said, *stated_by(line.when, self.indexes[thing], thing.columns)], line, start)
        self._phrases(thing, self._clauses(thing))
        if thing in self.links:
            owner, link = self.links[thing]
            if len(writer.segments) <= first:  # all of its facts are skipped
                return
            self.statements[link] = Statement(owner, link, Line((), FRAME), first, len(writer.segments), None)
        gender = self.genders.get(thing)
        if gender and gender not in self.statements and self._is_due(gender):
            if (at := referent.pronoun_at) is None:
                self._phrases(thing, [clause for clause in [self._clause(thing, [gender])] if clause.items])
            else:
                self.statements[gender] = Statement(thing, gender, Line((), FRAME), at, at + 1, at)

    def _sentences(self, thing: Thing) -> Iterator[tuple[Line, list[Item]]]:
        """A row has the wording's sentences. Any other thing has those that say one of its facts."""
        for line in self.rules.sentences:
            items = self._filled(line.template, thing, None, line.heeds_skip)
            if not items or not all(
                holds(condition, self.indexes[thing], thing.columns, self.writer.values) for condition in line.when
            ):
                continue
            if thing is self.things[0] or line.when or any(isinstance(item, Values) for item in items):
                yield line, items

    def _note(self, thing: Thing, entries: Sequence[Attribute], line: Line, start: int) -> None:
        for entry in entries:
            if entry not in self.statements and entry.place not in thing.name and entry not in self.naming[thing]:
                end = len(self.writer.segments)
                self.statements[entry] = Statement(thing, entry, line, start, end, self.writer.spans.get(entry))

    def _is_due(self, entry: Attribute) -> bool:
        is_wanted = entry.is_fact or first_of(entry.keys, self.rules.phrases) is not None
        return is_wanted and entry not in self.statements and self.rules.skip.isdisjoint(entry.keys)

    def _clauses(self, thing: Thing) -> list[_Clause]:
        """For the facts that are not said yet, in the order of the wording's phrases. One column's are one list."""
        self._referent(thing)
        groups: dict[tuple[object, ...], list[Attribute]] = {}
        named = (
            set(self.naming[thing])
            if self.rules.name is not None
            else {e for e in thing.entries if e.place in thing.name}
        )
        for entry in thing.entries:
            if not self._is_due(entry) or entry in named or entry is self.genders.get(thing):
                continue
            if entry.thing and not entry.thing.name and entry.thing not in self.referents:
                self._name_by_owner(entry, thing)
                continue
            shape = self.writer.value(entry.place).shape
            groups.setdefault((entry.words, shape.is_odd, self._branch(entry)), []).append(entry)
        ordered = sorted(groups.values(), key=lambda same_key: first_of(same_key[0].keys, self.rules.ranks) or math.inf)
        clauses = [clause for entries in ordered if (clause := self._clause(thing, entries)).items]
        return _with_lists(_with_events(clauses)) if self.rules.is_english else clauses

    def _name_by_owner(self, entry: Attribute, owner: Thing) -> None:
        """A thing with no name is "Ur's address", which also says whose it is."""
        assert entry.thing
        siblings = [
            sibling for sibling in self.indexes[owner][entry.keys[0]] if sibling.thing and not sibling.thing.name
        ]
        rank = f"{ordinal_word(siblings.index(entry))} " * (len(siblings) > 1)
        is_noun = frames.frame(entry.words, "name").text == f"{{its}} {entry.words} is {{}}" and not is_plural(
            entry.words
        )
        noun = f" {rank}{entry.words}" if is_noun else f" {rank}entry for “{entry.words}”"
        *first, last = self._referent(owner).name or ["the"]
        owning = last._replace(form=OWNING) if not isinstance(last, str) else last if last == "the" else f"{last}'s"
        name = [*first, owning, noun] if len(first) < 8 else [f"that{noun}"]
        self.referents[entry.thing], self.naming[entry.thing] = Referent(name, pronouns.PRONOUNS["it"]), []
        self.links[entry.thing] = owner, entry

    def _branch(self, entry: Attribute) -> str:
        shape, lines = self.writer.value(entry.place).shape, first_of(entry.keys, self.rules.phrases) or {}
        return shape.branch if shape.branch in lines or (shape.type == BOOLEAN and "" not in lines) else ""

    def _clause(self, thing: Thing, entries: list[Attribute]) -> _Clause:
        first, referent = entries[0], self._referent(thing)
        shape, lines = self.writer.value(first.place).shape, first_of(first.keys, self.rules.phrases) or {}
        line = lines.get(self._branch(first))
        if line is None or (shape.is_odd and line.template and not _may_be_odd(line)):
            header = read_header(first.words)
            words = header.quantity if shape.has_unit else header.words
            english = frames.frame(
                words,
                frames.MEASURE if shape.has_unit else shape.type,
                len(entries) > 1,
                bool(referent.name),
                self._branch(first),
            )
            line = _frame_line(english if self.rules.is_english else frames.foreign_frame(words))
        items = self._filled(line.template, thing, entries) or []
        has_subject = any(isinstance(item, Subject) for item in items)
        is_owned = isinstance(items[0], Subject) and items[0].is_possessive if items else False
        kind = OWNED if is_owned else WHOLE if has_subject else VERB
        return _Clause(line, entries, kind, items)

    def _phrases(self, thing: Thing, clauses: list[_Clause]) -> None:
        referent = self._referent(thing)
        for sentence in self._packed(clauses, bool(referent.pronoun.possessive or not referent.name)):
            self._attach(sentence[-1])
            self.writer.begin()
            if sentence[0].kind == VERB:
                self.writer.write([Subject(referent)])
            self._joined(thing, sentence, " ")
            self.writer.end()

    def _weight(self, clause: _Clause) -> int:
        """The share of a sentence that it takes."""
        shapes = [self.writer.value(entry.place).shape for entry in clause.entries]
        is_alone = (
            clause.kind == WHOLE
            or len(clause.joined) > 1
            or not self.rules.is_english
            or any(shape.type == PROSE for shape in shapes)
        )
        has_and = (
            len(shapes) > 1 or clause.joined or any(isinstance(item, str) and " and " in item for item in clause.items)
        )
        return (
            _MOST_CLAUSES if is_alone or len(shapes) > _MOST_VALUES - 2 else 2 if has_and or shapes[0].has_comma else 1
        )

    def _packed(self, clauses: list[_Clause], has_pronoun: bool) -> list[list[_Clause]]:
        """Verbs come first in a sentence, as after "its mayor is Ola" they would be taken for the mayor's."""
        sentences: list[list[_Clause]] = []
        weights = list(map(self._weight, clauses))
        for index, (clause, weight) in enumerate(zip(clauses, weights, strict=True)):
            last = sentences[-1] if sentences else []
            is_last_but_one = index == len(clauses) - 2 and weight + weights[-1] <= _MOST_CLAUSES and len(last) == 2
            is_open = (
                last
                and (has_pronoun if clause.kind == OWNED else last[-1].kind == VERB)
                and not self._is_followed_up(last[-1])
            )
            if is_open and not is_last_but_one and sum(map(self._weight, last)) + weight <= _MOST_CLAUSES:
                last.append(clause)
            else:
                sentences.append([clause])
        return sentences

    def _is_followed_up(self, clause: _Clause) -> bool:
        """Whether what is said of its value fits into a relative clause."""
        child = clause.entries[0].thing
        if not (child and child.name and self.rules.is_english) or child in self.done:
            return False
        ends_in_it = len(clause.entries) == 1 and clause.items and isinstance(clause.items[-1], Values)
        return bool(ends_in_it) and not clause.joined and self._fits_a_relative_clause(child)

    def _fits_a_relative_clause(self, child: Thing) -> bool:
        if any(self._sentences(child) if self._referent(child) else ()):
            return False
        if len(child.entries) > 2 or any(
            (entry.thing and not entry.thing.name) or is_gender_column(entry.words) for entry in child.entries
        ):
            return False
        clauses = self._clauses(child)
        is_sayable = all(
            clause.kind == OWNED or (clause.kind == VERB and self._referent(child).pronoun.relative)
            for clause in clauses
        )
        return bool(clauses) and is_sayable and sum(map(self._weight, clauses)) <= _MOST_CLAUSES

    def _attach(self, clause: _Clause) -> None:
        if self._is_followed_up(clause) and (child := clause.entries[0].thing):
            self.done.add(child)
            clause.relative = sorted(self._clauses(child), key=lambda other: other.kind != VERB)

    def _joined(self, thing: Thing, clauses: list[_Clause], lead: str, is_relative: bool = False) -> None:
        """`lead` comes before a first verb."""
        writer, verbs = self.writer, [clause for clause in clauses if clause.kind == VERB]
        shared = _shared_verb(verbs)
        for index, clause in enumerate(clauses):
            items, is_last = list(clause.items), index == len(clauses) - 1
            if clause.kind == VERB:
                writer.words(lead if not index else " and " if index == len(verbs) - 1 else ", ")
                items[:1] = (
                    [items[0].removeprefix(shared)] if index and shared and isinstance(items[0], str) else items[:1]
                )
            elif is_relative:
                writer.words(" and " if index else ", ")
                items[0] = "whose"
            elif index:
                writer.words(", and " if is_last else ", ")
            start = writer.start if not index and not is_relative else len(writer.segments)
            writer.write(items)
            for part in (clause, *clause.joined):
                self._note(thing, part.entries, part.line, start)
            if clause.relative and (child := clause.entries[0].thing):
                self._joined(child, clause.relative, f", {self._referent(child).pronoun.relative} ", is_relative=True)
                writer.topic = writer.subject = None


def _with_events(clauses: list[_Clause]) -> list[_Clause]:
    """ "was born in 1932" and "was born in Ur" become "was born in 1932 in Ur", and two kinds become a list."""
    kept: list[_Clause] = []
    for clause in clauses:
        last = kept[-1] if kept and kept[-1].kind == clause.kind == VERB and not kept[-1].joined else None
        verb, *time = last.items if last else [""]
        is_timed = isinstance(verb, str) and len(time) == 1 and isinstance(time[0], Values) and time[0].form == ON
        if last and is_timed and clause.items[0] == f"{verb}in ":
            last.items, last.joined = [*last.items, " in ", *clause.items[1:]], [clause]
        elif last and all(_says_a_kind(part) for part in (last, clause)):
            last.items, last.joined = ["is ", Values([*last.entries, *clause.entries], A)], [clause]
        else:
            kept.append(clause)
    return kept


def _with_lists(clauses: list[_Clause]) -> list[_Clause]:
    """Joins phrases that have one verb and no value: "has a pool, a garage and a cellar"."""
    kept = []
    for verb, run in groupby(clauses, _listing_verb):
        first, *others = run
        if verb and others:
            first.items = [verb + listed([str(clause.items[0]).removeprefix(verb) for clause in (first, *others)])]
            first.joined, others = others, []
        kept += [first, *others]
    return kept


def _listing_verb(clause: _Clause) -> str:
    """The verb that a clause can share, with its space. "Is not new and cheap" would be misread."""
    if clause.kind != VERB or len(clause.items) > 1 or not isinstance(clause.items[0], str):
        return ""
    verb, second, *_ = *clause.items[0].split(), "", ""
    is_denied = second in ("", "no", "not", "never", "to") or verb.endswith(("n't", "n’t", "not"))
    return "" if is_denied or (verb == "has" and is_participle(second)) else f"{verb} "


def _says_a_kind(clause: _Clause) -> bool:
    return clause.items == ["is ", Values(clause.entries, A)]


def _shared_verb(clauses: Sequence[_Clause]) -> str:
    """As in "has 3 rooms and 2 baths", and "was written by Ola and edited by Ida"."""
    starts = [
        clause.items[0].split(" ") if clause.items and isinstance(clause.items[0], str) else [""] for clause in clauses
    ]
    if len({words[0] for words in starts}) != 1 or min(map(len, starts)) < 2:
        return ""
    is_had = starts[0][0] == "has" and not any(words[1] in ("no", "to") or is_participle(words[1]) for words in starts)
    return (
        f"{starts[0][0]} "
        if is_had
        or (all(is_participle(words[1]) for words in starts) and all(len(other.entries) == 1 for other in clauses))
        else ""
    )


def _may_be_odd(line: Line) -> bool:
    """ "its size is {}" suits any value, and "has {} rooms" only a number."""
    return isinstance(line.template[-1], Slot) and not any(isinstance(piece, Choice) for piece in line.template)


def _within_limits(sentences: Iterable[tuple[Line, Any]]) -> Iterator[tuple[Line, Any]]:
    slots = characters = 0
    for line, items in sentences:
        slots += sum(isinstance(item, Subject) or (isinstance(item, Values) and bool(item.entries)) for item in items)
        characters += sum(len(str(item)) for item in items if isinstance(item, str | Choice))
        if slots > _MOST_SLOTS or characters > _MOST_WORDS:
            limits = f"{_MOST_SLOTS} slots or {_MOST_WORDS:,} characters"
            raise InputError(f"the wording's sentences give one text more than {limits}")
        yield line, items
