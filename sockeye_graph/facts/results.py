"""What the checks find, and a text with their verdict."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields
from statistics import fmean
from typing import Any, NamedTuple

from ..counting import plural
from ..search.hypothesis import Hypothesis

VALUES, MEANING = "values", "meaning"
OMITTED, WRONG, UNSUPPORTED, BROKEN = "omitted", "wrong", "unsupported", "broken"
RIGHT, UNSURE = "right", "unsure"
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
        value_span: That of its value alone. None if other words say it, as for a boolean. If the fact is wrong,
            that of the words in the value's place.
        source: Of its words: "model", or for a wording "shipped", "frame" or "file".
        finding: If it is doubtful, "omitted" or "wrong".
        is_sure: Whether values show that finding. Otherwise it is a suspicion.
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
    finding: str | None = None
    is_sure: bool = False

    @property
    def doubtful(self) -> bool:
        return self.reason is not None

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"doubtful": self.doubtful, "score": round(self.score, 4)}


class Finding(NamedTuple):
    kind: str  # "omitted", "wrong", "unsupported" or "broken"
    span: Span | None  # None for a fact of which the text has nothing
    message: str


@dataclass(frozen=True)
class Verdict:
    """One text, judged against its graph.

    Attributes:
        id: The graph's, if it has one.
        facts: One for each triple, in the graph's order.
        unsupported_spans: Of the numbers, units, names, negations and prose that the graph lacks.
        faults: "breaks off" and "loops", where it does.
        checks: "values", and "meaning" if that ran too.
        allows_omissions: Whether a text passes although it leaves some facts out.
        added_values: The spans of what is surely unsupported, such as a number.
    """

    id: str | None
    text: str
    facts: Sequence[Fact]
    unsupported_spans: Sequence[Span] = ()
    faults: Sequence[str] = ()
    checks: tuple[str, ...] = (VALUES,)
    allows_omissions: bool = False
    added_values: Sequence[Span] = ()

    @property
    def unsupported(self) -> list[str]:
        return list(dict.fromkeys(self.text[start:end] for start, end in self.unsupported_spans))

    @property
    def _counted(self) -> Sequence[Fact]:
        """A text that states no fact at all is no summary."""
        stated = [fact for fact in self.facts if fact.finding != OMITTED]
        hinted = [fact for fact in self.facts if fact.span]
        return (stated or hinted or self.facts) if self.allows_omissions else self.facts

    def _weighed(self) -> Iterator[tuple[Finding, bool]]:
        """Each finding, and whether it is sure."""
        for fact in self._counted:
            if fact.doubtful:
                message = f"{fact.subject} | {fact.predicate} | {fact.object}: {fact.reason}"
                yield Finding(fact.finding or WRONG, fact.value_span or fact.span, message), fact.is_sure
        for start, end in self.unsupported_spans:
            is_sure = any(start <= place < end for place, _ in self.added_values)
            yield Finding(UNSUPPORTED, (start, end), f"the graph lacks {self.text[start:end]!r}"), is_sure
        for fault in self.faults:
            yield Finding(BROKEN, None, f"the text {fault}"), False

    @property
    def findings(self) -> list[Finding]:
        """All that counts against the text."""
        return [finding for finding, _ in self._weighed()]

    @property
    def verdict(self) -> str:
        """It is "right" with no finding, "wrong" on the evidence of values, and "unsure" on suspicion alone."""
        sure = {is_sure for _, is_sure in self._weighed()}
        return WRONG if True in sure else UNSURE if sure else RIGHT

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def score(self) -> float:
        """From 0 to 1: the mean of the facts' scores, less a tenth for each unsupported item or fault."""
        stated = fmean([fact.score for fact in self._counted] or [1])
        return stated * (1 - _COST_OF_FAULT) ** (len(self.unsupported) + len(self.faults))

    def reasons(self) -> list[str]:
        lines = (f"{'' if is_sure else 'perhaps '}{kind}: {message}" for (kind, _, message), is_sure in self._weighed())
        return list(dict.fromkeys(lines))

    def to_json(self) -> dict[str, Any]:
        summary: dict[str, Any] = {"id": self.id, "text": self.text, "verdict": self.verdict, "ok": self.ok}
        summary["score"] = round(self.score, 4)
        lists = {name: getattr(self, name) for name in ("unsupported", "faults", "checks")}
        findings = [finding._asdict() | {"is_sure": is_sure} for finding, is_sure in self._weighed()]
        return summary | {"findings": findings, "facts": [fact.to_json() for fact in self.facts]} | lists


@dataclass(frozen=True)
class Translation(Hypothesis):
    """The text for one graph, with the fields of a `Hypothesis`.

    Attributes:
        verdict: For triples and AMR, what the checks found.
        is_own: Whether it is the model's own text, as `plan=False` gives it.
    """

    verdict: Verdict | None = field(default=None, repr=False, compare=False)
    is_own: bool = field(default=True, repr=False, compare=False)

    @classmethod
    def of(cls, hypothesis: Hypothesis, **changes: Any) -> "Translation":
        values = {field.name: getattr(hypothesis, field.name) for field in fields(hypothesis)}
        values["nbest"] = tuple(map(cls.of, hypothesis.nbest))
        return cls(**values | changes)

    @property
    def facts(self) -> Sequence[Fact]:
        """Each triple, with the span of `text` that states it, and whether it is literal or doubtful."""
        return self.verdict.facts if self.verdict else ()

    @property
    def checks(self) -> tuple[str, ...]:
        """The checks that ran: "values", and perhaps "meaning"."""
        return self.verdict.checks if self.verdict else ()

    def to_json(self) -> dict[str, Any]:
        """JSON has no infinity."""
        return {"translation": self.text, "score": self.score if math.isfinite(self.score) else None} | self.findings()

    def findings(self) -> dict[str, Any]:
        """The graph's id, its nodes and what the checks found, for JSON."""
        judged = self.verdict.to_json() if self.verdict else {}
        return {"id": self.id, "is_own": self.is_own, "nodes": self.nodes, "sources": self.sources} | {
            key: judged[key] for key in ("verdict", "facts", "findings", "unsupported", "faults", "checks") if judged
        }


class Tally:
    """Counts a run's verdicts, for the line with which it ends."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.checks: dict[str, None] = {}

    def add(self, verdict: Verdict) -> None:
        self.counts.update(texts=1, failing=int(not verdict.ok), facts=len(verdict.facts))
        self.counts[verdict.verdict] += 1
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
            f"by the check of {' and '.join(self.checks)}, texts: "
            f"{', '.join(f'{counts[verdict]} {verdict}' for verdict in (RIGHT, UNSURE, WRONG))}."
        )
