"""Changes which column names the rows, a column's type, or what is skipped, and drafts again what depends on that."""

from collections.abc import Callable, Mapping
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
    """A phrase is drafted again only if it is still as a draft has it."""

    def drafter(text: str) -> Drafter:
        return Drafter(survey_by(load(text, name)), text, name)

    before, changed = drafter(text), set(map(key_of, changes.types))
    stale = [one for one in before.survey.profiles.values() if changes.subject is not None or one.key in changed]
    drafted = {key for one in filter(before.has_own_phrase, stale) for key in keys_of(one.words, one.header)}
    text = editing.without_entries(text, name, "phrases", drafted)
    if changes.subject is not None:
        text = editing.with_setting(text, name, "name", slot_for(changes.subject) if changes.subject else "none")
        text = editing.with_setting(text, name, "pronoun", drafter(text).pronoun())
    for header, type in changes.types.items():
        text = editing.with_style(text, name, header, [key_of(header)], {"type": type})
    text = editing.without_entries(text, name, "skip", set(map(key_of, changes.said)))
    unsaid = [Addition(None, header) for header, is_said in changes.said.items() if not is_said]
    text = editing.with_additions(text, name, "skip", unsaid)
    return drafter(text).complete(is_new=False, wanted=set(map(key_of, changes.said)))
