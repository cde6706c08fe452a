"""Plain text, one sentence a line."""

from ..errors import Origin
from ..graphs.graph import Sentence
from ..graphs.limits import Limits
from .base import Format, one_per_line


def _parse(line: str, origin: Origin, limits: Limits) -> Sentence:
    words = line.split()
    limits.check(origin, len(words))
    return Sentence(words, origin=origin)


FORMAT = Format("text", Sentence, one_per_line(_parse), flags=("parser",))
