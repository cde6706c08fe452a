"""Drafting a wording and applying it. The tables and triples are synthetic."""

import csv
import subprocess
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from sockeye_graph import read_graphs

from .measuring import Row, Setting, run_command, side_by_side

WORDING = """
name: "{name}"
pronoun: it
columns: {name: name, category: name, made_in: name, released: date, weight_g: {type: number, format: grouped},
          price: {type: number, format: grouped}, reviews: {type: number, format: grouped},
          rating: number, waterproof: boolean}
sentences:
  - "{name} is {a category}[ from {made_in}]."
  - "It was released on {released}, and weighs {weight_g}."
  - "It costs ${price}, and has {reviews} {review|reviews} with a mean of {rating}."
  - when: waterproof == yes
    say: "It is waterproof."
  - when: waterproof == no
    say: "It is not waterproof."
"""
_QUANTITIES = "dose rate margin power speed volume pressure density ratio yield fee rent torque range span"


def write_products(path: Path, rows: int) -> Path:
    random = Random(0)
    with path.open("w", newline="") as file:
        write = csv.writer(file, lineterminator="\n").writerow
        write(["name", "category", "made_in", "released", "weight_g", "price", "reviews", "rating", "waterproof"])
        for number in range(rows):
            words = random.choice(["desk lamp", "oil can", "kettle"]), random.choice(["Poland", "Vietnam", "Peru", ""])
            day = date(2000, 1, 1) + timedelta(random.randrange(9000))
            figures = random.randrange(50, 9000), f"{random.uniform(1, 999):.2f}", int(random.paretovariate(0.7))
            write(
                [
                    f"Terra {number}",
                    *words,
                    day,
                    *figures,
                    random.randrange(10, 51) / 10,
                    random.choice(["TRUE", "FALSE"]),
                ]
            )
    return path


def applying(setting: Setting) -> Iterator[Row]:
    folder = setting.scratch
    (wording := folder / "wording.yaml").write_text(WORDING)
    one, table, large = (write_products(folder / f"{rows}.csv", rows) for rows in (1, 100_000, 1_000_000))

    def ours(source: Path) -> tuple[float, float]:
        return run_command("translate", "-i", source, "--wording", wording, "-o", folder / "ours.csv", "--quiet")

    script: list[Any] = [
        sys.executable,
        Path(__file__).with_name("contenders") / "jinja_table.py",
        table,
        folder / "jinja.csv",
    ]
    first, mine, theirs = side_by_side(
        [partial(ours, one), partial(ours, table), partial(subprocess.check_call, script)], setting.rounds
    )
    is_same = (folder / "ours.csv").read_bytes() == (folder / "jinja.csv").read_bytes()
    same = "the same bytes" if is_same else "OTHER bytes"
    yield Row(
        "a wording on 100,000 rows, CSV to CSV: time, against Jinja",
        f"{mine / theirs:.1f}x",
        f"{mine:.1f} s and {theirs:.1f} s; {same}",
    )
    yield Row(
        "the same: peak memory, for 1,000,000 rows",
        f"{ours(large)[1] * 1000:.0f} MB",
        f"{ours(table)[1] * 1000:.0f} MB for 100,000",
    )
    yield Row("the first text from a wording", f"{first:.2f} s")
    [seconds] = side_by_side([partial(read_graphs, write_products(folder / "read.csv", 20_000))], setting.rounds)
    yield Row("reading those rows as graphs", f"{20_000 / seconds:,.0f} rows/s")


def drafting(setting: Setting) -> Iterator[Row]:
    def drafter(columns: int) -> partial[Any]:
        random, nouns = Random(0), _QUANTITIES.split()
        rows: list[list[Any]] = [
            ["name", *(f"{nouns[n % len(nouns)]} {n}" for n in range(columns - 1))],
            *([f"Terra {n}", *(random.randrange(1, 900) / 4 for _ in range(columns - 1))] for n in range(20)),
        ]
        (table := setting.scratch / f"{columns}.csv").write_text("".join(",".join(map(str, r)) + "\n" for r in rows))
        return partial(run_command, "word", "-i", table)

    narrow, wide = side_by_side([drafter(20), drafter(2000)], setting.rounds)
    yield Row("drafting for 20 columns", f"{narrow:.1f} s", f"{wide:.1f} s for 2,000")
