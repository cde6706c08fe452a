"""Each of our replacements against the part of Sockeye that it replaces."""

import numpy as np
import pytest
from support.commands import run

import sockeye_graph.decoders.registration  # noqa: F401  (loads MXNet)
from sockeye_graph import Translator, read_graphs
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.search.beam import Search
from sockeye_graph.search.shortlist import Shortlist
from sockeye_graph.training.model import GraphTrainingModel

import mxnet as mx  # isort: skip
from sockeye import inference  # isort: skip
from sockeye.model import SockeyeModel  # isort: skip

BEAM, LONGEST = 3, 12
SMALL = "--num-embed 16 --graph-num-hidden 16 --initial-learning-rate 0.02 --max-updates 25 --bucket-width 40 --use-cpu"
SYSTEMS = {
    "ggnn": "--preset amr-g2s --num-layers 2:1 --rnn-num-hidden 16",
    "graph-seq": "--preset graphseq2seq --num-layers 2:1 --rnn-num-hidden 16 --batch-size 16 --batch-type sentence",
    "transformer": "--encoder graph-transformer --decoder transformer --transformer-feed-forward-num-hidden 16",
}


@pytest.fixture(scope="module", params=SYSTEMS)
def pair(request, banks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    for seed in "12":
        flags = f"{SYSTEMS[request.param]} {SMALL} --seed {seed} --checkpoint-interval 25".split()
        run("train", "-s", banks[0], "-vs", banks[1], "-o", folder / seed, *flags)
    return folder / "1", folder / "2"


def sockeyes_own(folders, source, mode):
    """Its modules, step and top-k. It is told only how many columns the source has."""

    class Model(inference.InferenceModel):
        def _get_encoder_data_shapes(self, nodes, rows):
            return [mx.io.DataDesc("source", (rows, nodes, source.shape[2]))]

    models = [Model(SockeyeModel.load_config(f"{f}/config"), f"{f}/params.best", mx.cpu(), BEAM) for f in folders]
    for model in models:
        model.initialize(len(source), source.shape[1], lambda _: LONGEST + 1)
    vocab, penalty = ModelFolder(folders[0]).codec.target_vocab.ids, inference.LengthPenalty()
    search = inference.Translator(mx.cpu(), mode, 0, penalty, 0.0, "all", models, [], vocab)
    nothing, limits = [None] * len(source), mx.nd.full(len(source), LONGEST, dtype="int32")
    return search._translate_nd(mx.nd.array(source), source.shape[1], None, nothing, nothing, limits)


@pytest.mark.parametrize("count, mode", [(1, "linear"), (2, "linear"), (2, "log_linear")])
def test_sockeyes_own_search_gives_our_texts_and_scores(pair, banks, count, mode):
    options = {"beam_size": BEAM, "max_output_length": LONGEST, "ensemble_mode": mode, "use_cpu": True}
    ensemble = Translator(pair[:count], **options)._ensemble
    examples = list(map(ensemble.codec.pipeline, read_graphs(banks[1])))
    [batch], ours = ensemble._batches(examples, ensemble.codec), ensemble._decode(examples, keeps_all=False)
    theirs = sockeyes_own(pair[:count], batch.source, mode)
    for index, expected in zip(batch.indices, theirs, strict=True):
        _, found, _ = ours[index]
        assert found.target_ids == expected.target_ids and found.score == pytest.approx(expected.score, abs=1e-4)
        np.testing.assert_allclose(found.attention_matrix, expected.attention_matrix, atol=1e-4)
    assert len({round(float(each.score), 4) for each in theirs}) > 3


@pytest.mark.parametrize("mode", ["linear", "log_linear"])
def test_scoring_by_step_agrees_with_sockeyes_scorer(pair, banks, monkeypatch, mode):
    translator, graphs = Translator(pair, ensemble_mode=mode, use_cpu=True), read_graphs(banks[1])
    monkeypatch.setattr(Search, "_costs_by_step", None)
    at_once = translator.score(graphs)
    monkeypatch.undo()
    translator._ensemble._needs = translator._ensemble._needs._replace(copies=True)
    monkeypatch.setattr(Search, "_costs_at_once", None)
    assert translator.score(graphs) == pytest.approx(at_once, abs=1e-4) and len(set(at_once)) > 3


def test_the_shortlist_chooses_as_the_whole_vocabulary_does():
    random, rows, words = np.random.default_rng(0), 4 * BEAM, 50
    probabilities = random.dirichlet(np.ones(words), rows).astype(np.float32)
    probabilities[:, 0] = 0
    finished, inactive = (mx.nd.array(random.random(rows) < share, dtype="int32") for share in (0.3, 0.1))
    state = finished, inactive, mx.nd.array(random.random((rows, 1)))

    def scores(chances):
        ruled_out = mx.nd.full((rows, chances.shape[1] - 1), np.inf)
        return inference.UpdateScores()(-mx.nd.array(chances).log(), *state, ruled_out)

    offset, shortlist = mx.nd.arange(0, rows, BEAM, dtype="int32").repeat(BEAM), Shortlist(BEAM)
    theirs = inference.TopK(BEAM, words)(scores(probabilities), offset)
    ours = shortlist(scores(shortlist.choose(probabilities, np.arange(rows), rows)), offset)
    for found, expected in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(found.asnumpy(), expected.asnumpy())


def test_clipping_by_norm_is_sockeyes(train, tmp_path, monkeypatch):
    def parameters(name):
        flags = "--optimizer sgd --initial-learning-rate 1 --gradient-clipping-type norm --gradient-clipping-threshold"
        train(*flags.split(), 0.01 if name != "unclipped" else 1000, output=tmp_path / name)
        return np.concatenate([each.asnumpy().ravel() for each in ModelFolder(tmp_path / name).parameters().values()])

    ours, unclipped = parameters("ours"), parameters("unclipped")
    for name in ("get_global_gradient_norm", "rescale_gradients", "update"):
        monkeypatch.delattr(GraphTrainingModel, name)
    assert ours == pytest.approx(parameters("theirs"), abs=1e-6) and ours != pytest.approx(unclipped, abs=1e-3)
