"""Names and values on their way through a model."""

import json

import numpy as np
import pytest
from support.commands import ROOT, run

from sockeye_graph import Translator, read_graphs
from sockeye_graph.codec.statistics import CorpusStatistics
from sockeye_graph.codec.vocabulary import EOS
from sockeye_graph.graphs.limits import Limits
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.search.settings import SearchSettings
from sockeye_graph.search.steering import Steering

CASES = ROOT / "test/cases"
TINY = "--num-embed 8 --graph-num-hidden 8 --num-layers 1:1 --transformer-attention-heads 2 --max-updates 0 --use-cpu"


@pytest.fixture(scope="module", params=[True, False])
def released(data, request):
    return Translator(data / "models/webnlg-2017-five-epochs.zip", plan=request.param)


@pytest.mark.parametrize("name", ["values.jsonl", "t5-symbols.jsonl", "units.ttl"])
def test_a_released_model_keeps_values_whole(released, name):
    graphs = read_graphs(CASES / name)
    for graph, result in zip(graphs, released.translate(graphs), strict=True):
        amounts = {"5 (kWh)": "5 kWh", "5 (mW)": "5 mW", "185.0 (centimetre)": " centimetre"}
        assert amounts.get(graph.nodes[1], graph.nodes[1]) in result.text.replace("not waterproof", "false")


def test_a_released_model_keeps_the_unit(released):
    graphs = [[("Tarnwick", "elevation", "300 (feet)")], [("Tarnwick", "elevationInFeet", 300)]]
    assert all("300 feet" in each.text and "metre" not in each.text for each in released.translate(graphs))


def test_constraints_stand_as_whole_words(released):
    graphs = read_graphs(CASES / "constraints.jsonl")
    for graph, result in zip(graphs, released.translate(graphs), strict=True):
        words = [word.rstrip(",.") for word in result.text.split()]
        assert all(f" {phrase.rstrip('.')} " in f" {' '.join(words)} " for phrase in graph.constraints)
        assert len(words) < 30 and result.score < 100


@pytest.mark.parametrize("name, unspelled", [("Tarnwick", []), ("Тарнвик", ["latin"])])
def test_training_sees_which_labels_are_spelled_out(write, tmp_path, name, unspelled):
    corpus = write("\n".join(json.dumps({"triples": [["Tarnwick", "p", n]], "text": f"{name} {n}"}) for n in range(9)))
    run("train", "-s", corpus, "-vs", corpus, "-o", tmp_path / "model", *TINY.split())
    codec = ModelFolder(tmp_path / "model").codec
    graph = codec.encode(codec.pipeline(read_graphs(corpus)[0]), Limits())
    chances = np.ones((1, len(codec.target_vocab)))
    Steering(codec, [graph], SearchSettings(coverage_penalty=1)).steer(chances, chances, np.arange(1))
    assert codec.statistics.unspelled == unspelled and -np.log(chances[0, EOS]) == pytest.approx(2 - len(unspelled))


def test_older_models_are_judged_by_their_vocabulary():
    russian, english, german = map(
        CorpusStatistics.guessed, (["▁в", "▁город", "ом", "▁Ur"], ["▁the", "é"], ["▁der", "▁in"])
    )
    assert "latin" in russian.unspelled and not english.unspelled and english.is_english and not german.is_english
