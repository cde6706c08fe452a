"""The mended faults that our own commands do not reach. The others are tested through those commands."""

import io
import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support.commands import ROOT

import sockeye_graph.registration  # noqa: F401  (loads MXNet)
from sockeye_graph.runs.history import read_history

from sockeye import data_io, evaluate, inference, output_handler, utils  # isort: skip


def test_plain_sockeye_resumes_exactly_with_buckets_of_unequal_size(write, tmp_path):
    text = write("".join("a b c d "[: 2 * (1 + n % 4)] * (1 + n % 3 // 2) + "\n" for n in range(40)))
    model = "--encoder rnn --decoder rnn --num-layers 1 --num-embed 4 --rnn-num-hidden 4 --bucket-width 3 --use-cpu -q"
    schedule = "--batch-type sentence --batch-size 4 --checkpoint-interval 2 --decode-and-evaluate 2"
    for name, updates in (("whole", 4), ("parts", 0), ("parts", 2), ("parts", 4)):
        data = "-s", text, "-t", text, "-vs", text, "-vt", text, "-o", tmp_path / name, "--max-updates", str(updates)
        subprocess.run([sys.executable, "-m", "sockeye.train", *data, *model.split(), *schedule.split()], check=True)
    assert (tmp_path / "parts/params.00002").read_bytes() == (tmp_path / "whole/params.00002").read_bytes()


def test_chrf():
    assert evaluate.raw_corpus_chrf(["a cat sat"], ["a cat sat"]) == pytest.approx(1)


def test_a_gpu_lock_excludes_others_and_is_released(tmp_path):
    for _ in range(2):
        with utils.GpuFileLock([0], str(tmp_path)) as first, utils.GpuFileLock([0], str(tmp_path)) as second:
            assert (first, second) == (0, None)


def test_parallel_files_stay_in_step(write):
    with pytest.raises(utils.SockeyeError):
        list(data_io.parallel_iterate([iter([[1], [2]])], iter([[1]])))
    assert list(data_io.read_content(str(write("a\rb\nc\n")))) == [["a", "b"], ["c"]]


def test_json_input():
    class Translator:
        restrict_lexicon = None

    assert inference.make_input_from_json_string(0, '{"text": "a b"}', Translator).tokens == ["a", "b"]


def test_handlers_take_an_empty_line(capsys):
    empty = (
        inference.TranslatorInput(1, []),
        inference.TranslatorOutput(1, "", [], np.zeros((0, 0)), 0, beam_histories=[]),
    )
    output_handler.AlignTextHandler(0.9).handle(*empty)
    output_handler.BeamStoringHandler(stream := io.StringIO()).handle(*empty)
    assert '"number_steps": 0' in stream.getvalue() and not capsys.readouterr().out.strip()


NEEDED = "01"  # to run at all on this NumPy


def test_a_plain_model_is_that_of_sockeye_without_our_patches(write, tmp_path):
    plain = tmp_path / "plain"
    for path in Path(data_io.__file__).parent.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            copy = plain / path.relative_to(Path(data_io.__file__).parents[1])
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(re.sub(rb"\A# This file was changed.*\n", b"", path.read_bytes()))
    patches = sorted(ROOT.glob("patches/*.patch"))
    for patch in reversed(patches):
        subprocess.run(["git", "apply", "--reverse", patch], cwd=plain, check=True)
    for patch in (patch for patch in patches if patch.name.startswith(NEEDED)):
        subprocess.run(["git", "apply", patch], cwd=plain, check=True)
    assert not (plain / "sockeye/files.py").exists()

    text = write("".join(" ".join(words) + "\n" for words in product("abcd", repeat=3)))
    model = "--encoder rnn --decoder rnn --num-layers 1 --num-embed 16 --rnn-num-hidden 32 --decode-and-evaluate 0"
    course = (
        "--batch-type sentence --batch-size 64 --checkpoint-interval 40 --max-updates 80 --initial-learning-rate 0.02"
    )
    model += " --rnn-decoder-hidden-dropout 0"  # and one batch: patch 10 changes what is drawn at random
    course += " --max-seq-len 9"  # one bucket, as Sockeye cannot save several on this NumPy
    outcomes = []
    for name, env in (("ours", {}), ("theirs", {"PYTHONPATH": str(plain)})):
        data = "-s", text, "-t", text, "-vs", text, "-vt", text, "-o", tmp_path / name
        for command, *flags in (
            ("train", *data, *model.split(), *course.split()),
            ("translate", "-m", tmp_path / name, "-i", text, "--beam-size", "1", "--batch-size", "64"),
        ):
            output = subprocess.check_output(
                [sys.executable, "-m", f"sockeye.{command}", *flags, "--use-cpu", "-q"], env=os.environ | env
            )
        outcomes.append(([row["perplexity-val"] for row in read_history(tmp_path / name)], output))
    (our_losses, our_text), (their_losses, their_text) = outcomes
    assert our_losses == pytest.approx(their_losses, rel=1e-4) and our_text == their_text
    assert len(set(our_text.splitlines())) > 3
