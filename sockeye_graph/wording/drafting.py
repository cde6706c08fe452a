"""Drafts a wording, or adds what new data needs to one. A draft never guesses at meaning."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property

from ..values.columns import missing_marks
from ..values.headers import read_header
from ..values.terms import BOOLEAN, CODE, DATE, NAME, NUMBER, YEAR, is_year
from . import editing, frames, pronouns
from .editing import Addition, Data
from .examples import Lessons, learn, unreproduced
from .file import VERSION, comment_in, load
from .formatting import PLAIN
from .phrasebook import Phrase, is_housekeeping, kinds_of_values, phrase_for, rank_of, shipped
from .rules import EXAMPLES, FRAME, MODEL, SHIPPED, first_of
from .survey import PEOPLE, PLACES, UNCLEAR, Profile, Survey
from .templates import key_of, parse, slot_for, slots_of
from .things import is_gender_column, keys_of

# From columns to the phrases that a model has for some of them, by their words.
Proposer = Callable[[Sequence[Profile]], Mapping[str, str]]

_HEADING = """\
# Change any line, and apply this file with: sockeye-graph-translate -i DATA --wording THIS_FILE
# Each line says where it came from. Delete a "look:" once you have had one.
"""
_MOST_ASKED = 20  # columns that the model is asked about, the commonest first
_FEWEST_FOR_REJECTION = 5  # examples


def draft(
    survey: Survey, old: str = "", name: str = "<wording>", propose: Proposer | None = None, language: str = ""
) -> str:
    drafter = Drafter(survey, old, name, propose)
    if not old:
        drafter.begin(language)
    return drafter.complete(is_new=not old)


class Drafter:
    def __init__(self, survey: Survey, text: str, name: str, propose: Proposer | None = None) -> None:
        text = text if not text or text.endswith("\n") else f"{text}\n"
        self.survey, self.text, self.name, self.propose = survey, text, name, propose
        self.naming = survey.naming()
        self.facts = [each for each in survey.profiles.values() if each not in self.naming]
        self.rules = load(text, name)
        self.is_named = bool(self.naming or not survey.schema) if self.rules.name is None else bool(self.rules.name)
        self.when = None if self.is_named else next((each for each in self._said() if _dates_its_row(each)), None)
        self.notes: list[str] = []

    def _add(self, section: str, additions: Sequence[Addition], on_top: bool = False) -> None:
        if additions:
            self.text = editing.with_additions(self.text, self.name, section, additions, on_top)
            self.rules = load(self.text, self.name)

    def begin(self, language: str) -> None:
        settings: dict[str, Data] = {"wording": str(VERSION), "language": language or "en"}
        if self.survey.schema:
            *first, last = [slot_for(each.header) for each in self.naming] or ["none"]
            settings["name"] = "".join(f"[{each} ]" for each in first) + (f"[{last}]" if first else last)
        settings["pronoun"] = (
            self.pronoun()
            if settings["language"] == "en" or str(settings["language"]).startswith(("en_", "en-"))
            else "name"
        )
        self.text = _HEADING + "".join(f"{key}: {editing.flow(value)}\n" for key, value in settings.items())
        self.rules = load(self.text, self.name)

    def pronoun(self) -> Data:
        if not self.survey.schema:
            return "auto"
        kind = self.survey.kind_of_rows()
        for profile in (each for each in self.facts if is_gender_column(each.words) and self.naming):
            genders = {term.label: gender for term in profile.terms if (gender := pronouns.gender_of(term.label))}
            if genders and kind in (PEOPLE, UNCLEAR):
                return {"column": profile.header, **{label.lower(): each for label, each in sorted(genders.items())}}
        return {PEOPLE: "they", UNCLEAR: "name"}.get(kind, "it") if self.naming else "it"

    def complete(self, is_new: bool, wanted: Collection[str] = ()) -> str:
        """`wanted` are the keys of columns that are to be said although they are no facts, such as an id."""
        new = [
            each
            for each in self.facts
            if not self._is_known(each) and (each.is_fact or not self.is_named or each.key in wanted)
        ]
        if not self.survey.schema:
            housekeeping = [each for each in new if is_housekeeping(each.words)]
            self._add("skip", [Addition(None, each.header, SHIPPED) for each in housekeeping])
            new = [each for each in new if each not in housekeeping]
        elif is_new and self.is_named:
            self._add(
                "skip",
                [
                    Addition(None, each.header)
                    for each in self.facts
                    if not each.is_fact and each not in new and not self._is_known(each)
                ],
            )
        styled = (each for each in (*self.naming, *self.facts) if each.column and (each.is_fact or each in new))
        self._add(
            "columns",
            [self._style(each) for each in styled if first_of(keys_of(each.words), self.rules.styles) is None],
        )
        has_lessons = self._learn()
        new = [each for each in new if self.rules.skip.isdisjoint(keys_of(each.words))]
        if is_new and not has_lessons and self.survey.schema and self.rules.is_english:
            self._add("sentences", list(self._sentences(self._said())))
        self._add("phrases", self._phrases(new, may_ask=not has_lessons))
        self.notes += unreproduced(self.survey, self.rules) if has_lessons else []
        remarks = "".join(f"# look: {editing.printable(note)}\n" for note in self.notes)
        text = re.sub(r"\A(?:# look: .*\n)+", "", self.text) if self.survey.examples else self.text
        return remarks + text

    def _said(self) -> list[Profile]:
        return [
            each for each in self.facts if each.is_fact and self.rules.skip.isdisjoint(keys_of(each.words, each.header))
        ]

    def has_own_phrase(self, profile: Profile) -> bool:
        """Whether the file's phrase is still the one that a draft would have."""
        lines, text = (
            first_of(keys_of(profile.words, profile.header), self.rules.phrases) or {},
            self._phrase(profile).text,
        )
        texts = text if isinstance(text, dict) else {"": text}
        return {key: line.template for key, line in lines.items()} == {key: parse(each) for key, each in texts.items()}

    def own_sentences(self) -> list[int]:
        """The numbers of the lines of those that still are as a draft would have them."""
        own = [parse(str(each.value)) for each in self._sentences(self._said())]
        return [line.number for line in self.rules.sentences if line.template in own and not line.when]

    def _is_known(self, profile: Profile) -> bool:
        keys, rules = keys_of(profile.words, profile.header), self.rules
        is_named = any(key_of(slot.column) in keys for slot in slots_of(rules.name or ()))
        return is_named or not rules.skip.isdisjoint(keys) or first_of(keys, rules.phrases) is not None

    def _style(self, profile: Profile) -> Addition:
        column = profile.column
        assert column
        type = NAME if profile in self.naming and column.type not in (DATE, CODE) else column.type
        style: dict[str, Data] = {"type": type}
        if type == NUMBER and (column.unit or column.header.unit):
            style["unit"] = column.unit
        elif type == NUMBER and profile.facts and all(is_year(term.label.partition(".")[0]) for term in profile.terms):
            style["format"] = PLAIN  # they may be years
        if column.spelling and type == column.type:
            style["written"] = column.spelling
        if kept := sorted({"NA", "-"} & missing_marks(type) - column.missing):
            style["keep"] = kept
        if profile in self.naming and all(term.label.islower() for term in profile.terms) and len(self.naming) > 1:
            style["case"] = "title"
        doubt = column.doubt_of_dates([term.label for term in profile.terms])
        return Addition(profile.header, style if len(style) > 1 else type, look=doubt)

    def _learn(self) -> bool:
        """Whether the examples taught anything."""
        if not (examples := self.survey.examples):
            return False
        before, lessons = (self.text, self.rules), learn(self.survey, self.rules)
        self._take(lessons)
        if len(examples) >= _FEWEST_FOR_REJECTION and 2 * len(unreproduced(self.survey, self.rules, None)) > len(
            examples
        ):
            self.text, self.rules = before
            self.notes.append(f"the {len(examples)} texts in the data follow no common pattern, so they taught nothing")
            return False
        self.notes += lessons.notes
        return True

    def _take(self, lessons: Lessons) -> None:
        """A sentence of ours gives way to an example's. One that a person wrote stays, and the example is left."""
        for key, added in lessons.styles.items():
            profile = self.survey.profiles[key]
            self.text = editing.with_style(
                self.text, self.name, profile.header, keys_of(profile.words, profile.header), added
            )
        self.rules, additions = load(self.text, self.name), []
        known = {(tuple(line.template), tuple(line.when)) for line in self.rules.sentences}
        displaced = set()
        for lesson in (each for each in lessons.sentences if each.identity not in known):
            rivals = [
                line
                for line in lesson.rivals
                if (tuple(line.template), tuple(line.when)) not in {each.identity for each in lessons.sentences}
            ]
            if all(comment_in(self.text, line.number)[0] for line in rivals):
                displaced |= {(tuple(line.template), tuple(line.when)) for line in rivals}
                additions.append(Addition(None, lesson.data, EXAMPLES, lesson.look))
        numbers = [
            line.number for line in self.rules.sentences if (tuple(line.template), tuple(line.when)) in displaced
        ]
        self.text = editing.without_lines(self.text, self.name, "sentences", numbers, "replaced by an example")
        said = {key_of(slot.column) for each in additions for slot in slots_of(parse(_words_of(each.value)))}
        self.text = editing.without_entries(self.text, self.name, "skip", lambda header: key_of(header) in said)
        unsaid = (self.survey.profiles[key] for key in lessons.unsaid if additions)
        skipped = [each for each in unsaid if self.rules.skip.isdisjoint(keys_of(each.words, each.header))]
        self._add("skip", [Addition(None, each.header, EXAMPLES, "no example says it") for each in skipped])
        self._add("sentences", additions, on_top=not known - displaced or bool(displaced))
        self.rules = load(self.text, self.name)

    @cached_property
    def _is_a_matrix(self) -> bool:
        """Its rows are named as its columns are, so a cell relates two things: a distance, or a correlation."""
        names = {key_of(term.label) for each in self.naming for term in each.terms}
        return len(names & self.survey.profiles.keys()) >= max(2, len(self.facts) / 4)

    def _phrase(self, profile: Profile) -> Phrase:
        if not self.rules.is_english:
            return Phrase(frames.foreign_frame(profile.words).text, FRAME)
        if self._is_a_matrix:
            return Phrase(frames.value_for(profile.header), FRAME)
        is_past = all(
            term.label[:10] <= date.today().isoformat() for term in profile.terms if term.type in (DATE, YEAR)
        )
        subjects = self.survey.kind_of_rows(profile.words) if self.survey.schema else None
        phrase = phrase_for(profile, subjects, self.is_named, is_past)
        return phrase._replace(text=self._in_tense(phrase.text)) if isinstance(phrase.text, str) else phrase

    def _in_tense(self, text: str) -> str:
        """What was measured on a day that is past, was."""
        if not self.when or any(
            term.label[:10] >= date.today().isoformat()[: len(term.label)] for term in self.when.terms
        ):
            return text
        return re.sub(r" are (?=“?\{)", " were ", re.sub(r" is (?=“?\{)", " was ", text)).replace(
            " ranges ", " ranged "
        )

    def _phrases(self, profiles: Sequence[Profile], may_ask: bool) -> list[Addition]:
        """What a thing is comes first, then what it does, and then what it has."""
        phrases = {each.key: self._phrase(each) for each in profiles}
        in_sentences = {key_of(name) for name in self.rules.slot_names()}
        asked = [each for each in profiles if _may_gain(each, phrases[each.key]) and each.key not in in_sentences]
        if self.propose and may_ask and asked and self.is_named and self.rules.is_english:
            proposals = self.propose(sorted(asked, key=lambda each: -each.count)[:_MOST_ASKED])
            for each in (each for each in asked if each.words in proposals):
                phrases[each.key] = Phrase(proposals[each.words], MODEL, phrases[each.key].look or "a model wrote it")

        def order(profile: Profile) -> tuple[bool, float]:
            phrase, rank = phrases[profile.key], rank_of(profile.words)
            is_owned = isinstance(phrase.text, str) and phrase.text.startswith("{its}")
            is_last = rank is not None and rank >= (rank_of("death date") or 0) and not is_owned
            return is_owned or is_last, 10**6 + (rank or 0) if is_last else 10**5 if rank is None or is_owned else rank

        return [
            Addition(each.header, *phrases[each.key])
            for each in (sorted(profiles, key=order) if self.is_named else profiles)
        ]

    def _sentences(self, profiles: Sequence[Profile]) -> Iterator[Addition]:
        """For columns that belong together. As sentences come first, what a thing is then needs one too."""
        texts = [*self._shipped_sentences(profiles), *_ranges(profiles)]
        used = {key_of(name) for text in texts for name in re.findall(r"\{([^{}]*)\}", text)}
        free = [each for each in profiles if each.key not in used and each is not self.when]
        phrases = [
            (each, phrase)
            for each in free
            if isinstance((phrase := self._phrase(each)).text, str) and "|" not in phrase.text
        ]
        if self.when and phrases:
            first, *second = (str(phrase.text).replace("{}", slot_for(each.header)) for each, phrase in phrases[:2])
            rest = "".join(f"[, and {each}]" for each in second)
            yield Addition(None, f"{slot_for(self.when.header, 'on')}, {first}{rest}.", FRAME)
        for profile in [each for each, phrase in phrases if phrase.text == "is {a}" and texts][:1]:
            yield Addition(None, f"{{it}} is {slot_for(profile.header, 'a')}.", SHIPPED)
        yield from (Addition(None, self._in_tense(text), SHIPPED) for text in texts)

    def _shipped_sentences(self, profiles: Sequence[Profile]) -> Iterator[str]:
        by_words = {each.words.lower(): each for each in profiles if not each.is_list}
        for pattern in shipped()["sentences"]:
            slots = re.findall(r"\{([a-z,]+)\}", pattern.replace("{its}", ""))
            found = {
                slot: next((by_words[name] for name in slot.split(",") if name in by_words), None) for slot in slots
            }
            text = pattern
            for slot, profile in found.items():
                is_fit = profile and (profile.type == NUMBER) == ("latitude" in pattern)
                text = text.replace(f"{{{slot}}}", slot_for(profile.header) if profile and is_fit else "\0")
            text = re.sub(r"\[[^][]*\0[^][]*\]", "", text)
            if "\0" not in text and text.count("{") > 2:
                is_place = self.is_named and self.survey.kind_of_rows("city") == PLACES and "latitude" in by_words
                yield text.replace("{its} location is", "{it} is in") if is_place else text
            else:
                return


