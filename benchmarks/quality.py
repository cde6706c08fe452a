"""Draws test BLEU against training time, from the tables of the results page.

Usage: python -m benchmarks.quality docs/results.md docs/images/quality.png
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

_COLOURS = {"graph": "tab:blue", "sequence": "tab:orange"}


class Point(NamedTuple):
    system: str
    reads: str
    minutes: float
    bleu: float


def data_sets(page: str) -> dict[str, list[Point]]:
    """The points of each section's own table. Those of its subsections are left out."""
    sections = (section.partition("\n### ")[0].partition("\n") for section in page.split("\n## ")[1:])
    return {title: points for title, _, body in sections if (points := list(_points(body)))}


def _points(section: str) -> Iterator[Point]:
    """The rows that say what they read, with a time and a test score."""
    lines = [re.sub("[*`]", "", line) for line in section.splitlines() if line.startswith("|")]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    for cells in rows[2:]:
        row = dict(zip(rows[0], cells, strict=True))
        if row.get("reads") and row.get("minutes") and row.get("BLEU"):
            yield Point(row["system"], row["reads"], float(row["minutes"]), float(row["BLEU"]))


def _is_just_below_another(point: Point, points: list[Point]) -> bool:
    """Of two with one score, the faster counts as below, since its name would run into the other's."""
    line = (max(each.bleu for each in points) - min(each.bleu for each in points)) / 20
    above = (other for other in points if (other.bleu, other.minutes) > (point.bleu, point.minutes))
    return any(other.bleu - point.bleu < line and 0.7 < other.minutes / point.minutes < 2 for other in above)


def draw(panels: dict[str, list[Point]], path: Path) -> None:
    figure = Figure((8, 3.2 * len(panels)), layout="constrained")
    for [axes], (title, points) in zip(figure.subplots(len(panels), squeeze=False), panels.items(), strict=True):
        for point in points:
            place = point.minutes, point.bleu
            axes.plot(*place, "o", color=_COLOURS[point.reads])
            offset = (4, -9) if _is_just_below_another(point, points) else (6, 0)
            axes.annotate(point.system, place, offset, textcoords="offset points", va="center", fontsize=8)
        minutes = [point.minutes for point in points]
        least, most = min(minutes), max(minutes)
        axes.set(title=title, ylabel="test BLEU", xscale="log")
        axes.set_xlim(least * (least / most) ** 0.05, most * (most / least) ** 0.6)  # with room for the last name
        axes.xaxis.set(major_locator=LogLocator(subs=(1, 2, 3, 5, 7)), minor_formatter=NullFormatter())
        axes.xaxis.set_major_formatter("{x:g}")
        axes.margins(y=0.1)
        axes.grid(alpha=0.3)
    marks = [Line2D([], [], marker="o", ls="", color=tint, label=f"reads a {what}") for what, tint in _COLOURS.items()]
    figure.legend(handles=marks, loc="outside upper right", ncols=2)
    axes.set_xlabel("minutes of training, in CPU time")
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    draw(data_sets(Path(sys.argv[1]).read_text(encoding="utf-8")), Path(sys.argv[2]))
