"""All scores of several systems, as data and as Markdown tables."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from ..graph import Graph
from .breakdown import group
from .metrics import Metrics, Sentences
from .significance import RESAMPLES, bootstrap_p, wilcoxon_p


def evaluate(
    metrics: Metrics, systems: Sequence[tuple[str, Sentences]], graphs: Sequence[Graph | None] = ()
) -> dict[str, Any]:
    """Tests each (name, sentences) against the first, whose own p-values are None."""
    groups = {
        name: [(label, indices, metrics.subset(indices)) for label, indices in ranges.items()]
        for name, ranges in (group(graphs) if graphs else {}).items()
    }
    sentence_scores = [metrics.sentence_chrf(sentences) for _, sentences in systems]
    rows = []
    for number, (name, sentences) in enumerate(systems):
        row: dict[str, Any] = {
            "name": name,
            **metrics.corpus_scores(sentences),
            "chrf_sentence_mean": fmean(sentence_scores[number]),
            "bleu_p": bootstrap_p(metrics, systems[0][1], sentences) if number else None,
            "chrf_p": wilcoxon_p(sentence_scores[0], sentence_scores[number]) if number else None,
        }
        for kind, ranges in groups.items():
            row[f"by_{kind}"] = [
                {"range": label, "graphs": len(indices), **subset.corpus_scores([sentences[i] for i in indices])}
                for label, indices, subset in ranges
            ]
        rows.append(row)
    return {"systems": rows, "sentences": len(systems[0][1]), "signatures": metrics.signatures()}


def to_text(report: dict[str, Any]) -> str:
    systems = report["systems"]
    scores = {"bleu": "BLEU", "bleu1": "BLEU-1", "chrf": "chrF++", "chrf_sentence_mean": "mean chrF++"}
    tests = {"bleu_p": "p (BLEU)", "chrf_p": "p (chrF++)"} if len(systems) > 1 else {}
    rows = [
        [row["name"], *(f"{row[key]:.2f}" for key in scores), *(format_p(row[key]) for key in tests)] for row in systems
    ]
    parts = [table(["system", *scores.values(), *tests.values()], rows)]
    for key in (key for key in systems[0] if key.startswith("by_")):
        rows = [
            [
                cells[0]["range"],
                str(cells[0]["graphs"]),
                *(f"{cell['bleu']:.2f} / {cell['chrf']:.2f}" for cell in cells),
            ]
            for cells in zip(*(row[key] for row in systems), strict=True)
        ]
        name = key.removeprefix("by_")
        parts += [f"BLEU / chrF++ by {name}:", table([name, "graphs", *(row["name"] for row in systems)], rows)]
    notes = [f"BLEU: {report['signatures']['bleu']}", f"chrF++: {report['signatures']['chrf']}"]
    if tests:
        notes.append(f"p: against the first system; paired bootstrap ({RESAMPLES} resamples) and Wilcoxon signed-rank")
    return "\n\n".join([*parts, "\n".join(notes)])


def format_p(p: float | None) -> str:
    return "" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table that also lines up as plain text: the first column to the left, the others to the right."""
    widths = [max(4, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(
        "| " + " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) + " |"
        for row in (header, rule, *rows)
    )
