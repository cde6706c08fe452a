"""Makes the tables of a work folder: each system's median model and its ensemble. Part of experiment.sh."""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from sockeye_graph import read_graphs
from sockeye_graph.cli.command import Arguments, command
from sockeye_graph.evaluation.metrics import Metrics, with_references
from sockeye_graph.evaluation.protocols import PROTOCOLS
from sockeye_graph.evaluation.report import System, compare
from sockeye_graph.evaluation.sentences import common_length, read_references, read_sentences
from sockeye_graph.evaluation.tables import as_text, format_p, table
from sockeye_graph.formats.base import ReadSettings
from sockeye_graph.system.files import open_output
from sockeye_graph.training.history import Summary

Row = dict[str, str]


class Entry(NamedTuple):
    system: str
    outputs: Path  # the start of the names of its output files
    models: list[Path]
    dev: str = ""
    spread: str = ""


class Split:
    def __init__(self, args: argparse.Namespace, name: str) -> None:
        self.name, self.references = name, read_references(args.work / f"data/{name}.reference", ReadSettings())
        self.kept = with_references([reference.texts for reference in self.references])
        texts = [self.references[index].texts for index in self.kept]
        self.metrics = Metrics(texts, args.lowercase, args.tokenize, args.protocol)

    def output(self, prefix: Path, search: str = "beam") -> list[str]:
        path = f"{prefix}.{self.name}.{search}"
        sentences = read_sentences(path)
        common_length([("the reference", self.references), (path, sentences)])
        return [sentences[index] for index in self.kept]

    def bleu(self, prefix: Path, search: str = "beam") -> float:
        return self.metrics.score("bleu", self.output(prefix, search))


class Work:
    def __init__(self, args: argparse.Namespace) -> None:
        self.folder, self.seeds, self.dev, self.test = args.work, args.seeds, Split(args, "dev"), Split(args, "test")
        graphs = read_graphs(args.work / "data/test.source") if args.kind == "triples" else []
        self.triples = [graphs[index] for index in self.test.kept] if graphs else []
        self.splits = PROTOCOLS[args.protocol].parts(self.triples, None) if args.protocol else {}
        with Path(__file__).with_name("published.tsv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file, delimiter="\t") if row["data"] == args.published]
        self.published = {(row["system"], row["kind"]): row["figures"] for row in rows}

    def models(self, system: str) -> list[Path]:
        return [self.folder / system / f"seed{seed}" for seed in range(1, self.seeds + 1)]

    def median(self, system: str) -> Entry:
        """Of an even number of models, the lower of the middle two."""
        ranked = sorted((self.dev.bleu(model), model) for model in self.models(system))
        score, model = ranked[(len(ranked) - 1) // 2]
        if len(ranked) == 1:
            return Entry(system, model, [model], f"{score:.1f}")
        tests = [self.test.bleu(other) for _, other in ranked]
        dev = f"{score:.1f} ({ranked[0][0]:.1f} to {ranked[-1][0]:.1f})"
        return Entry(system, model, [model], dev, f"{fmean(tests):.1f} ± {stdev(tests):.1f}")

    def ensemble(self, system: str) -> Entry:
        return Entry(system, self.folder / system / f"ensemble{self.seeds}", self.models(system))

    def tables(self, entries: list[Entry], kind: str) -> Iterator[str]:
        outputs = [(entry.system, self.test.output(entry.outputs)) for entry in entries]
        pairs = list(
            zip(entries, compare(self.test.metrics, outputs, self.triples, self.splits, with_ter=False), strict=True)
        )
        yield _table([self._row(entry, scores, kind) for entry, scores in pairs])
        if self.triples:
            yield "BLEU by number of triples, and on all with each entry's triples shuffled:"
            yield _table([self._by_triples(entry, scores) for entry, scores in pairs])

    def _row(self, entry: Entry, scores: System, kind: str) -> Row:
        summaries, whole = list(map(Summary.read, entry.models)), scores.whole
        row = {
            "system": as_text(entry.system),
            "parameters": f"{sum(summary.parameters for summary in summaries) / 1e6:.2f}M",
            "minutes": f"{sum(summary.seconds for summary in summaries) / 60:.1f}",
            "dev BLEU": entry.dev,
            "greedy BLEU": "" if self.triples else f"{self.test.bleu(entry.outputs, 'greedy'):.1f}",
            **{name: f"{part.scores['bleu']:.1f}" for name, part in scores.splits.items()},
            "all" if scores.splits else "BLEU": f"{whole.scores['bleu']:.1f}",
            "over seeds": entry.spread,
            "BLEU-1": "" if self.triples else f"{whole.scores['bleu1']:.1f}",
            "chrF++": f"{whole.scores['chrf']:.1f}",
            "mean chrF++": "" if self.triples else f"{scores.chrf_sentence_mean:.1f}",
            "entities": f"{whole.entities_mentioned:.1f}%" if self.triples else "",
            "looping": f"{whole.looping:.1f}%" if self.triples else "",
        }
        p_values = {"p (BLEU)": format_p(scores.bleu_p), "p (chrF++)": format_p(scores.chrf_p)}
        return row | p_values | {"published": self.published.get((entry.system, kind), "")}

    def _by_triples(self, entry: Entry, scores: System) -> Row:
        sizes = {part.range: f"{part.scores['bleu']:.1f}" for part in scores.breakdowns["triples"]}
        wholes = {
            "all": f"{scores.whole.scores['bleu']:.1f}",
            "shuffled": f"{self.test.bleu(entry.outputs, 'shuffled'):.1f}",
        }
        return {"system": as_text(entry.system), **sizes, **wholes}


def _table(rows: list[Row]) -> str:
    """Without the columns that are empty."""
    header = [name for name in rows[0] if any(row[name] for row in rows)]
    return table(header, [[row[name] for name in header] for row in rows])


@command
def main(argv: Arguments) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    for flag in ("--title", "--kind", "--published", "--protocol"):
        parser.add_argument(flag)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--systems", nargs="+")
    parser.add_argument("--lowercase", action="store_true")
    parser.add_argument("--tokenize", default="13a")
    args = parser.parse_args(argv)
    work = Work(args)
    choice = f"the median of {args.seeds} by dev BLEU" if args.seeds > 1 else "one seed each"
    parts = [f"# {args.title}", f"Single models: {choice}."]
    parts += work.tables([work.median(system) for system in args.systems], "single")
    if args.seeds > 1:
        parts.append(f"Ensembles of {args.seeds}.")
        parts += work.tables([work.ensemble(system) for system in args.systems], "ensemble")
    if others := [(system, figures) for (system, kind), figures in work.published.items() if kind == "other"]:
        parts.append(table(["other published systems", "BLEU"], others))
    signatures = work.test.metrics.signatures()
    parts.append(
        "Scores are on the test set, with beam search unless they say otherwise. Minutes are training time.\n"
        + "Over seeds is the mean and standard deviation of their BLEU.\n" * (args.seeds > 1)
        + "p is against the first row, and two-sided: paired bootstrap for BLEU, Wilcoxon for sentence chrF++.\n"
        f"BLEU: `{signatures['bleu']}`. chrF++: `{signatures['chrf']}`."
    )
    for destination in (args.work / "results.md", None):
        with open_output(destination) as output:
            print(*parts, sep="\n\n", file=output)


if __name__ == "__main__":
    raise SystemExit(main())
