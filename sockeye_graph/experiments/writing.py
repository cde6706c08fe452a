"""Results as Markdown, JSON, LaTeX and plots."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import SetupError
from ..evaluation.tables import as_text, format_p, table
from ..pictures.plots import plot_lines
from ..system.files import open_output, write_json
from ..training.history import read_history
from .results import ResultRow, Results

logger = logging.getLogger(__name__)

Cells = dict[str, str]
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": "$<$", ">": "$>$"}
_LATEX |= {"±": r"$\pm$", "|": r"\textbar{}", "[": "{[}", **{sign: f"\\{sign}" for sign in "&%$#_{}"}}


def write_results(results: Results, work: Path) -> None:
    for name, text in (("results.md", to_markdown(results)), ("results.tex", to_latex(results))):
        with open_output(work / name) as output:
            print(text, file=output)
    write_json(work / "results.json", results.to_json())
    try:
        _plot(results.systems, work)
    except SetupError as error:
        logger.warning("%s", error)


def to_markdown(results: Results) -> str:
    blocks = [f"# {as_text(results.title)}"]
    for caption, rows in _sections(results):
        blocks += [caption, _table(list(map(_cells, rows)))]
        if "triples" in rows[0].scores.breakdowns:
            blocks += ["BLEU by number of triples:", _table(list(map(_by_triples, rows)))]
    if results.others:
        blocks.append(
            _table([{"other published systems": name, "figures": text} for name, text in results.others.items()])
        )
    if results.failures:
        lines = (f"- {as_text(name)}: {as_text(cause)}" for name, cause in results.failures.items())
        blocks += ["These jobs failed, and count nowhere above:", "\n".join(lines)]
    notes = (
        "Scores are on the test set, of the models' own texts. Minutes are training time.",
        "Over seeds is the mean and standard deviation of test BLEU, and dev BLEU has the seeds' range.",
        "p is against the first row, and two-sided: paired bootstrap for BLEU, Wilcoxon for sentence chrF++.",
        f"BLEU: `{results.signatures['bleu']}`. chrF++: `{results.signatures['chrf']}`.",
    )
    return "\n\n".join([*blocks, "\n".join(notes)])


def to_latex(results: Results) -> str:
    """A tabular for each table, for the package booktabs."""
    blocks = []
    for caption, rows in _sections(results):
        header, *body = _grid(list(map(_cells, rows)))
        lines = [
            " & ".join(re.sub(".", lambda sign: _LATEX.get(sign[0], sign[0]), cell) for cell in row) + r" \\"
            for row in (header, *body)
        ]
        start = [f"% {caption}", rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}", r"\toprule"]
        blocks.append("\n".join([*start, lines[0], r"\midrule", *lines[1:], r"\bottomrule", r"\end{tabular}"]))
    return "\n\n".join(blocks)


def _sections(results: Results) -> Iterator[tuple[str, Sequence[ResultRow]]]:
    if results.systems:
        yield "Single models: for each system, the median of its seeds by dev BLEU.", results.systems
    if results.ensembles:
        yield "Ensembles of each system's seeds.", results.ensembles


def _cells(row: ResultRow) -> Cells:
    scores, whole, dev = row.scores, row.scores.whole, sorted(seed.dev_bleu for seed in row.seeds)
    has_facts, spread = "triples" in scores.breakdowns, row.spread if row.median else None
    dev_range = f" ({dev[0]:.1f} to {dev[-1]:.1f})" if spread else ""
    return {
        "system": scores.name,
        "seeds": str(len(row.seeds)),
        "parameters": f"{row.parameters / 1e6:.2f}M",
        "minutes": f"{row.minutes:.1f}",
        "dev BLEU": f"{row.median.dev_bleu:.1f}{dev_range}" if row.median else "",
        **{f"{name} BLEU": f"{bleu:.1f}" for name, bleu in row.also.items()},
        **{name: f"{part.scores['bleu']:.1f}" for name, part in scores.splits.items()},
        "all" if scores.splits else "BLEU": f"{whole.scores['bleu']:.1f}",
        "over seeds": "{:.1f} ± {:.1f}".format(*spread) if spread else "",
        "BLEU-1": "" if has_facts else f"{whole.scores['bleu1']:.1f}",
        "chrF++": f"{whole.scores['chrf']:.1f}",
        "mean chrF++": "" if has_facts else f"{scores.chrf_sentence_mean:.1f}",
        "TER": f"{whole.scores['ter']:.1f}" if "ter" in whole.scores else "",
        "entities": f"{whole.entities_mentioned or 0:.1f}%" if has_facts else "",
        "looping": f"{whole.looping:.1f}%" if has_facts else "",
        "p (BLEU)": format_p(scores.bleu_p),
        "p (chrF++)": format_p(scores.chrf_p),
        "published": row.published,
    }


def _by_triples(row: ResultRow) -> Cells:
    parts = [*row.scores.breakdowns["triples"], row.scores.whole]
    return {"system": row.scores.name} | {part.range: f"{part.scores['bleu']:.1f}" for part in parts}


def _grid(rows: Sequence[Cells]) -> list[list[str]]:
    """The header and the rows, without the columns that are empty."""
    header = [name for name in rows[0] if any(row[name] for row in rows)]
    return [header, *([row[name] for name in header] for row in rows)]


def _table(rows: Sequence[Cells]) -> str:
    header, *body = [[cell if cell == format_p(0) else as_text(cell) for cell in row] for row in _grid(rows)]
    return table(header, body)


def _plot(rows: Sequence[ResultRow], work: Path) -> None:
    curves, sizes = [], []
    for row in rows:
        for seed in row.seeds:
            perplexities = [metrics["perplexity-val"] for metrics in read_history(Path(seed.model))]
            curves.append((row.scores.name, range(1, len(perplexities) + 1), perplexities))
        parts = row.scores.breakdowns.get("size", ())
        sizes.append((row.scores.name, [part.range for part in parts], [part.scores["bleu"] for part in parts]))
    if rows:
        plot_lines(curves, "checkpoint", "validation perplexity, for each seed", work / "curves.png", is_log=True)
        plot_lines(sizes, "nodes in the graph", "test BLEU", work / "sizes.png")
