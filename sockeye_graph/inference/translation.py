"""What translating returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Translation:
    """What a model wrote for one graph.

    Attributes:
        text: The final sentence.
        score: Its negative log probability for each token, with any penalties of the search. Lower is better.
        nodes: The nodes that the encoder saw, after preprocessing.
        attention: One row for each word of `text.split()`, and one column for each of `nodes`.
        nbest: The `nbest_size` best translations, this one first. Their own `nbest` is empty.
        beam_histories: For --output-type beam_store.
    """

    text: str
    score: float
    nodes: Sequence[str] = field(repr=False)
    attention: np.ndarray = field(repr=False, compare=False)
    nbest: Sequence["Translation"] = field(default=(), repr=False)
    beam_histories: Any = field(default=None, repr=False, compare=False)
