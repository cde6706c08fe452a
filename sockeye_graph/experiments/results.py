"""Scores an experiment's texts: each system's median model, its spread over seeds, and its ensemble."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from ..evaluation.comparison import TestSet
from ..evaluation.report import SystemScores
from ..training.history import Summary
from .file import DEV, TEST, Experiment
from .jobs import Job

ReadText = Callable[[Path], Sequence[str]]


@dataclass(frozen=True)
class SeedScores:
    seed: int
    model: str
    dev_bleu: float
    bleu: float
    minutes: float


@dataclass(frozen=True)
class ResultRow:
    """A system's median model, or its ensemble.

    Attributes:
        also: The BLEU of each further column.
        seeds: All of the system's models that were finished.
        median: The one that the row is of. None for an ensemble.
    """

    scores: SystemScores
    parameters: int
    minutes: float
    also: Mapping[str, float]
    published: str
    seeds: Sequence[SeedScores]
    median: SeedScores | None

    @property
    def spread(self) -> tuple[float, float] | None:
        """The mean and the standard deviation of the seeds' test BLEU."""
        scores = [seed.bleu for seed in self.seeds]
        return (fmean(scores), stdev(scores)) if len(scores) > 1 else None

    def to_json(self) -> dict[str, Any]:
        values = {
            "parameters": self.parameters,
            "minutes": self.minutes,
            "also": self.also,
            "published": self.published,
        }
        if self.median:
            mean, deviation = self.spread or (self.median.bleu, None)
            values |= {"median_seed": self.median.seed, "dev_bleu": self.median.dev_bleu, "bleu_mean": mean}
            values |= {"bleu_deviation": deviation, "seeds": list(map(asdict, self.seeds))}
        return self.scores.to_json() | values


@dataclass(frozen=True)
class Results:
    title: str
    systems: Sequence[ResultRow]
    ensembles: Sequence[ResultRow]
    signatures: Mapping[str, str]
    others: Mapping[str, str]  # published figures
    failures: Mapping[str, str]  # by job

    def to_json(self) -> dict[str, Any]:
        rows = {"systems": self.systems, "ensembles": self.ensembles}
        values = {"signatures": self.signatures, "published": self.others, "failures": self.failures}
        return {"title": self.title, **{key: [row.to_json() for row in part] for key, part in rows.items()}, **values}


class Scorekeeper:
    def __init__(self, experiment: Experiment, dev: TestSet, test: TestSet, read: ReadText) -> None:
        self._experiment, self._dev, self._test, self._read = experiment, dev, test, read

    def results(self, jobs: Sequence[Job], failures: Mapping[str, str]) -> Results:
        """A system counts with the seeds that are done."""
        done = [job for job in jobs if job.name not in failures]
        seeds = {job.name: self._seed(job) for job in done if job.training}
        medians = []
        for system in self._experiment.systems:
            models = [job for job in done if job.training and job.system == system.name]
            ranked = sorted(models, key=lambda job: seeds[job.name].dev_bleu)
            medians += ranked[(len(ranked) - 1) // 2 :][:1]  # of an even number, the lower of the middle two
        singles, ensembles = self._rows(medians, seeds), self._rows([job for job in done if not job.training], seeds)
        signatures = {
            name: text
            for name, text in self._test.metrics.signatures().items()
            if name != "ter" or self._test.scoring.ter
        }
        return Results(self._experiment.title, singles, ensembles, signatures, self._experiment.others, failures)

    def _bleu(self, job: Job, text: str) -> float:
        return (self._dev if text == DEV else self._test).bleu(
            str(job.text_path(text)), self._read(job.text_path(text))
        )

    def _seed(self, job: Job) -> SeedScores:
        minutes = Summary.read(job.path()).seconds / 60
        return SeedScores(job.training["seed"], str(job.path()), self._bleu(job, DEV), self._bleu(job, TEST), minutes)

    def _rows(self, jobs: Sequence[Job], seeds: Mapping[str, SeedScores]) -> list[ResultRow]:
        texts = [(job.system, self._read(job.text_path(TEST))) for job in jobs]
        rows = []
        for job, scores in zip(jobs, self._test.compare(texts).systems if jobs else (), strict=True):
            summaries = [Summary.read(Path(job.work, name)) for name in job.models]
            published = self._experiment.published.get(job.system, {})
            row = ResultRow(
                scores,
                parameters=sum(summary.parameters for summary in summaries),
                minutes=sum(summary.seconds for summary in summaries) / 60,
                also={name: self._bleu(job, name) for name in self._experiment.also},
                published=published.get("single" if job.training else "ensemble", ""),
                seeds=[seed for name, seed in seeds.items() if name.startswith(f"{job.system}/")],
                median=seeds.get(job.name),
            )
            rows.append(row)
        return rows
