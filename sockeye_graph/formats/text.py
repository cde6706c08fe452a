"""Plain text, one sentence a line."""

from ..errors import Origin
from ..graph import Graph
from .base import SENTENCES, Format, one_per_line
from .limits import Limits


class Sentence(Graph):
    """Words in order, not parsed."""


def _parse(line: str, origin: Origin, limits: Limits) -> Sentence:
    words = line.split()
    limits.check(origin, len(words))
    return Sentence(words, origin=origin)


FORMAT = Format(
    "text",
    Sentence,
    one_per_line(_parse),
    flags=("parser",),
    family=SENTENCES,
    has_edges=False,
    has_word_order=True,
    is_sentence=True,
)
