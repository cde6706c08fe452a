"""--detokenize: ordinary punctuation, for a model that was trained on tokenised text."""

import html
import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np

_JOINER = re.compile(r"@([-/:,.])@")
_ESCAPE = re.compile(r"&#?\w+;")
_QUOTES = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-lrb-": "(", "-rrb-": ")"}
_ENGLISH_CLITIC = re.compile(r" (n['’]t\b)", re.IGNORECASE)  # which Moses leaves apart


@cache
def _moses(language: str) -> Any:
    from sacremoses import MosesDetokenizer

    return MosesDetokenizer(language)


def _unescaped(escape: re.Match[str]) -> str:
    return "".join(html.unescape(escape[0]).split())


def detokenize(words: Sequence[str], attention: np.ndarray, language: str) -> tuple[list[str], np.ndarray]:
    """Returns the new words, each with the mean attention of those that it was made from.

    >>> " ".join(detokenize("he did n't see B @-@ Raf , did he ?".split(), np.ones((10, 1)), "en")[0])
    "he didn't see B-Raf, did he?"
    """
    words = [_QUOTES.get(word) or _ESCAPE.sub(_unescaped, word) for word in words]
    text = _moses(language).detokenize([word.replace("@-@", "@‐@") for word in words], unescape=False)
    text = re.sub(rf" ?{_JOINER.pattern} ?", r"\1", text.replace("@‐@", "@-@"))
    joined = (_ENGLISH_CLITIC.sub(r"\1", text) if language == "en" else text).split()
    # Only spaces have gone, so a word's place can be told by counting the other characters.
    old_ends = list(accumulate(len(_JOINER.sub(r"\1", word)) for word in words))
    rows, start = [], 0
    for word in joined:
        first, last = np.searchsorted(old_ends, [start + 1, start + len(word)]).clip(max=len(words) - 1)
        rows.append(attention[first : last + 1].mean(axis=0))
        start += len(word)
    return joined, np.array(rows, np.float32).reshape(len(joined), attention.shape[1])
