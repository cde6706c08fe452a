"""Plain text, one sentence a line."""

from collections.abc import Iterator

from ..errors import Origin
from ..graph import Sentence
from .limits import Limits
from .lines import Lines
from .records import Record, one_per_line


def read(lines: Lines) -> Iterator[Record]:
    return one_per_line(lines, _parse)


def _parse(line: str, origin: Origin, limits: Limits) -> Sentence:
    words = line.split()
    limits.check(origin, len(words))
    return Sentence(words, origin=origin)
