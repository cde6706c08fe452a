"""Reading input, large corpora, and starting up."""

import gzip
import os
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice

from sockeye_graph import read_graphs
from sockeye_graph.cli import prepare

from .measuring import BIO, PRINCE, Row, Setting, run_command, side_by_side


def preparing(setting: Setting) -> Iterator[Row]:
    """From the file to JSON lines, in this process."""
    text = "\n".join(gzip.decompress((setting.data / file).read_bytes()).decode() for file in BIO)
    (path := setting.scratch / "bank").write_text(text)
    [seconds] = side_by_side([partial(prepare.main, ["-s", str(path), "-o", os.devnull])], setting.rounds)
    yield Row("preparing Bio AMR", f"{len(read_graphs(path)) / seconds:,.0f} graphs/s")


def large_corpus(setting: Setting) -> Iterator[Row]:
    """The Little Prince repeated, and trained for one update. Each size is run once."""
    entries = gzip.decompress((setting.data / PRINCE.format("training")).read_bytes()).decode().split("\n\n")
    entries = [entry + "\n\n" for entry in entries if "::snt" in entry]
    seconds = []
    for size in (100_000, 1_000_000):
        path = setting.scratch / "large"
        with path.open("w") as bank:
            bank.writelines(islice(cycle(entries), size))
        flags = (
            "-s",
            path,
            "-vs",
            setting.data / PRINCE.format("dev"),
            "-o",
            f"{path}-{size}",
            "--quiet",
            "--max-updates",
        )
        taken, memory = run_command("train", *flags, 1)
        seconds.append(taken)
    yield Row("starting to train on 1,000,000 graphs: peak memory", f"{memory:.2f} GB")
    yield Row(
        "the same: time, against 100,000",
        f"{taken / seconds[0]:.1f}x",
        f"{taken:.0f} s and {seconds[0]:.0f} s",
    )


def starting(setting: Setting) -> Iterator[Row]:
    commands = ("prepare", "train", "translate", "score", "evaluate", "demo")
    for what, flag, status in (("`--help`", "--help", 0), ("an error in arguments", "--no-such-flag", 2)):
        seconds = side_by_side([partial(run_command, name, flag, status=status) for name in commands], setting.rounds)
        yield Row(what, f"{max(seconds):.2f} s", "the slowest command")
    cases = {
        "nested": "(a / a :x " * 10**6,
        "long": "(a / a\n" + ":x 1\n" * 10**7,
        "wide": "(a / a" + " :x 1" * 400_000 + ")",
    }
    for name, text in cases.items():
        (setting.scratch / name).write_text(text)
    tasks = [partial(run_command, "prepare", "-s", setting.scratch / name, status=1) for name in cases]
    yield Row("refusing an oversized graph", f"{max(side_by_side(tasks, setting.rounds)):.2f} s")
