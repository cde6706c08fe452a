"""What the checks find."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from ..counting import plural

VALUES, MEANING = "values", "meaning"
Span = tuple[int, int]

_COST_OF_FAULT = 0.1  # the share of the score that each unsupported item or fault takes


@dataclass(frozen=True)
class Fact:
    """One triple, and how a text states it.

    Attributes:
        span: Where, as `text[start:end]`. None if its value is not there.
        literal: Whether it is in a plain statement of ours, because the model could not say it.
        reason: Why it is doubtful, or None.
        score: From 0 to 1: how surely the text states it.
        checks: Those that could be applied to it. A name that a model translates cannot be looked for.
        value_span: That of its value alone. None if other words say it, as for a boolean.
        source: Of its words: "model", or for a wording "examples", "shipped", "frame" or "file".
    """

    subject: str
    predicate: str
    object: str
    span: Span | None = None
    literal: bool = False
    reason: str | None = None
    score: float = 1.0
    checks: tuple[str, ...] = (VALUES,)
    value_span: Span | None = None
    source: str | None = None

    @property
    def doubtful(self) -> bool:
        return self.reason is not None

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"doubtful": self.doubtful, "score": round(self.score, 4)}


@dataclass(frozen=True)
class Verdict:
    """One text, judged against its graph.

    Attributes:
        id: The graph's, if it has one.
        facts: One for each triple, in the graph's order.
        unsupported: The numbers, dates, units, names and negations of the text that the graph lacks.
        faults: "breaks off" and "loops", where it does.
        checks: "values", and "meaning" if that ran too.
    """

    id: str | None
    text: str
    facts: Sequence[Fact]
    unsupported: Sequence[str] = ()
    faults: Sequence[str] = ()
    checks: tuple[str, ...] = (VALUES,)

    @property
    def ok(self) -> bool:
        return not (self.unsupported or self.faults or any(fact.doubtful for fact in self.facts))

    @property
    def score(self) -> float:
        """From 0 to 1: the mean of the facts' scores, less a tenth for each unsupported item or fault."""
        stated = fmean([fact.score for fact in self.facts] or [1])
        return stated * (1 - _COST_OF_FAULT) ** (len(self.unsupported) + len(self.faults))

    def reasons(self) -> list[str]:
        doubtful = [f"{f.subject} | {f.predicate} | {f.object}: {f.reason}" for f in self.facts if f.doubtful]
        unsupported = [f"the graph lacks {item!r}" for item in self.unsupported]
        return [*doubtful, *unsupported, *(f"the text {fault}" for fault in self.faults)]

    def to_json(self) -> dict[str, Any]:
        summary = {"id": self.id, "text": self.text, "ok": self.ok, "score": round(self.score, 4)}
        lists = {name: getattr(self, name) for name in ("unsupported", "faults", "checks")}
        return summary | {"facts": [fact.to_json() for fact in self.facts]} | lists


class Tally:
    """Counts a run's verdicts, for the line with which it ends."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.checks: dict[str, None] = {}

    def add(self, verdict: Verdict) -> None:
        self.counts.update(texts=1, failing=int(not verdict.ok), facts=len(verdict.facts))
        for fact in verdict.facts:
            self.counts.update(literal=fact.literal, doubtful=fact.doubtful, unchecked=not fact.checks)
        self.checks |= dict.fromkeys(verdict.checks)

    def merge(self, counts: Counter[str], checks: Sequence[str]) -> None:
        self.counts.update(counts)
        self.checks |= dict.fromkeys(checks)

    def line(self, with_literal: bool) -> str:
        counts = self.counts
        kinds = [*(["literal"] if with_literal else []), "doubtful", *(["unchecked"] if counts["unchecked"] else [])]
        return (
            f"{plural(counts['facts'], 'fact')} in {plural(counts['texts'], 'text')}: "
            f"{', '.join(f'{counts[kind]} {kind}' for kind in kinds)}; "
            f"{plural(counts['failing'], 'text')} failed the check of {' and '.join(self.checks)}."
        )
