"""Changes which column names the rows, a column's type, or what is skipped, and drafts again what depends on that."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from . import editing
from .drafting import Drafter
from .editing import Addition
from .file import load
from .rules import Rules
from .survey import Survey
from .templates import key_of, slot_for
from .things import keys_of


@dataclass(frozen=True)
class Changes:
    """Columns go by their headers."""

    subject: str | None = None  # "" for none
    types: Mapping[str, str] = field(default_factory=dict)
    said: Mapping[str, bool] = field(default_factory=dict)  # False skips a column, and True stops skipping it

    def __bool__(self) -> bool:
        return self.subject is not None or bool(self.types or self.said)


def revise(survey_by: Callable[[Rules], Survey], text: str, name: str, changes: Changes) -> str:
    """A line is drafted again only if it is still as a draft has it."""
    before = Drafter(survey := survey_by(load(text, name)), text, name)
    changed = {key_of(header) for header in (*changes.types, *changes.said)}
    stale = [
        each
        for each in survey.profiles.values()
        if changes.subject is not None or changed & set(keys_of(each.words, each.header))
    ]
    for profile in filter(before.has_own_phrase, stale):
        text = _without(text, name, "phrases", keys_of(profile.words, profile.header))
    own_sentences = before.own_sentences()
    text = editing.without_lines(text, name, "sentences", own_sentences)
    if changes.subject is not None:
        text = editing.with_setting(text, name, "name", slot_for(changes.subject) if changes.subject else "none")
        text = editing.with_setting(text, name, "pronoun", Drafter(survey_by(load(text, name)), text, name).pronoun())
    for header, type in changes.types.items():
        text = _without(text, name, "columns", [key_of(header)])
        text = editing.with_additions(text, name, "columns", [Addition(header, type)])
    for header, is_said in changes.said.items():
        text = _without(text, name, "skip", [key_of(header)])
        text = editing.with_additions(text, name, "skip", [Addition(None, header)] * (not is_said))
    rules = load(text, name)
    wanted = {key_of(header) for header, is_said in changes.said.items() if is_said}
    return Drafter(survey_by(rules), text, name).complete(not rules.sentences, wanted)


def _without(text: str, name: str, section: str, keys: Collection[str]) -> str:
    return editing.without_entries(text, name, section, lambda header: key_of(header) in keys)
