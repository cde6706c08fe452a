"""Runs the commands, in this process where that will do, since MXNet takes a second to load."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
TINY = ["--num-embed", "8", "--rnn-num-hidden", "8", "--max-updates", "4", "--bucket-width", "20", "--use-cpu"]
NO_TRANSFORMER_DROPOUT = " ".join(f"--transformer-dropout-{part} 0" for part in ("prepost", "attention", "act"))


class Result(NamedTuple):
    out: str
    err: str

    @property
    def lines(self):
        return self.out.split("\n")[:-1]

    @property
    def objects(self):
        return [json.loads(line) if line else None for line in self.lines]


def slow(*cases):
    """Cases of a parametrized test that are left to `make test-all`."""
    return [pytest.param(case, marks=pytest.mark.slow) for case in cases]


def run(command, *arguments, status=0):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        actual = import_module(f"sockeye_graph.cli.{command}").main(list(map(str, arguments)))
    assert actual == status, err.getvalue()
    return Result(out.getvalue(), err.getvalue())


def prepare(path, *flags):
    return run("prepare", "-s", path, *flags).objects


def error_of(command, *arguments, status=1):
    """The command's message, which must be a single line."""
    errors = [line for line in run(command, *arguments, status=status).err.splitlines() if line.startswith("error: ")]
    assert len(errors) == 1
    return errors[0]


def installed(command, *arguments):
    """The command line of the installed script."""
    return [str(Path(sys.executable).with_name(f"sockeye-graph-{command}")), *map(str, arguments)]


def spawn(command, *arguments, **options):
    return subprocess.run(installed(command, *arguments), capture_output=True, timeout=300, **options)


def assert_decodes(count, source, *models):
    """Each graph gets the text and the score that it gets in a batch of its own."""
    flags = "-m", *models, "-i", source, "--output-type", "json", "--no-plan", "--max-output-length", 12
    together, alone = run("translate", *flags).objects, run("translate", *flags, "--batch-size", 1).objects
    assert len(together) == count and [line["translation"] for line in together] == [
        line["translation"] for line in alone
    ]
    assert [line["score"] for line in together] == pytest.approx([line["score"] for line in alone], abs=1e-3)
