"""Text that is written without spaces, in which BLEU and TER would take a whole clause for one word."""

from collections.abc import Sequence

import regex

from ..values.finder import UNSPACED

_LETTER = rf"[[{UNSPACED}]&&\p{{L}}]\p{{M}}*"
_UNSPACED_LETTER = regex.compile(f"(?V1){_LETTER}")
_SPACE_BETWEEN = regex.compile(f"(?V1){_LETTER} (?={_LETTER})")
_OTHER_WORD = regex.compile(rf"(?V1)[\p{{L}}--[{UNSPACED}]]+")
_HAN = regex.compile(r"\p{Han}")
_MOST_SPACES = 0.15  # for each letter. A segmenter leaves twice as many or more, and Thai's phrases a third as many.


def tokenizer_for(references: Sequence[Sequence[str]]) -> str:
    """Chooses among sacrebleu's tokenisers. Those for Japanese need dictionaries, so that goes by characters.

    >>> [tokenizer_for([[text]]) for text in ("渔民修补渔网。", "漁師が網を直す。", "渔民 修补 渔网 。", "Nets.")]
    ['zh', 'char', '13a', '13a']
    """
    text = "\n".join(texts[0] for texts in references)
    letters = 0 if text.isascii() else len(_UNSPACED_LETTER.findall(text))
    if not letters or letters <= len(_OTHER_WORD.findall(text)):
        return "13a"
    if len(_SPACE_BETWEEN.findall(text)) > _MOST_SPACES * letters:
        return "13a"
    return "zh" if len(_HAN.findall(text)) > 0.9 * letters else "char"


def spaced(text: str) -> str:
    """Sets each letter of such a script apart."""
    return " ".join(_UNSPACED_LETTER.sub(r" \g<0> ", text).split())
