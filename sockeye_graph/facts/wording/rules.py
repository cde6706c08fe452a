"""What a wording file says, once it is read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from .templates import Condition, Template, slots_of

T = TypeVar("T")

VERSION = 2
# Where a phrase came from.
SHIPPED, MODEL, FRAME, FILE = "shipped", "model", "frame", "file"
NOBODY: Template = ()  # the name of rows that have none
AUTO = "auto"


class Style(NamedTuple):
    """How a column is read and written. A cell stays as it stands, but for what is set here."""

    type: str = ""
    unit: str | None = None
    written: str = ""
    keep: Sequence[str] = ()
    missing: Sequence[str] = ()
    format: str = ""
    case: str = ""
    codes: Mapping[str, str] = {}


class Line(NamedTuple):
    """A sentence or a phrase."""

    template: Template
    source: str = FILE
    look: str = ""  # why a person should read it
    when: Sequence[Condition] = ()
    number: int = 0
    heeds_skip: bool = False  # a sentence that a draft of version 1 wrote is not the user's own


class PronounColumn(NamedTuple):
    column: str
    pronouns: Mapping[str, str]  # by its value, in lower case


class ColumnUse(NamedTuple):
    """A place where the file names a column."""

    names: Sequence[str]  # any of which will do
    number: int
    is_needed: bool  # a phrase for a column that is absent does no harm
    is_style: bool = False


@dataclass
class Rules:
    """Columns go by their `key_of`. A phrase has one line under "", or one for each value, in lower case."""

    version: int = VERSION
    language: str = "en"
    name: Template | None = None  # None leaves it to the reader
    pronoun: str | PronounColumn = AUTO
    skip: set[str] = field(default_factory=set)
    styles: dict[str, Style] = field(default_factory=dict)
    sentences: list[Line] = field(default_factory=list)
    phrases: dict[str, dict[str, Line]] = field(default_factory=dict)
    mentions: list[ColumnUse] = field(default_factory=list)

    @cached_property
    def is_english(self) -> bool:
        return self.language.lower().replace("-", "_").partition("_")[0] == "en"

    @cached_property
    def ranks(self) -> dict[str, int]:
        """The order of the phrases, from 1."""
        return {key: rank for rank, key in enumerate(self.phrases, 1)}

    def slot_names(self) -> Iterator[str]:
        """All that the name, the sentences and their conditions may mean a column by."""
        for template in (self.name or (), *(line.template for line in self.sentences)):
            yield from (name for slot in slots_of(template) for name in (slot.written, slot.column))
        yield from (
            name for line in self.sentences for condition in line.when for name in (condition.left, condition.right)
        )


def first_of(keys: Iterable[str], entries: Mapping[str, T]) -> T | None:
    """A column has several keys: its header, its words, and those without its unit."""
    return next((entries[key] for key in keys if key in entries), None)
