"""Reads system outputs and references."""

from collections.abc import Sequence

from .. import formats
from ..errors import InputError, Origin
from ..files import PathLike
from ..formats.limits import Limits
from ..formats.lines import Lines


def read_sentences(path: PathLike) -> list[str]:
    return [line.strip() for _, line in Lines(path, Limits())]


def read_references(path: PathLike, limits: Limits) -> list[str]:
    """Reads plain text, or each graph's own sentence: the one that training would take as its target."""
    lines = Lines(path, limits)
    source_format = formats.detect(lines, expect_text=True)
    if source_format == "text":
        return [line.strip() for _, line in lines]
    sentences = []
    for record in formats.READERS[source_format](lines):
        if isinstance(record, InputError):
            raise record
        if record and record.text is None:
            raise InputError("the graph has no ::tok, ::snt or text to serve as a reference", record.origin)
        sentences.append(record and record.text or "")
    return sentences


def require_equal_lengths(files: Sequence[tuple[str, Sequence[object]]]) -> None:
    (first, expected), *others = files
    if not expected:
        raise InputError("is empty", Origin(first))
    for name, items in others:
        if len(items) != len(expected):
            raise InputError(f"has {len(items)} entries, but {first} has {len(expected)}", Origin(name))
