"""What translating returns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..checks.verdicts import Fact, Verdict


@dataclass(frozen=True)
class Translation:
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
        verdict: For triples and AMR, what the checks found.
        is_own: Whether it is the model's own text, as `plan=False` gives it.
        beam_histories: For --output-type beam_store.
    """

    text: str
    score: float
    nodes: Sequence[str] = field(repr=False)
    _attention: Callable[[], np.ndarray] = field(repr=False, compare=False)  # a long text's is large, and seldom needed
    nbest: Sequence["Translation"] = field(default=(), repr=False)
    id: str | None = field(default=None, repr=False, compare=False)
    verdict: Verdict | None = field(default=None, repr=False, compare=False)
    is_own: bool = field(default=True, repr=False, compare=False)
    beam_histories: Any = field(default=None, repr=False, compare=False)

    @cached_property
    def attention(self) -> np.ndarray:
        return self._attention()

    @property
    def facts(self) -> Sequence[Fact]:
        """Each triple, with the span of `text` that states it, and whether it is literal or doubtful."""
        return self.verdict.facts if self.verdict else ()

    @property
    def checks(self) -> tuple[str, ...]:
        """Those that ran: "values", and perhaps "meaning"."""
        return self.verdict.checks if self.verdict else ()

    def to_json(self) -> dict[str, Any]:
        """JSON has no infinity."""
        return {"translation": self.text, "score": self.score if math.isfinite(self.score) else None} | self.findings()

    def findings(self) -> dict[str, Any]:
        """The graph's id and what the checks found, for JSON."""
        found = self.verdict.to_json() if self.verdict else {}
        return {"id": self.id, "is_own": self.is_own} | {
            key: found[key] for key in ("verdict", "facts", "findings", "unsupported", "faults", "checks") if found
        }
