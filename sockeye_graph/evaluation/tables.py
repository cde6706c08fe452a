"""Scores as Markdown tables."""

import re
from collections.abc import Mapping, Sequence

from ..system.labels import printable
from .metrics import METRICS
from .report import Part, SystemScores
from .significance import RESAMPLES

_MARKUP = re.compile(r"[\\|`*<\[&~$]|(?<![^\W_])_|_(?![^\W_])")


def score_columns(systems: Sequence[SystemScores]) -> dict[str, list[str]]:
    """The main table, by the titles of its columns."""
    first = systems[0]
    columns = {
        f"BLEU {part}": [f"{system.splits[part].scores['bleu']:.2f}" for system in systems] for part in first.splits
    }
    for name in first.whole.scores:
        title = "BLEU all" if name == "bleu" and first.splits else METRICS[name].title
        columns[title] = [f"{system.whole.scores[name]:.2f}" for system in systems]
    columns["mean chrF++"] = [f"{system.chrf_sentence_mean:.2f}" for system in systems]
    has_entities = first.whole.entities_mentioned is not None
    if has_entities:
        columns["entities"] = [f"{system.whole.entities_mentioned:.1f}%" for system in systems]
    if first.whole.facts_stated is not None:
        columns["facts"] = [f"{system.whole.facts_stated or 0:.1f}%" for system in systems]
    if has_entities or first.splits:
        columns["looping"] = [f"{system.whole.looping:.1f}%" for system in systems]
    if len(systems) > 1:
        columns["p (BLEU)"] = [format_p(system.bleu_p) for system in systems]
        columns["p (chrF++)"] = [format_p(system.chrf_p) for system in systems]
    return columns


def to_text(systems: Sequence[SystemScores], signatures: Mapping[str, str]) -> str:
    first, names = systems[0], [as_text(system.name) for system in systems]
    columns, has_entities = score_columns(systems), first.whole.entities_mentioned is not None
    blocks = [table(["system", *columns], list(zip(names, *columns.values(), strict=True)))]
    ranges = [["{:.2f} to {:.2f}".format(*ends) for ends in system.intervals.values()] for system in systems]
    header = ["95% interval", *(METRICS[name].title for name in first.intervals)]
    blocks.append(table(header, [[name, *row] for name, row in zip(names, ranges, strict=True)]))

    breakdowns = {name: [system.breakdowns[name] for system in systems] for name in first.breakdowns}
    if breakdowns and first.splits:
        breakdowns = {"split": [list(system.splits.values()) for system in systems], **breakdowns}
    for name, parts in breakdowns.items():
        rows = [[as_text(row[0].range), str(row[0].graphs), *map(_cell, row)] for row in zip(*parts, strict=True)]
        title = f"BLEU / chrF++{' / entities mentioned' if has_entities else ''} by {name}:"
        blocks += [title, table([name, "graphs", *names], rows)]

    notes = [f"{METRICS[name].title}: {text}" for name, text in signatures.items() if name in first.intervals]
    if len(systems) > 1:
        notes.append(f"p: against the first system; paired bootstrap ({RESAMPLES} resamples) and Wilcoxon signed-rank")
    return "\n\n".join([*blocks, "\n".join(notes)])


def _cell(part: Part) -> str:
    entities = "" if part.entities_mentioned is None else f" / {part.entities_mentioned:.1f}%"
    return f"{part.scores['bleu']:.2f} / {part.scores['chrf']:.2f}{entities}"


def as_text(name: str) -> str:
    r"""
    >>> print(as_text("a|b_c *d*"))
    a\|b_c \*d\*
    """
    return _MARKUP.sub(r"\\\g<0>", printable(name))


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
