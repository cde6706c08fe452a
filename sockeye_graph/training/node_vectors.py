"""Starts the nodes' embeddings from a file of word vectors, in GloVe's or fastText's text format."""

import logging
import math
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..codec.tokenizers import WORD_START
from ..errors import InputError, OptionError, Origin
from ..formats.lines import Lines
from ..graphs.limits import Limits

logger = logging.getLogger(__name__)


def _entries(path: str) -> Iterator[tuple[Origin, str]]:
    """Skips blank lines, and the counts with which fastText's files start."""
    for number, line in Lines(path, Limits()):
        is_header = number == 1 and len(line.split()) == 2 and line.replace(" ", "").isdecimal()
        if line.strip() and not is_header:
            yield Origin(path, number), line.rstrip().replace("\t", " ")


def require_width(path: str, width: int) -> None:
    for _, line in _entries(path):
        if (size := len(line.split(" ")) - 1) != width:
            raise OptionError(f"--node-vectors: those of {path} have {size} numbers, so add --num-embed {size}")
        return
    raise InputError("holds no vectors", Origin(path))


def with_vectors(path: str, labels: Sequence[str], table: np.ndarray) -> np.ndarray:
    """Fills the row of each label that the file has, as it is or else in lower case. Other rows stay as they are."""
    from gluonnlp.embedding import TokenEmbedding

    words = [label.removeprefix(WORD_START) for label in labels]
    wanted, lines = {*words, *map(str.lower, words)}, {}
    for origin, line in _entries(path):  # gluonnlp would hold the whole file, of millions of words, as Python floats
        word = line.partition(" ")[0]
        if word in wanted and word not in lines and _is_its_vector(line, table.shape[1], origin):
            lines[word] = line
    rows = {
        row: word if word in lines else word.lower()
        for row, word in enumerate(words)
        if {word, word.lower()} & lines.keys()
    }
    if not rows:
        raise InputError("has a vector for none of the nodes' labels", Origin(path))
    with tempfile.TemporaryDirectory() as folder:
        (short := Path(folder, "vectors.txt")).write_text("".join(f"{line}\n" for line in lines.values()), "utf-8")
        table[list(rows)] = TokenEmbedding.from_file(str(short))[list(rows.values())].asnumpy()
    logger.info("%s has vectors for %d of the %d node labels.", path, len(rows), sum(map(bool, labels)))
    return table


def _is_its_vector(line: str, width: int, origin: Origin) -> bool:
    """False for a phrase that starts with the word, as some of GloVe's entries have spaces."""
    phrase, *numbers = line.rsplit(" ", width)
    try:
        is_sound = len(numbers) == width and all(map(math.isfinite, map(float, numbers)))
    except ValueError:
        is_sound = False
    if not is_sound:
        raise InputError(f"expected a word and {width} numbers", origin)
    return " " not in phrase
