"""The model that comes with the package. Its T5 comes from the hub."""

import os
import re
from pathlib import Path

import pytest
from support.commands import ROOT, spawn

from sockeye_graph import InputError, SetupError, Translator, check, read_graphs
from sockeye_graph.facts.ready import located
from sockeye_graph.model.folder import ModelFolder


@pytest.fixture(scope="module")
def translator():
    try:
        return Translator()
    except SetupError as error:
        pytest.skip(str(error))


def test_it_is_small():
    assert ModelFolder(located("ready")).path.stat().st_size < 10_000_000


def test_a_table_with_no_training(translator):
    graphs = read_graphs(ROOT / "test/cases/products.csv")
    results = translator.translate(graphs)
    assert all(verdict.ok for verdict in check(graphs, [result.text for result in results], checker=None))
    assert results[0].checks == ("values", "meaning") and sum(fact.literal for fact in results[0].facts) < 3


def test_its_check_of_meaning_can_be_turned_off(translator):
    [result] = Translator(checker=None).translate([[("Ur", "mayor", "Ola")]])
    assert result.checks == ("values",)


def test_checking_needs_no_more_than_the_ready_model_left_in_the_cache(translator, tmp_path):
    from huggingface_hub.constants import HF_HUB_CACHE

    name, revision = "models--google-t5--t5-small", ModelFolder(located("ready")).info.pretrained.revision
    (tmp_path / name / "snapshots").mkdir(parents=True)
    (tmp_path / name / "snapshots" / revision).symlink_to(Path(HF_HUB_CACHE, name, "snapshots", revision))
    env = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    result = spawn("check", "-s", ROOT / "test/cases/slots.csv", env=env, text=True)
    assert "the check of values and meaning" in result.stderr


def test_amr_needs_a_model_of_its_own(translator):
    with pytest.raises(InputError, match="the ready model learned from triples, and cannot read AMR"):
        translator.translate(["(a / apple)"])


@pytest.mark.parametrize(
    "name, right",
    [
        ("booleans.csv", "Terra Lamp is not waterproof."),
        ("direction.csv", "Acme's value for “acquired” is Borex."),
        ("article-text.csv", "an 8-track recorder"),
        ("plural-text.csv", "1 bedroom "),
        ("list-text.jsonl", "Harnby, Oskshire; "),
        ("header-units.csv", "5 mg per kg"),
    ],
)
def test_typed_values_reach_its_texts(translator, name, right):
    text = " ".join(result.text for result in translator.translate(read_graphs(ROOT / "test/cases/tables" / name)))
    assert right in text and not re.search(r"8 min|former employer of Acme|FALSE", text)