def _words_of(sentence: Data) -> str:
    return str(sentence["say"] if isinstance(sentence, Mapping) else sentence)


def _dates_its_row(profile: Profile) -> bool:
    return (
        profile.type in (DATE, YEAR)
        and profile.words.lower() in ("date", "day", "year")
        and bool(profile.facts)
        and all(term.type in (DATE, YEAR) for term in profile.terms)
    )


def _ranges(profiles: Sequence[Profile]) -> Iterator[str]:
    """A minimum and a maximum of one quantity."""
    bounds = {
        frames.spelled_out(read_header(each.words).quantity.lower()): each for each in profiles if each.type == NUMBER
    }
    for words, least in bounds.items():
        noun = words.removeprefix("minimum ")
        if (
            noun != words
            and (most := bounds.get(f"maximum {noun}"))
            and frames.frame(noun, NUMBER).text.endswith(f"}} {noun} is {{}}")
        ):
            yield f"{{its}} {noun} ranges from {slot_for(least.header)} to {slot_for(most.header)}."


def _may_gain(profile: Profile, phrase: Phrase) -> bool:
    """The model is asked about a plain noun with a number, where a verb may read better than "its dose is"."""
    is_plain = phrase.source == FRAME and phrase.text == f"{{its}} {read_header(profile.words).quantity} is {{}}"
    return is_plain and phrase.look != frames.CRYPTIC and profile.type != BOOLEAN and NUMBER in kinds_of_values(profile)
