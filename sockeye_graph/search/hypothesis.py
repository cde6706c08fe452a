"""What the search returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..graphs.graph import Source


@dataclass(frozen=True)
class Hypothesis:
    """The text for one graph.

    Attributes:
        text: The final sentence, or paragraph.
        score: Its negative log probability for each token, with any penalties of the search. Lower is better.
            For a planned text, the mean over the passages that the model wrote.
        nodes: The nodes that the encoder saw, after preprocessing. For a planned text, the graph's entities and
            predicates.
        attention: One row for each word of `text.split()`, and one column for each of `nodes`.
        nbest: Up to `nbest_size` translations, this one first. Their own `nbest` is empty.
        id: The graph's, if it has one.
        sources: For each of `nodes`, its AMR variable, word index or entity; None for a role or a bracket.
        beam_histories: For --output-type beam_store.
    """

    text: str
    score: float
    nodes: Sequence[str] = field(repr=False)
    _attention: Callable[[], np.ndarray] = field(repr=False, compare=False)  # a long text's is large, and seldom needed
    nbest: Sequence["Hypothesis"] = field(default=(), repr=False)
    id: str | None = field(default=None, repr=False, compare=False)
    sources: Sequence[Source] = field(default=(), repr=False, compare=False)
    beam_histories: Any = field(default=None, repr=False, compare=False)

    @cached_property
    def attention(self) -> np.ndarray:
        return self._attention()


@dataclass(frozen=True)
class Encoding:
    """What the encoder makes of one graph.

    Attributes:
        nodes, sources: As in a translation.
        states: (nodes, width). A label that is read in pieces has the mean of their states.
    """

    nodes: Sequence[str]
    states: np.ndarray = field(repr=False, compare=False)
    sources: Sequence[Source]
