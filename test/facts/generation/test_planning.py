"""Planning through real models."""

import json

import numpy as np
import pytest
from safetensors.numpy import load_file
from support.commands import ROOT, error_of, run

from sockeye_graph import SetupError, Translator, check, read_graphs
from sockeye_graph.facts.checks.judge import Entailment
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.system.runtime import mx

TINY = "--num-embed 8 --graph-num-hidden 8 --num-layers 1:1 --transformer-attention-heads 2 --max-updates 1 --use-cpu"
FACTS = [("Kesby_Mill", f"{kind} count", number) for number, kind in enumerate("abcdefghijkl", 101)]
RECORDS = [
    {
        "triples": [["Ur", "mayor", "Ola"], ["Ur", "area", n]],
        "text": f"The mayor of Ur is Ola. Its area is {n}, as a town.",
    }
    for n in range(12)
]


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planning")
    (folder / "data").write_text("\n".join(map(json.dumps, RECORDS)))
    result = run("train", "-s", folder / "data", "-vs", folder / "data", "-o", folder / "model", *TINY.split())
    assert "Training on 36 pairs" in result.err  # each record, and its two parts
    return folder / "model"


@pytest.fixture(scope="module")
def released(data):
    return data / "models/webnlg-2017-five-epochs.zip"


def test_training_notes_the_models_statistics(untrained):
    statistics = ModelFolder(untrained).codec.statistics
    assert (statistics.is_english, statistics.most_facts, statistics.predicates) == (True, 2, ["area", "mayor"])
    assert statistics.lexicalizations == {"its area is": "area", "mayor of is": "mayor"}
    assert statistics.kinds == ["town"]


def test_even_an_untrained_ensemble_says_every_fact(untrained, write):
    flags = (
        "-m",
        untrained,
        untrained,
        "-i",
        write(json.dumps({"id": "mill", "triples": FACTS})),
        "--output-type",
        "json",
    )
    result = run("translate", *flags)
    [line] = result.objects
    assert line["id"] == "mill" and line["checks"] == ["values"]
    assert [fact["object"] in line["translation"][slice(*fact["span"])] for fact in line["facts"]] == [True] * 12
    assert "12 facts in 1 text: 12 literal, 0 doubtful" in result.err
    own = run("translate", *flags, "--no-plan")
    assert all(fact["doubtful"] for fact in own.objects[0]["facts"]) and "12 doubtful" in own.err


def test_other_graphs_are_not_planned(models, write):
    flags = "translate", "-m", models[0], "-i", write('{"nodes": ["dog"], "edges": []}'), "--source-format", "jsonl"
    assert "facts in" not in run(*flags).err and "--plan is for triples and AMR" in error_of(*flags, "--plan")


def test_a_papers_preset_trains_on_no_parts_of_graphs(write, tmp_path):
    corpus = write("\n".join(map(json.dumps, RECORDS)))
    flags = "--preset amr-g2s --num-embed 8 --graph-num-hidden 8 --rnn-num-hidden 8 --max-updates 1 --use-cpu"
    assert "on 12 pairs" in run("train", "-s", corpus, "-vs", corpus, "-o", tmp_path / "m", *flags.split()).err


def test_a_released_model_with_nbest_sampling_and_attention(released):
    graph = [("Tarnwick", "country", "Norland"), ("Tarnwick", "leaderName", "Ola_Velmor"), *FACTS[:4]]
    [result] = Translator(released, nbest_size=3).translate([graph])
    assert len({each.text for each in result.nbest}) == 3 and not all(fact.literal for fact in result.facts)
    assert result.attention.shape == (len(result.text.split()), len(result.nodes))
    np.testing.assert_allclose(result.attention.sum(axis=1), 1, rtol=1e-4)
    assert Translator(released).translate([graph[::-1]])[0].text == result.text
    samples = [each.text for each in Translator(released, sample=0, seed=1).translate([graph] * 4)]
    texts = [*samples, *(each.text for each in result.nbest)]
    assert len(set(samples)) > 1 and all(verdict.ok for verdict in check([graph] * 7, texts, checker=None))


def test_both_checks_give_each_case_its_verdict():
    try:
        verdicts = check(read_graphs(ROOT / "test/cases/checks.jsonl"))
    except SetupError as error:
        pytest.skip(str(error))
    assert [verdict.id for verdict in verdicts if verdict.ok] == ["right", "right-boolean"]
    assert min(each.score for each in verdicts if each.ok) > max(each.score for each in verdicts if not each.ok)
    assert verdicts[0].checks == ("values", "meaning")


def test_the_judges_single_step_is_the_decoders():
    figures = json.loads((ROOT / "test/pretrained/figures.json").read_text())["gated"]
    judge = Entailment.named(str(ROOT / "test/pretrained/gated"), mx.cpu())
    ids = np.array([[*figures["pairs"][0]["source"], 1, 1]]) + 4
    output = load_output(ROOT / "test/pretrained/gated")[figures["chosen"]]
    logits = judge.first_states(ids, [ids.shape[1] - 2]) @ output.T
    np.testing.assert_allclose(logits[0], figures["pairs"][0]["logits"][0], atol=1e-3)


def load_output(folder):
    return next(
        arrays["lm_head.weight"]
        for path in folder.glob("*.safetensors")
        if "lm_head.weight" in (arrays := load_file(path))
    )
