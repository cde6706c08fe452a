"""All scores of several systems."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

import numpy as np

from ..graph import Graph
from .breakdown import Groups, group
from .faults import entities_mentioned, loops
from .metrics import Metrics, Sentences, bleu_of
from .significance import bootstrap_p, wilcoxon_p


@dataclass(frozen=True)
class Part:
    """One system on some of the graphs. The last two are percentages, of entities and of texts."""

    range: str
    graphs: int
    bleu: float
    bleu1: float
    chrf: float
    entities_mentioned: float | None
    looping: float


@dataclass(frozen=True)
class System:
    name: str
    whole: Part
    chrf_sentence_mean: float
    bleu_p: float | None
    chrf_p: float | None
    splits: dict[str, Part]  # seen and unseen
    breakdowns: dict[str, list[Part]]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **{name: value for name, value in asdict(self.whole).items() if name not in ("range", "graphs")},
            "chrf_sentence_mean": self.chrf_sentence_mean,
            "bleu_p": self.bleu_p,
            "chrf_p": self.chrf_p,
            **{name: asdict(part) for name, part in self.splits.items()},
            **{f"by_{name}": list(map(asdict, parts)) for name, parts in self.breakdowns.items()},
        }


class _Measured:
    """One system's figures for each sentence."""

    def __init__(self, metrics: Metrics, sentences: Sentences, graphs: Sequence[Graph | None]) -> None:
        self.metrics = metrics
        self.bleu, self.chrf = metrics.bleu_statistics(sentences), metrics.chrf_statistics(sentences)
        self.sentence_chrf = metrics.sentence_chrf(sentences)
        self.loops = np.array(list(map(loops, sentences)))
        self.entities = np.array(list(map(entities_mentioned, graphs or [None] * len(sentences), sentences)))

    def part(self, label: str, indices: list[int]) -> Part:
        sums, (named, entities) = self.bleu[indices].sum(axis=0), self.entities[indices].sum(axis=0).tolist()
        chrf = self.metrics.chrf_of(self.chrf[indices].sum(axis=0))
        share = 100 * named / entities if entities else None
        return Part(label, len(indices), bleu_of(sums), bleu_of(sums, 1), chrf, share, 100 * self.loops[indices].mean())


def compare(
    metrics: Metrics,
    systems: Sequence[tuple[str, Sentences]],
    graphs: Sequence[Graph | None] = (),
    splits: Groups | None = None,
) -> list[System]:
    """Tests each (name, sentences) against the first, whose own p-values are None."""
    measured, groups = [_Measured(metrics, sentences, graphs) for _, sentences in systems], group(graphs)
    first, everything = measured[0], list(range(len(metrics.references)))
    return [
        System(
            name=name,
            whole=own.part("all", everything),
            chrf_sentence_mean=fmean(own.sentence_chrf),
            bleu_p=None if own is first else bootstrap_p(first.bleu, own.bleu),
            chrf_p=None if own is first else wilcoxon_p(first.sentence_chrf, own.sentence_chrf),
            splits={label: own.part(label, indices) for label, indices in (splits or {}).items()},
            breakdowns={kind: [own.part(*item) for item in members.items()] for kind, members in groups.items()},
        )
        for (name, _), own in zip(systems, measured, strict=True)
    ]


def seen_and_unseen(categories: Sequence[str | None], seen: Sequence[str]) -> Groups:
    known = {name.lower() for name in seen}
    groups: Groups = {"seen": [], "unseen": []}
    for index, category in enumerate(categories):
        if category:
            groups["seen" if category.lower() in known else "unseen"].append(index)
    return {name: indices for name, indices in groups.items() if indices}
