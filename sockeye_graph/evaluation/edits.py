"""sacrebleu's TER, with RapidFuzz for the edit distances that take nearly all of its time.

sacrebleu looks for edits only near the diagonal. Where the best ones may lie further out, its own search is used.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rapidfuzz.distance.Levenshtein import distance
from sacrebleu.metrics import TER, lib_ter


class QuickTer(TER):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[float]:
        words, references = hypothesis.split(), ref_kwargs["ref_words"]
        best = len(words) + max(map(len, references))
        for least, reference in sorted((_least_edits(words, each), each) for each in references):
            best = min(best, _edits(words, reference)) if least < best else best
        return [best, sum(map(len, references)) / len(references)]


def _least_edits(words: Sequence[str], reference: Sequence[str]) -> int:
    """No shift supplies a word or removes one."""
    return max(len(words), len(reference)) - (Counter(words) & Counter(reference)).total()


def _edits(words: Sequence[str], reference_words: Sequence[str]) -> int:
    letters = {word: chr(number) for number, word in enumerate({*words, *reference_words})}
    text, reference = ("".join(map(letters.__getitem__, each)) for each in (words, reference_words))
    stray = (distance(text, reference) + abs(len(text) - len(reference))) / 2  # no best path gets further out
    if min(stray + 3, len(reference) + 1) > lib_ter._BEAM_WIDTH:
        return lib_ter.translation_edit_rate(list(words), list(reference_words))[0]

    def edit_distance(shifted: str) -> tuple[int, str]:
        return distance(shifted, reference), _trace(text, reference) if shifted is text else ""

    shift: Any = lib_ter._shift  # it works on strings as on lists of words
    shifts = tried = 0
    while True:
        gain, shifted, tried = shift(text, reference, edit_distance, tried)
        if gain <= 0 or tried >= lib_ter._MAX_SHIFT_CANDIDATES:
            return shifts + distance(text, reference)
        text, shifts = shifted, shifts + 1


def _trace(text: str, reference: str) -> str:
    """The edits in sacrebleu's letters, with ties broken as it breaks them."""
    steps, left = [], distance(text, reference)
    while text and reference:
        differs = text[-1] != reference[-1]
        if distance(text[:-1], reference[:-1]) + differs == left:
            step, text, reference = "s" if differs else " ", text[:-1], reference[:-1]
        elif distance(text[:-1], reference) + 1 == left:
            step, text = "d", text[:-1]
        else:
            step, reference = "i", reference[:-1]
        left -= step != " "
        steps.append(step)
    return "d" * len(text) + "i" * len(reference) + "".join(reversed(steps))
