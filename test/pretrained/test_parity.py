"""T5 and BART against what transformers gave for the same weights: see test/pretrained/make.py."""

import json
import shutil

import numpy as np
import pytest
from support.commands import ROOT, run

from sockeye_graph import SetupError, Translator, read_graphs
from sockeye_graph.pretrained.checkpoint import Checkpoint

import sockeye_graph.decoders.registration  # noqa: F401  # isort: skip
import mxnet as mx  # isort: skip

FOLDER = ROOT / "test/pretrained"
FIGURES = json.loads((FOLDER / "figures.json").read_text())


class Untrained:
    """A model folder with the checkpoint's weights and fresh adapters."""

    def __init__(self, name, folder, *flags):
        self.pairs, source = FIGURES[name]["pairs"], name if "/" in name else FOLDER / name
        try:
            checkpoint = Checkpoint(str(source))
        except SetupError as error:
            pytest.skip(str(error))
        self.names = {id: piece for piece, id in checkpoint.pieces.ids.items()}
        self.end = self.pairs[0]["target"][-1]
        for side, file in enumerate(("source", "target")):
            (folder / file).write_text("".join(pair["texts"][side] + "\n" for pair in self.pairs))
        data = "-s", folder / "source", "-t", folder / "target", "-vs", folder / "source", "-vt", folder / "target"
        run("train", *data, "-o", folder / "model", "--pretrained", source, "--max-updates", 0, "--use-cpu", *flags)
        greedy = {"beam_size": 1, "no_repeat_ngram": 0, "coverage_penalty": 0}
        self.translator = Translator(folder / "model", max_output_length=16, use_cpu=True, **greedy)
        self.ensemble, self.graphs = self.translator._ensemble, read_graphs(folder / "source")
        [self.member], self.codec = self.ensemble.members, self.ensemble.codec
        [batch] = self.ensemble._batches(list(map(self.codec.pipeline, self.graphs)), self.codec)
        self.source = batch.source[np.argsort(batch.indices)]
        self.chosen, self.parameters = self.ids(FIGURES[name]["chosen"]), mx.nd.load(str(folder / "model/params.best"))
        self.fed = np.zeros((len(self.pairs), max(len(pair["target"]) for pair in self.pairs)))
        for row, pair in zip(self.fed, self.pairs, strict=True):
            row[: len(pair["target"])] = [2, *self.ids(pair["target"][:-1])]

    def ids(self, theirs):
        return [3 if id == self.end else self.codec.target_vocab.ids[self.names[id]] for id in theirs]

    def logits_at_once(self):
        member, nodes, steps = self.member, self.source.shape[1], self.fed.shape[1]
        ids, more = member.split_source(mx.sym.var("source"))
        lengths = (ids > 0).sum(axis=(1, 2))
        encoded = member.encoder.encode(*member.embedding_source.encode(ids, lengths, nodes), **more)
        hidden, _ = member.decoder.decode_sequence(
            *encoded, *member.embedding_target.encode(mx.sym.var("fed"), 0, steps)
        )
        arrays = {name.removeprefix("arg:"): array for name, array in self.parameters.items()}
        [logits] = member.output_layer(hidden).eval(
            source=mx.nd.array(self.source), fed=mx.nd.array(self.fed), **arrays
        )
        return logits.asnumpy()[:, :, self.chosen]

    def logits_by_step(self):
        """Up to a constant for each step."""
        (states, _), logits = self.member.start(self.source), []
        for step, words in enumerate(self.fed.T, 1):
            rows = mx.nd.arange(len(words))
            inputs = [*states, rows.reshape((-1, 1)), rows]
            probabilities, _, states = self.member.step(mx.nd.array(words), self.source.shape[1], step, inputs)
            logits.append(np.log(probabilities.asnumpy()[:, self.chosen]))
        return np.stack(logits, axis=1)


@pytest.mark.parametrize("name", [pytest.param(n, marks=pytest.mark.slow if "/" in n else ()) for n in FIGURES])
def test_ids_logits_and_greedy_text_are_those_of_transformers(name, tmp_path):
    model = Untrained(name, tmp_path)
    at_once, by_step = model.logits_at_once(), model.logits_by_step()
    for row, (pair, result) in enumerate(zip(model.pairs, model.translator.translate(model.graphs), strict=True)):
        assert model.source[row, :, 0][model.source[row, :, 0] > 0].tolist() == model.ids(pair["source"])
        expected = np.array(pair["logits"])
        np.testing.assert_allclose(at_once[row, : len(expected)], expected, atol=1e-3, rtol=0)
        assert np.ptp(by_step[row, : len(expected)] - expected, axis=1).max() < 1e-3
        assert result.text.split() == pair["greedy"].split()
    shutil.rmtree(tmp_path / "model")


@pytest.mark.parametrize("name", ["plain", "bart"])
def test_fresh_adapters_change_nothing(name, tmp_path_factory):
    adapted, plain = (Untrained(name, tmp_path_factory.mktemp(name), *flags) for flags in ([], ["--no-graph-adapter"]))
    assert len(adapted.parameters) > len(plain.parameters)
    assert (adapted.logits_at_once() == plain.logits_at_once()).all()
