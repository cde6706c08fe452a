"""--pretrained, with a tiny random T5."""

import json
import os
import shutil

import pytest
from support.commands import ROOT, error_of, run, spawn
from support.samples import SAMPLES

from sockeye_graph import Translator
from sockeye_graph.model.folder import ModelFolder

T5 = ROOT / "test/pretrained/plain"


@pytest.fixture
def tune(write, tmp_path):
    def tune(corpus, *flags, source=T5, output=tmp_path / "model", status=0):
        data = "-s", write(corpus), "-vs", tmp_path / "input", "-o", output
        return run("train", *data, "--pretrained", source, "--use-cpu", *flags, status=status)

    return tune


@pytest.mark.parametrize("name", ["amr", "conllu", "jsonl", "webnlg"])
def test_every_kind_of_graph_and_a_model_that_stands_alone(tune, write, tmp_path, name):
    source, target = shutil.copytree(T5, tmp_path / "t5"), write("a b\nc d\n", "target")
    tune(SAMPLES[name], "-t", target, "-vt", target, "--max-updates", 2, source=source)
    shutil.rmtree(source)
    run("export", tmp_path / "model", "-o", tmp_path / "model.zip")
    assert len(run("translate", "-m", tmp_path / "model.zip", "-i", tmp_path / "input").lines) == 2
    record = json.loads((tmp_path / "model/graph.json").read_text())["pretrained"]
    assert record["name"] == "t5" and record["revision"].startswith("sha256:")


def test_letters_that_t5_lacks_come_out_right(tune, tmp_path):
    text = "Łódź has 5 km² ☃"
    graph = {"nodes": ["Łódź"], "edges": [], "text": text}
    flags = "--max-updates 150 --checkpoint-interval 150 --initial-learning-rate 0.01 --no-freeze-embeddings"
    flags += "".join(f" --transformer-dropout-{part} 0" for part in ("prepost", "attention", "act"))
    tune(json.dumps(graph), *flags.split(), "--no-graph-adapter")
    assert Translator(tmp_path / "model").translate([graph])[0].text == text


def test_only_the_adapters_learn_in_a_frozen_model(tune, tmp_path):
    for updates in (0, 3):
        flags = "--freeze-pretrained", "--graph-adapter", "--max-updates", updates
        tune(SAMPLES["amr"], *flags, output=tmp_path / str(updates))
    before, after = (ModelFolder(tmp_path / name).parameters() for name in "03")
    changed = [name for name in before if (before[name] != after[name]).sum()]
    assert changed and all("adapter" in name for name in changed)


def test_it_resumes_exactly(tune, tmp_path):
    flags = "--checkpoint-interval", 2, "--learning-rate-scheduler-type", "plateau-reduce", "--max-updates"
    for name, updates in (("whole", 4), ("parts", 2), ("parts", 4)):
        tune(SAMPLES["amr"], *flags, updates, output=tmp_path / name)
    assert (tmp_path / "parts/params.best").read_bytes() == (tmp_path / "whole/params.best").read_bytes()


def test_forgetting_shapes_changes_no_result(tune, tmp_path, monkeypatch):
    from sockeye_graph.training import module

    graphs = ({"nodes": ["a"] * size, "edges": [[0, 1, "x"]], "text": "b " * size} for size in (2, 6, 10, 14))
    corpus, bound, switch = "\n".join(map(json.dumps, graphs)), [], module.ForgettingModule.switch_bucket

    def counting(self, *arguments):
        switch(self, *arguments)
        bound[-1] = max(bound[-1], len(self._buckets))

    monkeypatch.setattr(module.ForgettingModule, "switch_bucket", counting)
    for kept in (99, 2):
        monkeypatch.setattr(module, "_KEPT_SHAPES", kept)
        bound.append(0)
        tune(corpus, "--batch-size", 1, "--max-num-epochs", 2, output=tmp_path / str(kept))
    assert bound[0] > bound[1] == 2
    assert (tmp_path / "2/params.best").read_bytes() == (tmp_path / "99/params.best").read_bytes()


def test_other_checkpoints_are_refused(tune, tmp_path):
    source = shutil.copytree(T5, tmp_path / "t5")
    (source / "model.safetensors").rename(source / "pytorch_model.bin")
    assert "only pickled weights" in tune(SAMPLES["amr"], source=source, status=1).err
    (source / "config.json").write_text('{"model_type": "bart"}')
    assert "the architecture bart" in tune(SAMPLES["amr"], source=source, status=1).err


def test_a_wrong_name_and_no_network(banks, tmp_path):
    flags = "-s", banks[1], "-vs", banks[1], "-o", tmp_path / "model", "--pretrained"
    assert "check the name" in error_of("train", *flags, "no such name")
    env = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    assert "cannot be reached" in spawn("train", *flags, "google-t5/t5-small", env=env, text=True).stderr
