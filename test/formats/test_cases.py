"""Kinds of input found in public corpora. The files in test/cases are synthetic."""

import json

import pytest
from support.commands import ROOT, error_of, prepare, run

from sockeye_graph.formats.base import ReadSettings
from sockeye_graph.formats.corpus import Corpus

CASES = ROOT / "test/cases"


@pytest.mark.parametrize(
    "name, target",
    [
        ("date-alignment.amr", "The bridge opened in month_name_0 year_0 ."),
        ("name-alignment.amr", "After lunch , person_0 left ."),
        ("attached-names.amr", "person_0이 loc_0에 갔다."),
        ("root-token.amr", "The kettle is hot ."),
        ("umr.umr", "Bees hum ."),
    ],
)
def test_targets(name, target):
    assert [graph["target"] for graph in prepare(CASES / name)] == [target]


@pytest.mark.parametrize(
    "name, cause",
    [
        ("bracket-trees.txt", "constituency trees"),
        ("chinese-amr.amr", "Chinese AMR"),
        ("two-tops.amr", "two-tops.amr:4"),
        ("bare-punctuation.amr", "quote"),
    ],
)
def test_errors(name, cause):
    assert cause in error_of("prepare", "-s", CASES / name)


def test_senses_with_a_dot_go_and_numbers_stay(write):
    assert prepare(CASES / "dot-senses.amr")[0]["nodes"] == ["uyu", "kedi", ":ARG0"]
    assert prepare(write("(a / amount :value 1.01)"))[0]["nodes"] == ["amount", "1.01", ":value"]


def test_the_sentence_under_another_key(tmp_path):
    path = CASES / "sentence-key.amr"
    assert prepare(path, "--sentence-key", "tok-pt")[0]["target"] == "O gato dorme ."
    message = error_of("train", "-s", path, "-vs", path, "-o", tmp_path / "model")
    assert "tok-pt" in message and "--sentence-key" in message


def test_umr_gives_only_the_sentences_own_graph():
    assert prepare(CASES / "umr.umr", "--no-levi")[0]["nodes"] == ["hum", "bee", "activity"]


def test_features_tell_apart_trees_of_the_same_lemmas():
    past, present = prepare(CASES / "tree-features.conllu", "--node-factors", "feats")
    assert past["nodes"] == present["nodes"] and past["factors"] != present["factors"]
    assert "Number=Plur" in json.dumps(past["factors"])


def test_seven_columns_are_a_tree():
    assert prepare(CASES / "seven-columns.conll")[0]["nodes"] == ["Otters", "swim", ".", "nsubj", "ROOT", "punct"]


def test_a_name_is_not_found_inside_a_latin_word(write):
    [graph] = prepare(write('# ::snt Ann saw Anna\n(p / person :name (n / name :op1 "Ann"))'))
    assert graph["target"] == "person_0 saw Anna"


def test_entities_that_targets_never_spell_give_one_warning(write, train):
    bank = write('# ::snt somebody came\n(p / person :name (n / name :op1 "Ann"))\n\n' * 40)
    assert train("-s", bank, "-vs", bank).err.count("--no-anonymize") == 1
    assert run("prepare", "-s", bank, "--target-bpe", 30).err.count("(40 of 40)") == 1


def test_placeholders_for_labels_give_no_warning_about_anonymising(write):
    facts = write('{"triples": [["Tarnwick", "country", "Norway"]], "text": "Tarnwick is in Norway."}\n' * 5)
    assert run("prepare", "-s", facts, "--preset", "triples").err == ""


def test_a_blank_reference_is_a_missing_one():
    references = CASES / "empty-refs.ref0", CASES / "empty-refs.ref1"
    [system] = json.loads(run("evaluate", "-r", *references, "-i", CASES / "empty-refs.hyp", "--json").out)["systems"]
    assert system["bleu"] == pytest.approx(58.90, abs=0.005)


def test_trees_inside_the_treebanks_outer_bracket(write):
    for trees in ("( (S (NP (DT The) (NN cat)) (VP (VBZ sits))) )", "(ROOT\n  (S\n    (NP (DT The) (NN cat))))"):
        assert "constituency trees" in error_of("prepare", "-s", write(trees))


def test_umrs_generated_concepts_and_empty_entries(write):
    graphs = "(s1x / potkat\n :actor (s1x1 / #Rcp))", "(s2u / umr-empty)", "", '(s4x / a :value "x / #y")', ""
    blocks = (
        f"# :: snt{n}\nWords: a b\n\n# sentence level graph:\n{g}\n\n# alignment:\n" for n, g in enumerate(graphs)
    )
    nodes = [graph and graph.nodes for graph in Corpus(write("\n".join(blocks)), ReadSettings())]
    assert nodes == [("potkat", "#Rcp"), None, None, ("a", "x / #y"), None]
