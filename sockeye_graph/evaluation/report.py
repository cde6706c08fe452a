"""All scores of several systems."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

import numpy as np

from ..graphs.graph import Graph
from ..values.finder import loops
from .breakdown import Groups, group
from .faults import Cover, Coverage
from .metrics import METRICS, Metrics, Sentences
from .scripts import spaced
from .significance import bootstrap_p, interval, wilcoxon_p


@dataclass(frozen=True)
class Part:
    """One system on some of the graphs. The last three are percentages, of entities, facts and texts."""

    range: str
    graphs: int
    scores: dict[str, float]  # by the names of METRICS
    entities_mentioned: float | None
    facts_stated: float | None
    looping: float

    def to_json(self) -> dict[str, Any]:
        values = asdict(self)
        return {name: values.pop(name) for name in ("range", "graphs")} | values.pop("scores") | values


@dataclass(frozen=True)
class SystemScores:
    name: str
    whole: Part
    intervals: dict[str, tuple[float, float]]
    by_sentence: dict[str, list[float]]
    bleu_p: float | None
    chrf_p: float | None
    splits: dict[str, Part]  # a protocol's, such as seen and unseen
    breakdowns: dict[str, list[Part]]

    @property
    def chrf_sentence_mean(self) -> float:
        return fmean(self.by_sentence["chrf"])

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **{name: value for name, value in self.whole.to_json().items() if name not in ("range", "graphs")},
            "chrf_sentence_mean": self.chrf_sentence_mean,
            "intervals": self.intervals,
            "bleu_p": self.bleu_p,
            "chrf_p": self.chrf_p,
            **{name.replace(" ", "_"): part.to_json() for name, part in self.splits.items()},
            **{f"by_{name}": [part.to_json() for part in parts] for name, parts in self.breakdowns.items()},
        }


class _Measured:
    """One system's figures for each sentence."""

    def __init__(
        self, metrics: Metrics, names: Sequence[str], sentences: Sentences, graphs: Sequence[Graph | None], cover: Cover
    ) -> None:
        counted = {scorer: metrics.statistics(scorer, sentences) for scorer in {METRICS[n].statistics for n in names}}
        self.statistics = {name: counted[METRICS[name].statistics] for name in names}
        self.by_sentence = {name: list(map(METRICS[name].of_sentence, rows)) for name, rows in self.statistics.items()}
        covered = list(map(cover, graphs or [None] * len(sentences), sentences))
        words = (re.findall(r"\w+", spaced(text).lower()) for text in sentences)
        self.loops = np.array(list(map(loops, words, (coverage.facts for coverage in covered))))
        self.omissions = np.array(covered)

    def part(self, label: str, indices: list[int]) -> Part:
        scores = {name: METRICS[name].of_corpus(rows[indices].sum(axis=0)) for name, rows in self.statistics.items()}
        named, entities, stated, facts = self.omissions[indices].sum(axis=0).tolist()
        shares = 100 * named / entities if entities else None, 100 * stated / facts if facts else None
        return Part(label, len(indices), scores, *shares, 100 * self.loops[indices].mean())


def compare(
    metrics: Metrics,
    systems: Sequence[tuple[str, Sentences]],
    graphs: Sequence[Graph | None] = (),
    splits: Groups | None = None,
    with_ter: bool = True,
    cover: Cover = lambda graph, text: Coverage(),
) -> list[SystemScores]:
    """Tests each (name, sentences) against the first, whose own p-values are None."""
    names = [name for name in METRICS if with_ter or name != "ter"]
    measured, groups = [_Measured(metrics, names, sentences, graphs, cover) for _, sentences in systems], group(graphs)
    first, everything = measured[0], list(range(len(metrics.references)))
    return [
        SystemScores(
            name=name,
            whole=figures.part("all", everything),
            intervals={
                metric: interval(rows, METRICS[metric].of_corpus) for metric, rows in figures.statistics.items()
            },
            by_sentence=figures.by_sentence,
            bleu_p=None if figures is first else bootstrap_p(first.statistics["bleu"], figures.statistics["bleu"]),
            chrf_p=None if figures is first else wilcoxon_p(first.by_sentence["chrf"], figures.by_sentence["chrf"]),
            splits={label: figures.part(label, indices) for label, indices in (splits or {}).items()},
            breakdowns={kind: [figures.part(*item) for item in members.items()] for kind, members in groups.items()},
        )
        for (name, _), figures in zip(systems, measured, strict=True)
    ]
