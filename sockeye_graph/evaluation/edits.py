"""sacrebleu's TER, with RapidFuzz for the edit distances that take nearly all of its time.

sacrebleu looks for edits only in a band along the diagonal. Where the best ones may lie outside it, as for a text that
loops, NumPy fills that band for all candidate shifts at once. The result is always sacrebleu's.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance.Levenshtein import distance
from sacrebleu.metrics import TER, lib_ter

_OUTSIDE = 10**9  # the cost of a place outside the band
_shift: Callable[..., tuple[int, Any, int]] = lib_ter._shift  # it works on strings as on lists of words

# A text's edits, what the best shift saves, the shifted text, and how many shifts have been tried in all.
Shift = tuple[int, int, str, int]


class QuickTer(TER):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[float]:
        words, references = hypothesis.split(), ref_kwargs["ref_words"]
        best = len(words) + max(map(len, references))
        for least, reference in sorted((_least_edits(words, reference), reference) for reference in references):
            best = min(best, _edits(words, reference)) if least < best else best
        return [best, sum(map(len, references)) / len(references)]


def _least_edits(words: Sequence[str], reference: Sequence[str]) -> int:
    """No shift supplies a word or removes one."""
    return max(len(words), len(reference)) - (Counter(words) & Counter(reference)).total()


def _edits(words: Sequence[str], reference_words: Sequence[str]) -> int:
    """Shifts phrases for as long as that saves edits. Each word is one character here."""
    letters = {word: chr(number + 1) for number, word in enumerate({*words, *reference_words})}
    text, reference = ("".join(map(letters.__getitem__, side)) for side in (words, reference_words))
    stray = (distance(text, reference) + abs(len(text) - len(reference))) / 2  # no best path gets further out
    is_banded = bool(text and reference) and min(stray + 3, len(reference) + 1) > lib_ter._BEAM_WIDTH
    best_shift = _best_shift_in_band if is_banded else _best_shift
    shifts = tried = 0
    while True:
        edits, gain, shifted, tried = best_shift(text, reference, tried)
        if gain <= 0 or tried >= lib_ter._MAX_SHIFT_CANDIDATES:
            return shifts + edits
        text, shifts = shifted, shifts + 1


def _best_shift(text: str, reference: str, tried: int) -> Shift:
    trace = _trace(text, reference, lambda i, j: distance(text[:i], reference[:j]))
    best_shift = _shift(text, reference, lambda shifted: (distance(shifted, reference), trace), tried)
    return distance(text, reference), *best_shift


def _best_shift_in_band(text: str, reference: str, tried: int) -> Shift:
    """Lets sacrebleu list its candidates, measures all at once, and then lets it choose."""
    matrix = np.concatenate(list(_banded_rows([text], reference)))
    trace, edits = _trace(text, reference, matrix.item), {text: int(matrix[-1, -1])}
    _, _, total = _shift(text, reference, lambda shifted: (edits.setdefault(shifted, 0), trace), tried)
    if total >= lib_ter._MAX_SHIFT_CANDIDATES:  # where it gives up
        return edits[text], 0, text, total
    [last_row] = deque(_banded_rows(list(edits), reference), maxlen=1)
    edits = dict(zip(edits, last_row[:, -1].tolist(), strict=True))
    return edits[text], *_shift(text, reference, lambda shifted: (edits[shifted], trace), tried)


def _banded_rows(texts: Sequence[str], reference: str) -> Iterator[np.ndarray]:
    """Yields the rows of sacrebleu's matrix of edit distances, each (texts, reference + 1), for texts of one length."""
    words, wanted = np.array([list(map(ord, text)) for text in texts]), np.array([0, *map(ord, reference)])
    ratio, places = len(reference) / words.shape[1], np.arange(len(wanted))
    width = math.ceil(ratio / 2 + lib_ter._BEAM_WIDTH) if ratio / 2 > lib_ter._BEAM_WIDTH else lib_ter._BEAM_WIDTH
    row = np.tile(places, (len(texts), 1))
    yield row
    for number, column in enumerate(words.T, 1):
        diagonal = math.floor(number * ratio)
        band = slice(max(0, diagonal - width), None if number == words.shape[1] else diagonal + width)
        substituted = row[:, places[band] - 1] + (column[:, None] != wanted[band])
        costs = np.where(places[band] > 0, np.minimum(row[:, band] + 1, substituted), row[:, band] + 1)
        row = np.full_like(row, _OUTSIDE)
        row[:, band] = np.minimum.accumulate(costs - places[band], axis=1) + places[band]  # with insertions
        yield row


def _trace(text: str, reference: str, edits: Callable[[int, int], int]) -> str:
    """The edits in sacrebleu's letters, with ties broken as it breaks them. `edits` measures two prefixes."""
    steps, i, j = [], len(text), len(reference)
    left = edits(i, j)
    while i and j:
        differs = text[i - 1] != reference[j - 1]
        if edits(i - 1, j - 1) + differs == left:
            step, i, j = "s" if differs else " ", i - 1, j - 1
        elif edits(i - 1, j) + 1 == left:
            step, i = "d", i - 1
        else:
            step, j = "i", j - 1
        left -= step != " "
        steps.append(step)
    return "d" * i + "i" * j + "".join(reversed(steps))
