"""Makes the table of a work folder: each system's median model and its ensemble. Part of experiment.sh."""

import argparse
import csv
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from sockeye_graph.cli.command import Arguments, command
from sockeye_graph.evaluation.metrics import Metrics
from sockeye_graph.evaluation.report import evaluate, format_p, table
from sockeye_graph.evaluation.sentences import read_sentences, require_equal_lengths
from sockeye_graph.files import open_output
from sockeye_graph.history import read_history

HEADER = ["system", "parameters", "minutes", "dev BLEU", "greedy BLEU", "BLEU", "BLEU-1", "chrF++", "mean chrF++"]
HEADER += ["p (BLEU)", "p (chrF++)"]


class Entry(NamedTuple):
    system: str
    outputs: Path  # the start of the names of its output files
    models: list[Path]
    dev: str


class Work:
    def __init__(self, args: argparse.Namespace) -> None:
        self.folder, self.seeds = args.work, args.seeds
        self.metrics = {
            split: Metrics([read_sentences(args.work / f"data/{split}.reference")], args.lowercase, args.tokenize)
            for split in ("dev", "test")
        }
        with Path(__file__).with_name("published.tsv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file, delimiter="\t") if row["data"] == args.published]
        self.published = {(row["system"], row["kind"]): row["figures"] for row in rows}

    def models(self, system: str) -> list[Path]:
        return [self.folder / system / f"seed{seed}" for seed in range(1, self.seeds + 1)]

    def output(self, prefix: Path, split: str, search: str) -> list[str]:
        path = Path(f"{prefix}.{split}.{search}")
        sentences = read_sentences(path)
        require_equal_lengths([("the reference", self.metrics[split].references[0]), (str(path), sentences)])
        return sentences

    def bleu(self, prefix: Path, split: str, search: str) -> float:
        return self.metrics[split].corpus_scores(self.output(prefix, split, search))["bleu"]

    def median(self, system: str) -> Entry:
        """Of an even number of models, the lower of the middle two."""
        ranked = sorted((self.bleu(model, "dev", "beam"), model) for model in self.models(system))
        score, model = ranked[(len(ranked) - 1) // 2]
        spread = f" ({ranked[0][0]:.1f} to {ranked[-1][0]:.1f})" if len(ranked) > 1 else ""
        return Entry(system, model, [model], f"{score:.1f}{spread}")

    def ensemble(self, system: str) -> Entry:
        return Entry(system, self.folder / system / f"ensemble{self.seeds}", self.models(system), "")

    def rows(self, entries: list[Entry], kind: str) -> Iterator[list[str]]:
        systems = [(entry.system, self.output(entry.outputs, "test", "beam")) for entry in entries]
        for entry, scores in zip(entries, evaluate(self.metrics["test"], systems)["systems"], strict=True):
            seconds = fmean(read_history(model)[-1]["time-elapsed"] for model in entry.models) * len(entry.models)
            yield [
                entry.system,
                f"{sum(map(_parameters, entry.models)) / 1e6:.2f}M",
                f"{seconds / 60:.1f}",
                entry.dev,
                f"{self.bleu(entry.outputs, 'test', 'greedy'):.1f}",
                *(f"{scores[name]:.1f}" for name in ("bleu", "bleu1", "chrf", "chrf_sentence_mean")),
                *(format_p(scores[name]) for name in ("bleu_p", "chrf_p")),
                *([self.published.get((entry.system, kind), "")] if self.published else []),
            ]

    def table(self, entries: list[Entry], kind: str) -> str:
        return table(HEADER + ["published"] * bool(self.published), list(self.rows(entries, kind)))


def _parameters(model: Path) -> int:
    return int(re.findall(r"Total # of parameters: (\d+)", (model / "log").read_text(encoding="utf-8"))[-1])


@command
def main(argv: Arguments) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--title")
    parser.add_argument("--published")
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--systems", nargs="+")
    parser.add_argument("--lowercase", action="store_true")
    parser.add_argument("--tokenize", default="13a")
    args = parser.parse_args(argv)
    work = Work(args)
    choice = f"the median of {args.seeds} by dev BLEU" if args.seeds > 1 else "one seed each"
    parts = [f"# {args.title}", f"Single models: {choice}."]
    parts.append(work.table([work.median(system) for system in args.systems], "single"))
    if args.seeds > 1:
        parts += [
            f"Ensembles of {args.seeds}.",
            work.table([work.ensemble(system) for system in args.systems], "ensemble"),
        ]
    signatures = work.metrics["test"].signatures()
    parts.append(
        "Scores are on the test set, with beam search unless they say otherwise. Minutes are training time.\n"
        "p is against the first row: paired bootstrap for BLEU, Wilcoxon signed-rank for sentence chrF++.\n"
        f"BLEU: `{signatures['bleu']}`. chrF++: `{signatures['chrf']}`."
    )
    for destination in (args.work / "results.md", None):
        with open_output(destination) as output:
            print(*parts, sep="\n\n", file=output)


if __name__ == "__main__":
    raise SystemExit(main())
