"""Reads system outputs and references, and lines them up."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from ..errors import InputError, Origin
from ..formats.base import ReadSettings
from ..formats.lines import Lines
from ..formats.paths import list_files
from ..formats.prose import as_words, prose_lines
from ..formats.registry import FORMATS, detect
from ..graphs.graph import Graph
from ..graphs.limits import Limits
from ..system.files import PathLike

_NUMBERED_SET = re.compile(r"ref(?:erences?)?[-_.]?[0-9]+(?:\.\w+)*", re.IGNORECASE)


class Reference(NamedTuple):
    """What one file has for one entry."""

    texts: Sequence[str]
    graph: Graph | None = None

    def __bool__(self) -> bool:
        return bool(self.texts or self.graph)


def read_sentences(path: PathLike) -> list[str]:
    return [text for file in list_files(path) for text in _plain(Lines(file, Limits()), "the text alone")]


def _plain(lines: Lines, remedy: str) -> list[str]:
    """A stray TAB is part of its sentence. On most lines, it parts columns."""
    texts = [line.strip() for _, line in prose_lines(lines, lines.name, takes_json=False)]
    tabbed = [number for number, text in enumerate(texts, 1) if "\t" in text]
    if 2 * len(tabbed) > sum(map(bool, texts)):
        raise InputError(f"the lines have columns between TABs; give {remedy}", Origin(lines.name, tabbed[0]))
    return as_words(texts, lines.name)


def reference_sets(paths: Sequence[str]) -> list[str]:
    """A folder is one set, unless it holds reference0, reference1 and so on."""
    sets = []
    for path in paths:
        files = list_files(path)
        sets += files if all(_NUMBERED_SET.fullmatch(os.path.basename(file)) for file in files) else [path]
    return sets


def _from_text(lines: Lines, expected: int | None) -> Iterator[Reference]:
    texts = _plain(lines, "each set of references in a file of its own")
    groups = [list(group) for is_text, group in groupby(texts, bool) if is_text]
    is_grouped = len(groups) == expected and any(len(group) > 1 for group in groups) and len(groups) > 1
    return map(Reference, groups if is_grouped else [[text] if text else [] for text in texts])


def read_references(path: PathLike, settings: ReadSettings, expected: int | None = None) -> list[Reference]:
    """Reads plain text, or each graph's own sentences: those that training would take as its targets.

    Text with more than the `expected` lines may have that many groups between blank lines, as E2E's references do.
    """
    references: list[Reference] = []
    for file in list_files(path):
        lines = Lines(file, settings.limits)
        row = (
            FORMATS["table"]
            if settings.text_column
            else detect(lines, replace(settings, expect_text=True, source_format=None))
        )
        if not row.kind.has_edges:
            references += _from_text(lines, expected)
            continue
        for record in row.records(lines, replace(settings, needs_texts=True)):
            if isinstance(record, InputError):
                raise record
            if record and not row.kind.has_facts:  # WebNLG has entries that nobody described
                record.require_text(" to serve as a reference")
            references.append(Reference([text for text in record.references if text.strip()] if record else [], record))
    if references and (first := references[0].graph) and not any(reference.texts for reference in references):
        first.require_text(" to serve as a reference")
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
