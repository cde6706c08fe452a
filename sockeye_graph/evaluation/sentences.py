"""Reads system outputs and references, and lines them up."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import InputError, Origin
from ..formats.limits import Limits
from ..formats.lines import Lines
from ..formats.paths import list_files
from ..formats.row import ReadSettings
from ..formats.table import detect
from ..system.files import PathLike


class Reference(NamedTuple):
    """What one file has for one entry."""

    texts: Sequence[str]
    category: str | None = None

    def __bool__(self) -> bool:
        return bool(self.texts or self.category)


def read_sentences(path: PathLike) -> list[str]:
    return [line.strip() for file in list_files(path) for _, line in Lines(file, Limits())]


def read_references(path: PathLike, settings: ReadSettings) -> list[Reference]:
    """Reads plain text, or each graph's own sentences: those that training would take as its targets."""
    references = []
    for file in list_files(path):
        lines = Lines(file, settings.limits)
        row = detect(lines, expect_text=True)
        if not row.has_edges:
            references += [Reference([line.strip()] if line.strip() else []) for _, line in lines]
            continue
        for record in row.read(lines, replace(settings, needs_texts=True)):
            if isinstance(record, InputError):
                raise record
            if record and not row.has_facts:  # WebNLG has entries that nobody described
                record.require_text(" to serve as a reference")
            texts = [text for text in record.references if text.strip()] if record else []
            references.append(Reference(texts, record.category if record else None))
    return references


def common_length(files: Sequence[tuple[str, Sequence[Any]]]) -> int:
    """The number of entries. Blank ones at the end of a file count only as far as another file needs them."""
    lengths = [max((number for number, item in enumerate(items, 1) if item), default=0) for _, items in files]
    if not any(lengths[:1]) and not files[0][1]:
        raise InputError("is empty", Origin(files[0][0]))
    longest = max(lengths)
    for name, items in files:
        if len(items) < longest:
            raise InputError(
                f"has {len(items)} entries, but {files[lengths.index(longest)][0]} has {longest}", Origin(name)
            )
    return longest
