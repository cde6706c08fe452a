"""Corpora as other tools lay them out are read, or named in an error."""

import json

import pytest
from support.commands import error_of, run
from support.samples import facts

from sockeye_graph import read_graphs

PENMAN = '(w / want-01 :ARG0 (g / goat :name (n / name :op1 "Old Tom")) :ARG1 (r / rest-01 :ARG1 g))'
POINTERS = (
    "( <pointer:0> want-01 :ARG0 ( <pointer:1> goat :name ( <pointer:2> name :op1 <lit> Old Tom </lit> ) ) "
    ":ARG1 ( <pointer:3> rest-01 :ARG1 <pointer:1> ) )"
)
TEXT = "Old Tom wants to rest."
QUOTED = '"' + PENMAN.replace('"', '""').replace(" :ARG1", "\n  :ARG1") + '"'


@pytest.mark.parametrize(
    "content, name",
    [
        (json.dumps({"amr": PENMAN, "text": TEXT}), "a.jsonl"),
        (json.dumps({"sent": TEXT, "amr": POINTERS}), "a.jsonl"),
        (json.dumps([{"id": 1, "graph": f"# ::snt {TEXT}\n{PENMAN}"}], indent=1), "a.json"),
        (f"id,graph,sentence\n7,{QUOTED},{TEXT}\n", "a.csv"),
        (f"text\tamr\n{TEXT}\t{POINTERS}\n", "a"),
        (f"# ::snt {TEXT}\n{POINTERS}\n", "a"),
    ],
)
def test_an_amr_in_a_field_is_that_amr(write, content, name):
    assert read_graphs(write(content, name)) == read_graphs(write(f"# ::snt {TEXT}\n{PENMAN}", "plain"))


def test_a_bad_amr_in_a_field_is_an_error_at_its_record(write):
    path = write("".join(json.dumps({"amr": amr}) + "\n" for amr in (PENMAN, PENMAN[:-1])))
    assert f"{path}:2: unbalanced brackets" in error_of("prepare", "-s", path)


def test_one_of_two_amrs_must_be_chosen(write):
    path = write(json.dumps({"gold": PENMAN, "parsed": "(g / goat)"}))
    assert "gold and parsed" in error_of("prepare", "-s", path)
    assert read_graphs(path, skip_columns=["gold"])[0].nodes == ("goat",)


def test_cells_in_brackets_are_no_amr(write):
    assert facts(write("name,wanted\nCook,(m / f)\n", "a.csv")) == ["Cook | wanted | (m / f)"]


@pytest.mark.parametrize(
    "content, first",
    [
        ("Orm Tower\tlocation\tHarnby\nHarnby\tcountry\tEbbeland\n", "Orm Tower | location | Harnby"),
        ("goat\teats\thay\nbee\teats\tnectar\n", "goat | eats | hay"),
        ("0017\t_part_of\t0020\n0031\t_hypernym\t0044\n", "0017 | part of | 0020"),
    ],
)
def test_triples_with_no_header_keep_the_first(write, content, first):
    path = write(content, "train.txt")
    assert (facts(path), len(read_graphs(path))) == ([first], 2)


def test_a_header_is_not_taken_for_a_triple(write):
    assert facts(write("head\trelation\ttail\ngoat\thas\ttail\nbee\thas\thead\n")) == ["goat | has | tail"]
    assert facts(write("animal\tcolour\tfood\ngoat\twhite\thay\nbee\tyellow\tnectar\n"))[0] == "goat | colour | white"


def test_jointgts_layout(write):
    entry = {"kbs": {"W0": ["Orm Tower", "the tower", [["city", "Harnby"], ["height", "82 m"]]]}, "text": ["a", "b"]}
    path = write(json.dumps([entry], indent=1))
    assert facts(path) == ["Orm Tower | city | Harnby", "Orm Tower | height | 82 m"]
    assert read_graphs(path)[0].references == ("a", "b")


def test_conllu_plus_has_the_columns_that_it_declares(write):
    rows = "1\tnsubj\tOwls\t2\t*\n2\troot\thunt\t0\t*\n\n"
    first, second = read_graphs(write(f"# global.columns = ID DEPREL FORM HEAD PARSEME:MWE\n{rows}{rows}"))
    assert first == second and (first.nodes, first.edges) == (("Owls", "hunt"), ((1, 0, "nsubj"),))


@pytest.mark.parametrize(
    "content, name, cause",
    [
        ('{"src": "( want :arg0 ( boy ) )", "tgt": "A boy wants."}', "a", "linearised AMR"),
        ("source,text\nwant :ARG0 boy,A boy wants.\n", "a.csv", "linearised AMR"),
        ('{"in": "<H> Ur <R> river <T> Tarn", "out": "Ur is on the Tarn."}', "a", "linearised triples"),
        ('[{"relations": [[["Ur"], "in", ["Iraq"]]], "entities": [["Ur"]], "text": "<ENT_0>"}]', "a", "CycleGT"),
        ('{"tokens": ["Owls", "hunt"], "head": [2, 0], "deprel": ["nsubj", "root"], "text": "x"}', "a", "CoNLL-U"),
        ("Seeds .\tsorter ; scale\t<method> <material>\t1 0 0\n" * 2, "a.tsv", "AGENDA"),
        ("Ada\tbirthPlace\tLondon\nAlan\tfield\tLogic\n", "a.tsv", "subject, predicate, object"),
        ("Ada\tbirthPlace\tLondon\tsure\nLondon\tcountry\tUK\tlikely\n", "a.tsv", "must name the columns"),
        (f"{TEXT}\t{PENMAN}\nIt rains.\t(r / rain-01)\n", "a.tsv", "must name the columns"),
        ("# global.columns = ID FORM UPOS\n1\tOwls\tNOUN\n", "a", "lacks HEAD and DEPREL"),
    ],
)
def test_other_layouts_are_named(write, content, name, cause):
    assert cause in error_of("prepare", "-s", write(content, name))


def test_a_folder_leaves_out_its_readme_and_no_data(write, tmp_path):
    for name in ("README", "readme.en.md", "README_de.txt"):
        write("About the data.\n", name)
    write('{"nodes": ["a"], "edges": []}\n', "readme_counts.jsonl")
    assert [line["nodes"] for line in run("prepare", "-s", tmp_path).objects] == [["a"]]
