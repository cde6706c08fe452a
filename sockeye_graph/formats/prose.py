"""Files with a text on each line: targets, references and the outputs of systems."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..counting import plural
from ..errors import InputError, Origin

logger = logging.getLogger(__name__)

_TEXT_KEYS = ("translation", "text")
_NBEST = re.compile(r"\s*[0-9]+ \|\|\| ")
_JOINT, _WORD_START = "@@", "▁"
_BPE_MARK = re.compile(rf"[^\s@]{_JOINT} \S")


def prose_lines(lines: Iterable[tuple[int, str]], name: str, takes_json: bool = True) -> Iterator[tuple[int, str]]:
    """Yields each numbered line's text, which for a line of JSON output is that under its key.

    An n-best list is refused. So is any other JSON, unless `takes_json`: a model may be meant to write it.
    """
    for number, line in lines:
        value = _json(line)
        if _NBEST.match(line):
            cause = "the line is of an n-best list, with fields between |||; give each entry's best text alone"
            raise InputError(cause, Origin(name, number))
        if isinstance(value, dict) and (texts := [value[key] for key in _TEXT_KEYS if isinstance(value.get(key), str)]):
            line = " ".join(texts[0].split())
        elif value is not None and not takes_json:
            cause = 'the line is JSON with no "translation" or "text"; give one text on each line'
            raise InputError(cause, Origin(name, number))
        yield number, line


def _json(line: str) -> Any:
    """The object or the list of texts that the line holds or opens, or None. "[1]" may well be a text."""
    line = line.strip()
    if line in ("[", "{"):
        return line
    if line.startswith(('{"', '{ "', '["', '[ "', "[{")):
        with suppress(ValueError, RecursionError):
            return json.loads(line)
    return None


def as_words(texts: Sequence[str], name: str | None = None) -> list[str]:
    """Joins subwords, if the texts have the marks of BPE or of sentencepiece. With a `name`, a warning says so.

    >>> as_words(["a light@@ house", "no marks"]), as_words(["▁a ▁light house"])
    (['a lighthouse', 'no marks'], ['a lighthouse'])
    """
    if any(map(_BPE_MARK.search, texts)):
        texts = [re.sub(f"{_JOINT}(?: |$)", "", text) for text in texts]
        mark = _JOINT
    elif 2 * sum(text.startswith(_WORD_START) for text in texts) > sum(map(bool, texts)):
        texts = [text.replace(" ", "").replace(_WORD_START, " ").strip() for text in texts]
        mark = _WORD_START
    else:
        return list(texts)
    if name:
        logger.warning("%s: joined the subwords (%s) of %s before scoring", name, mark, plural(len(texts), "text"))
    return texts
