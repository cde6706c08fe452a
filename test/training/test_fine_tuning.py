"""--init-from, and --params, which users try in its place."""

import json
import shutil

import numpy as np
import pytest
from support.commands import ROOT, error_of, run

from sockeye_graph import Translator, read_graphs
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.training.history import read_history

NEW = "# ::snt the yak bites the gnu .\n(b / bite-01 :ARG0 (y / yak) :victim (g / gnu))\n\n" * 8
RELEASED = sorted(path.parent for path in ROOT.glob("test/models/format-*/*/graph.json"))


@pytest.fixture
def tune(write, tmp_path):
    def tune(base, *flags, corpus=NEW, status=0):
        path = write(corpus, "new")
        data = "-s", path, "-vs", path, "-o", tmp_path / "tuned"
        return run("train", *data, "--init-from", base, "--use-cpu", *flags, status=status)

    return tune


def test_it_keeps_what_it_knew_learns_new_words_and_stands_alone(tune, models, banks, write, tmp_path):
    base, graphs = shutil.copytree(models[0], tmp_path / "base"), read_graphs(banks[1])
    tune(base, "--max-updates", 0)
    known = Translator(base).score(graphs)
    shutil.rmtree(base)
    assert Translator(tmp_path / "tuned").score(graphs) == pytest.approx(known, abs=0.02)
    tune(models[0], "--overwrite-output", "--max-updates", 60, "--checkpoint-interval", 60)
    assert run("translate", "-m", tmp_path / "tuned", "-i", write(NEW)).lines[0] == "the yak bites the gnu ."


@pytest.mark.parametrize("base", RELEASED, ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def test_weights_follow_their_tokens_and_edge_types(tune, base, tmp_path):
    tune(base, "--max-updates", 0)
    old, new = ModelFolder(base), ModelFolder(tmp_path / "tuned")
    assert old.codec.tokenizer.model == new.codec.tokenizer.model
    assert old.codec.source_vocab.ids.items() <= new.codec.source_vocab.ids.items()
    assert old.codec.target_vocab.ids.items() <= new.codec.target_vocab.ids.items()
    assert list(new.codec.edge_types[: len(old.codec.edge_types)]) == list(old.codec.edge_types)
    after = new.parameters()
    for name, before in old.parameters().items():
        rows = min(len(old.codec.source_vocab), len(old.codec.target_vocab)) if "embed" in name else None
        before = before.asnumpy()[:rows]
        np.testing.assert_array_equal(after[name].asnumpy()[tuple(map(slice, before.shape))], before, name)


def test_new_edge_types_are_added(train, tune, tmp_path):
    train("--no-levi")
    tune(tmp_path / "model", "--max-updates", 2)
    assert ":victim" in json.loads((tmp_path / "tuned/graph.json").read_text())["edge_types"]
    assert read_history(tmp_path / "tuned")[0]["perplexity-val"] < 100


@pytest.mark.parametrize("flags", ["--num-embed 5", "--encoder rnn", "--no-levi", "--target-bpe 9", "--num-layers 3:2"])
def test_contradictions_are_refused_by_name(tune, models, flags):
    message = tune(models[0], *flags.split(), status=2).err
    assert flags.split()[0].replace("no-", "") in message.replace("no-", "") and "contradicts --init-from" in message


def test_params_of_other_vocabularies_are_refused(train, banks, write, tmp_path):
    train(output=tmp_path / "first")
    same_size = write(banks[0].read_text().replace("boy", "lad"))
    message = train("-s", same_size, "--params", tmp_path / "first/params.best", status=2).err
    assert "--init-from" in message and "damaged" not in message


@pytest.mark.parametrize("flag, name", [("--params", "params.best"), ("--init-from", "")])
def test_the_model_that_a_run_starts_from_is_never_overwritten(train, banks, tmp_path, flag, name):
    train()
    model = tmp_path / "model"
    before, data = (model / "params.best").read_bytes(), ("-s", banks[0], "-vs", banks[1])
    message = error_of("train", *data, "-o", model, flag, model / name, "--overwrite-output", status=2)
    assert "would overwrite an input" in message and (model / "params.best").read_bytes() == before
