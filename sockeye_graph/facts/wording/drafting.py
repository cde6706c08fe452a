"""Drafts a wording, or adds what new data needs to one. A draft never guesses at meaning."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import cache, cached_property

from ...values.terms import CODE, DATE, NAME, NUMBER, YEAR
from ..tables.columns import missing_marks
from . import editing, frames, pronouns
from .editing import Addition, Data
from .file import load
from .formatting import GROUPED
from .phrasebook import Phrase, is_housekeeping, is_known_quantity, phrase_for, rank_of
from .rules import FRAME, SHIPPED, VERSION, first_of
from .survey import PEOPLE, UNCLEAR, Profile, Survey
from .templates import key_of, parse, slot_for, slots_of
from .things import is_gender_column, keys_of

_HEADING = """\
# Change any line, and apply this file with: sockeye-graph-translate -i DATA --wording THIS_FILE
# Each line says where it came from. Delete a "look:" once you have had one.
"""


def draft(survey: Survey, old: str = "", name: str = "<wording>", language: str = "") -> str:
    """Every line of an `old` wording stays."""
    return Drafter(survey, old or Drafter(survey, "", name).beginning(language or "en"), name).complete(is_new=not old)


class Drafter:
    def __init__(self, survey: Survey, text: str, name: str) -> None:
        self.text = text if not text or text.endswith("\n") else f"{text}\n"
        self.survey, self.name, self.rules = survey, name, load(text, name)
        self.naming = survey.naming()
        self.facts = [profile for profile in survey.profiles.values() if profile not in self.naming]
        self.is_named = bool(self.naming or not survey.schema) if self.rules.name is None else bool(self.rules.name)
        self._kind_of_rows = cache(survey.kind_of_rows)

    def beginning(self, language: str) -> str:
        settings: dict[str, Data] = {"wording": str(VERSION), "language": language}
        if self.survey.schema:
            slots = [slot_for(profile.header) for profile in self.naming] or ["none"]
            settings["name"] = f"[{slots[0]} ][{slots[1]}]" if len(slots) > 1 else slots[0]
        settings["pronoun"] = self.pronoun() if language.replace("-", "_").partition("_")[0] == "en" else "name"
        return _HEADING + "".join(f"{key}: {editing.flow(value)}\n" for key, value in settings.items())

    def pronoun(self) -> Data:
        if not self.survey.schema:
            return "auto"
        if not self.naming:
            return "it"
        kind = self._kind_of_rows()
        for profile in (profile for profile in self.facts if is_gender_column(profile.words)):
            genders = {
                term.label.lower(): gender for term in profile.terms if (gender := pronouns.gender_of(term.label))
            }
            if genders and kind in (PEOPLE, UNCLEAR):
                return {"column": profile.header, **dict(sorted(genders.items()))}
        return {PEOPLE: "they", UNCLEAR: "name"}.get(kind, "it")

    def complete(self, is_new: bool, wanted: Collection[str] = ()) -> str:
        """Adds the lines that the data needs. `wanted` are the keys of columns to say, though they are no facts."""
        unknown = [profile for profile in self.facts if not self._is_known(profile)]
        new = [profile for profile in unknown if self._is_to_be_said(profile) or profile.key in wanted]
        skipped = [Addition(None, header) for header in self.survey.left_out if key_of(header) not in self.rules.skip]
        if is_new or not self.survey.schema:
            said, source = set(new), "" if self.survey.schema else SHIPPED
            skipped += [Addition(None, profile.header, source) for profile in unknown if profile not in said]
        unstyled = [one for one in (*self.naming, *new) if first_of(keys_of(one.words), self.rules.styles) is None]
        styles = [style for profile in unstyled if (style := self._style(profile))]
        for section, additions in (("skip", skipped), ("columns", styles), ("phrases", self._phrases(new))):
            self.text = editing.with_additions(self.text, self.name, section, additions)
        return self.text

    def _is_to_be_said(self, profile: Profile) -> bool:
        return profile.is_fact or not self.is_named if self.survey.schema else not is_housekeeping(profile.words)

    def _is_known(self, profile: Profile) -> bool:
        keys, rules = keys_of(profile.words, profile.header), self.rules
        is_named = any(key_of(slot.column) in keys for slot in slots_of(rules.name or ()))
        return is_named or not rules.skip.isdisjoint(keys) or first_of(keys, rules.phrases) is not None

    def has_own_phrase(self, profile: Profile) -> bool:
        """Whether the file's phrase is still the one that a draft would have."""
        lines, text = first_of(keys_of(profile.words, profile.header), self.rules.phrases), self._phrase(profile).text
        drafted = {key: parse(words) for key, words in (text if isinstance(text, dict) else {"": text}).items()}
        return {key: line.template for key, line in (lines or {}).items()} == drafted

    def _style(self, profile: Profile) -> Addition | None:
        """The column's line. A predicate gets one only if its values are not to stay as they stand."""
        grouping = _grouping(profile)
        if not (column := profile.column):
            has_dates = any(term.type == DATE for term in profile.terms)
            return Addition(profile.header, DATE if has_dates else grouping) if has_dates or grouping else None
        type = NAME if profile in self.naming and column.type not in (DATE, CODE) else column.type
        style: dict[str, Data] = {"type": type, **(grouping if type == NUMBER else {})}
        if type == NUMBER and (column.unit or column.header.unit):
            style["unit"] = column.unit
        if column.spelling and type == column.type:
            style["written"] = column.spelling
        if kept := sorted({"NA", "-"} & missing_marks(type) - column.missing):
            style["keep"] = kept
        doubt = column.doubt_of_dates([term.label for term in profile.terms])
        return Addition(profile.header, style if len(style) > 1 else type, look=doubt)

    @cached_property
    def _is_a_matrix(self) -> bool:
        """Whether its rows are named as its columns are, so that a cell relates two things, as a distance does."""
        names = {key_of(term.label) for profile in self.naming for term in profile.terms}
        return len(names & self.survey.profiles.keys()) >= max(2, len(self.facts) / 4)

    def _phrase(self, profile: Profile) -> Phrase:
        if not self.rules.is_english:
            return Phrase(frames.foreign_frame(profile.words).text, FRAME)
        if self._is_a_matrix:
            return Phrase(frames.value_for(profile.header), FRAME)
        today, subjects = date.today().isoformat(), None
        if self.survey.schema:  # only a shipped phrase asks, and its own column is no evidence for it
            subjects = self._kind_of_rows("" if rank_of(profile.words) is None else profile.words)
        is_past = all(term.label[:10] <= today for term in profile.terms if term.type in (DATE, YEAR))
        return phrase_for(profile, subjects, self.is_named, is_past)

    def _phrases(self, profiles: Sequence[Profile]) -> list[Addition]:
        """What a thing is comes first, then what it does, then what it has, and last how it ended."""
        additions = {profile: Addition(profile.header, *self._phrase(profile)) for profile in profiles}

        def order(profile: Profile) -> tuple[int, int]:
            rank = rank_of(profile.words)
            if str(additions[profile].value).startswith("{its}"):
                return 2, 0
            return (1, 0) if rank is None else (3 if rank >= (rank_of("death date") or 0) else 0, rank)

        return [additions[profile] for profile in (sorted(profiles, key=order) if self.is_named else profiles)]


def _grouping(profile: Profile) -> dict[str, Data]:
    """Thousands are grouped only under a header that is known to name a quantity."""
    amounts = (term.amount for term in profile.terms if term.type in (NUMBER, YEAR))
    is_large = any(amount and len(amount.whole) > 3 for amount in amounts)
    return {"format": GROUPED} if is_large and is_known_quantity(profile.words) else {}
