import json
from decimal import Decimal

import numpy as np
import pytest
from support.commands import ROOT, error_of, prepare, run
from support.samples import TRIPLES, facts, webnlg

from sockeye_graph import read_graphs
from sockeye_graph.formats.base import ReadSettings
from sockeye_graph.formats.objects import checked, records_of
from sockeye_graph.values.forms import spelling

CASES = ROOT / "test/cases"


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


def test_the_order_of_triples_changes_no_placeholder(write):
    triples = [["a", "p", "b"], ["a", "q", "c"], ["c", "r", "d"]]
    path = write("\n".join(json.dumps({"triples": order}) for order in (triples, triples[::-1])))
    one, other = prepare(path, "--preset", "triples")
    assert one["entities"] == other["entities"] and len(one["entities"]) == 7


def test_values_are_read_as_they_were_given():
    lines = (CASES / "values.jsonl").read_text().splitlines()
    for graph, line in zip(read_graphs(CASES / "values.jsonl"), lines, strict=True):
        assert graph.nodes[1] == str(json.loads(line, parse_float=str)["triples"][0][2]).strip('"').replace("F", "f")


def test_pythons_values_and_missing_ones():
    given = True, np.float32(2.5), np.int64(7), np.bool_(False), Decimal("3.10"), 1e-7, None, float("nan"), "", '""'
    graph = checked(records_of([[("a", "has", value) for value in given]], ReadSettings()))[0]
    assert graph.nodes == ("a", "true", "2.5", "7", "false", "3.10", "0.0000001")


def test_names_keep_their_brackets_only_to_tell_them_apart(write):
    one = read(write, ["Mercury_(planet)", "near", "Sun_(star)"], ["Sun_(star)", "has", "Mercury_(element)"])
    assert list(map(spelling, one.terms)) == ["Mercury (planet)", "Sun", "Mercury (element)"]


def test_iris_without_brackets(write):
    assert facts(CASES / "bare-iris.jsonl") == ["Ola Velmor | birth place | Tarnwick"]
    site = "http://example.org/about/us"
    graph = read(write, ["dbr:Ola_Velmor", "dbo:website", site], ["Ola_Velmor", "source", f"{site}.pdf"])
    assert graph.nodes == ("Ola Velmor", site, f"{site}.pdf")


@pytest.mark.parametrize("keys", ["subject predicate object", "sub rel obj", "Head Relation Tail"])
def test_parts_go_by_their_keys(write, keys):
    parts = dict(reversed(list(zip(keys.split(), "abc", strict=True))))
    assert facts(write(json.dumps({"triples": [parts]}))) == ["a | b | c"]


@pytest.mark.parametrize(
    "name, references", [("hub-export.jsonl", 2), ("named-parts.jsonl", 1), ("indented-object.json", 1)]
)
def test_other_layouts(name, references):
    [graph] = read_graphs(CASES / name)
    assert len(graph.edges) == 1 and len(graph.references) == references


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_a_list_under_a_key(write, indent):
    item = {"tripleset": [["a", "b", "c"]], "annotations": {"source": ["x", "y"], "text": ["one", "two"]}}
    graphs = read_graphs(write(json.dumps({"version": 1, "data": [item, item]}, indent=indent)))
    assert [graph.references for graph in graphs] == [("one", "two")] * 2


def test_an_object_that_goes_on_in_the_next_line(write):
    assert facts(write('{"triples": [\n["a", "b", "c"]]}')) == ["a | b | c"]


def test_with_no_text_the_keys_are_listed(write):
    path = write('{"triples": [["a", "b", "c"]], "story": "a is c"}')
    assert "its keys are triples, story" in error_of("evaluate", "-r", path, "-i", write("a\n", "texts"))
    assert prepare(path, "--sentence-key", "story")[0]["target"] == "a is c"


def test_markup_in_a_text_and_the_enriched_release(write):
    assert read_graphs(CASES / "inline.xml")[0].text == "Tarnwick is not closed."
    lex = "<lex><references><reference>a</reference></references><text>a is c</text><template>X</template></lex>"
    assert read_graphs(write(f"<entries><entry><mtriple>a|b|c</mtriple>{lex}</entry></entries>"))[0].text == "a is c"


def test_unmarked_texts_are_english(write):
    flags = "-r", CASES / "unmarked-english.xml", "-i", CASES / "unmarked-english.hyp", "--json"
    assert "(cy, en)" in error_of("evaluate", *flags)
    for language, bleu in (("cy", 15.62), ("en", 100)):
        assert round(json.loads(run("evaluate", *flags, "--language", language).out)["systems"][0]["bleu"], 2) == bleu
    assert "no text is in ru; the languages are cy, en" in error_of("evaluate", *flags, "--language", "ru")
    assert "none is marked" in error_of("prepare", "-s", write(TRIPLES), "--language", "ru")


def test_names_without_spaces_get_their_placeholders():
    for graph in prepare(CASES / "unspaced.jsonl", "--preset", "triples"):
        assert graph["target"].count("<entity") == 2


def test_files_come_in_natural_order(write, tmp_path):
    for name in ("10.jsonl", "2.jsonl", "license_plates.jsonl"):
        write(json.dumps({"triples": [[f'"{name}"', "is", "data"]]}), name)
    write("Apache", "LICENSE.txt")
    assert [graph.nodes[0] for graph in read_graphs(tmp_path)] == ["2.jsonl", "10.jsonl", "license_plates.jsonl"]
