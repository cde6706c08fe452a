"""One encoding for all references of a graph."""

import json

import pytest
from support.commands import NO_TRANSFORMER_DROPOUT, ROOT, run

from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.training import iterator

SMALL = "--num-embed 8 --num-layers 1:1 --transformer-attention-heads 2 --target-bpe 20"
MODELS = {
    "graph transformer": SMALL,
    "ggnn": f"{SMALL} --encoder ggnn --graph-num-hidden 8 --graph-depth diameter --num-layers 3:1",
    "t5": f"--pretrained {ROOT / 'test/pretrained/plain'} --low-rank 2 --graph-num-hidden 4",
}


@pytest.fixture
def fit(write, tmp_path):
    records = (
        {
            "triples": [["Ada", "see", f"dog {k}"] for k in range(1 + n % 2)],
            "text": [f"Ada {n} " + "to " * k for k in range(1 + n % 4)],
        }
        for n in range(12)
    )
    corpus = write("\n".join(map(json.dumps, records)))

    def fit(name, flags):
        run("train", "-s", corpus, "-vs", corpus, "-o", tmp_path / name, "--batch-size", 8, "--use-cpu", *flags.split())
        return {name: array.asnumpy() for name, array in ModelFolder(tmp_path / name).parameters().items()}

    return fit


@pytest.mark.parametrize("model", MODELS)
def test_it_changes_no_update(fit, monkeypatch, model):
    flags, marked = f"{MODELS[model]} {NO_TRANSFORMER_DROPOUT} --optimizer sgd --max-updates 3", []
    flags += "" if model == "t5" else " --optimizer-params momentum:0"
    mark = iterator.mark_repeats
    monkeypatch.setattr(iterator, "mark_repeats", lambda *arguments: marked.append(mark(*arguments)))
    shared, read = fit("shared", f"{flags} --initial-learning-rate 0.5"), iterator.GraphIterator._read

    def apart(self, indices):
        pairs, _ = read(self, indices)
        return pairs, list(range(len(pairs)))

    monkeypatch.setattr(iterator.GraphIterator, "_read", apart)
    count, separate = len(marked), fit("apart", f"{flags} --initial-learning-rate 0.5")
    assert 0 < count == len(marked)
    assert all(shared[name] == pytest.approx(separate[name], abs=1e-4) for name in shared)


@pytest.mark.parametrize("model", ["graph transformer", "t5"])
def test_it_resumes_exactly(fit, model):
    flags = f"{MODELS[model]} --checkpoint-interval 2 --learning-rate-scheduler-type plateau-reduce --max-updates"
    whole, _, parts = (fit(name, f"{flags} {updates}") for name, updates in (("whole", 6), ("parts", 2), ("parts", 6)))
    assert all((whole[name] == parts[name]).all() for name in whole)
