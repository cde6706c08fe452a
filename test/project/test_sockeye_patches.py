"""The patches leave a plain model as it was. What they mend is tested through our commands."""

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

import sockeye_graph.decoders.registration  # noqa: F401  (loads MXNet)
from sockeye_graph.training.history import read_history

import mxnet as mx  # isort: skip
from sockeye import data_io, inference, output_handler, utils  # isort: skip


def test_handlers_take_an_empty_line(capsys):
    empty = (
        inference.TranslatorInput(1, []),
        inference.TranslatorOutput(1, "", [], np.zeros((0, 0)), 0, beam_histories=[]),
    )
    output_handler.AlignTextHandler(0.9).handle(*empty)
    output_handler.BeamStoringHandler(stream := io.StringIO()).handle(*empty)
    assert '"number_steps": 0' in stream.getvalue() and not capsys.readouterr().out.strip()


@pytest.mark.parametrize("lost", [1, 9, 40])
def test_parameters_whose_last_bytes_were_lost_replace_nothing(tmp_path, monkeypatch, lost):
    def cut_short(name, arrays, save=mx.nd.save):
        save(name, arrays)
        os.truncate(name, os.path.getsize(name) - lost)

    utils.save_params({"a": mx.nd.ones(2), "b": mx.nd.ones(2)}, path := str(tmp_path / "params"))
    monkeypatch.setattr(mx.nd, "save", cut_short)
    with pytest.raises(OSError, match="disk may be full"):
        utils.save_params({"a": mx.nd.zeros(2), "aa": mx.nd.zeros(2)}, path)
    assert list(utils.load_params(path)[0]) == ["a", "b"] and os.listdir(tmp_path) == ["params"]


NEEDED = "01"  # to run at all on this NumPy


@pytest.mark.slow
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
