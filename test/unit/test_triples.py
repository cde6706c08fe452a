import json

import pytest
from support.commands import ROOT, error_of, prepare
from support.samples import TRIPLES, webnlg

from sockeye_graph import read_graphs
from sockeye_graph.transforms.spellings import find_labels, spellings


def read(write, *triples):
    [graph] = read_graphs(write(json.dumps({"triples": triples})))
    return graph


def test_every_format_gives_the_same_graph(write):
    triples = [["Ur_Town", "cityServed", "Ada"], ["Ur_Town", "mayor", "Bo"]]
    iri = "<http://example.org/{}>".format
    files = [
        webnlg((triples, [])),
        json.dumps({"triples": triples}),
        json.dumps([{"tripleset": triples, "annotations": []}], indent=2),
        "".join(" ".join(map(iri, triple)) + " .\n" for triple in triples),
        "@prefix : <http://example.org/> .\n:Ur_Town :mayor :Bo ; :cityServed :Ada .",
    ]
    for content in files:
        [graph] = read_graphs(write(content))
        assert graph.nodes == ("Ur Town", "Ada", "Bo")
        assert graph.edges == ((0, 1, "city served"), (0, 2, "mayor"))


def test_references_and_categories(write):
    graphs = read_graphs(write(TRIPLES))
    assert [(graph.category, len(graph.references)) for graph in graphs] == [("Town", 2), ("Food", 1)]
    assert [graph["target"] for graph in prepare(write(TRIPLES))] == [g.text for g in graphs]


def test_darts_array():
    graphs = read_graphs(ROOT / "test/cases/dart.json")
    items = json.loads((ROOT / "test/cases/dart.json").read_text())
    assert [list(graph.references) for graph in graphs] == [[a["text"] for a in item["annotations"]] for item in items]


def test_labels_become_words(write):
    labels = "Simon_&_Schuster", '"1980-04-23"', '"12.5"^^xsd:double', '"Elm"@en'
    [graph] = read_graphs(write(webnlg(([["HOK_(firm)", "LOCATION", label] for label in labels], []))))
    assert graph.nodes == ("HOK (firm)", "Simon & Schuster", "1980-04-23", "12.5", "Elm")
    assert {label for _, _, label in graph.edges} == {"location"}


def test_repeats_and_loops(write):
    graph = read(write, ["a", "is", "a"], ["a", "has", "b"], ["a", "has", "b"])
    assert (graph.nodes, graph.edges) == (("a", "b"), ((0, 0, "is"), (0, 1, "has")))


@pytest.mark.parametrize("twin", ["ELM", "Elm.", "Ｅｌｍ"])
def test_entities_that_are_spelt_nearly_alike_stay_apart_with_a_warning(write, caplog, twin):
    path = write(json.dumps({"triples": [["Elm", "height", "3"], [twin, "age", "4"]]}))
    assert read_graphs(path)[0].nodes == ("Elm", "3", twin, "4")
    assert caplog.messages == [f"{path}:1: 'Elm' and '{twin}' are read as two entities"]


def test_languages(write):
    path = write(
        "<entries><entry><mtriple>a | b | c</mtriple>"
        '<lex lang="en">one</lex><lex lang="ru">один</lex></entry></entries>'
    )
    assert prepare(path, "--language", "ru")[0]["target"] == "один"
    assert "(en, ru); --language" in error_of("prepare", "-s", path)


@pytest.mark.parametrize(
    "content, cause",
    [
        ('{"triples": [["a", "b"]]}', ":1: a triple must have three parts"),
        (webnlg(([["a", "b"]], [])), "three parts"),
        (TRIPLES[:-40], "cut short"),
        ('<!DOCTYPE x [<!ENTITY a "b">]>\n<entries/>', "declares entities"),
        ("@prefix : <http://example.org/> .\n:a :b", "not valid Turtle"),
    ],
)
def test_errors(write, content, cause):
    assert cause in error_of("prepare", "-s", write(content))


@pytest.mark.parametrize(
    "label, text",
    [
        ("Alan Martin (footballer)", "Alan Martin"),
        ("1932-03-15", "15th of March, 1932"),
        ("1219.0 (metres)", "1,219 metres"),
        ("Abilene, Texas", "Abilene"),
    ],
)
def test_a_mention_is_found_and_spelled_again(label, text):
    [mention] = find_labels(f"It is {text} now.", ["other", label])
    assert mention.label == 1 and spellings(label)[mention.form] == text


def test_the_order_of_triples_changes_no_placeholder(write):
    triples = [["a", "p", "b"], ["a", "q", "c"], ["c", "r", "d"]]
    path = write("\n".join(json.dumps({"triples": order}) for order in (triples, triples[::-1])))
    one, other = prepare(path, "--preset", "triples")
    assert one["entities"] == other["entities"] and len(one["entities"]) == 7
