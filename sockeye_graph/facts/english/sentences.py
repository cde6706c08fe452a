"""Where a text's sentences begin and end."""

import re
from bisect import bisect
from collections.abc import Sequence

Span = tuple[int, int]

_END = re.compile(r"[.!?]+[\"”')]*\s+|[。！？।]\s*")
ABBREVIATION = re.compile(r"(?:\b[^\W\d_]|\b(?:Mr|Mrs|Ms|Dr|St|No|Jr|Sr|Inc|Ltd|Co|vs|approx))\.\s*$")


def split_sentences(text: str, names: Sequence[Span] = ()) -> list[Span]:
    """The sentences' spans, without the space between them. `names` are in order, and may hold stops of their own.

    >>> split_sentences("Mrs. Lee left. She rang Yahoo! twice.", [(24, 30)])
    [(0, 14), (15, 37)]
    """
    starts = [start for start, _ in names]

    def end_of_name(place: int) -> int:
        index = bisect(starts, place) - 1
        return names[index][1] if index >= 0 and place < names[index][1] else 0

    spans, start, is_cased = [], 0, text != text.lower()
    for stop in _END.finditer(text):
        name_end, following = end_of_name(stop.start()), text[stop.end() : stop.end() + 1]
        if name_end and (name_end > stop.end() or not following.isupper()):
            continue
        is_short = not name_end and ABBREVIATION.search(text, max(0, stop.start() - 7), stop.end())
        if is_short and not end_of_name(stop.start() - 1):
            continue
        if following and not (is_cased and following.islower() and not end_of_name(stop.end())):
            spans.append((start, stop.start() + len(stop[0].rstrip())))
            start = stop.end()
    return [*spans, (start, len(text))]
