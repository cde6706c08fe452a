import csv
import json
from datetime import date

import pandas as pd
import pytest
from openpyxl import Workbook
from support.commands import ROOT, error_of, prepare, run
from support.samples import facts

from sockeye_graph import InputError, check, read_graphs

CASES = ROOT / "test/cases"
CLEAN = 'name,height,twin_town\nUr,12,"Kesby, Norland"\nOrsk,-3,\n'


def test_a_record_in_each_row():
    drill, lamp = read_graphs(CASES / "products.csv")
    assert drill.nodes[:5] == ("Volt Drill", "cordless drill", "VD_18_X", "1.40 kg", "$89.90 (excl. VAT)")
    assert [edge[2] for edge in lamp.edges] == ["category", "sku", "weight", "price", "waterproof", "made in"]


def test_a_triple_in_each_row(write):
    assert [graph.nodes for graph in read_graphs(CASES / "facts.tsv")] == [
        ("Tarnwick", "Norland", "4210"),
        ("Kesby Mill", "1820"),
    ]
    graphs = read_graphs(write("id,Tail,Relation,Head\n7,b,has,a\n8,d,has,c\n7,c,has,b\n"))
    assert [(graph.origin.id, graph.nodes) for graph in graphs] == [("7", ("a", "b", "c")), ("8", ("c", "d"))]


def test_slots(write):
    [graph] = read_graphs(CASES / "slots.csv")
    assert graph.nodes == ("The Copper Kettle", "pub", "no") and len(graph.references) == 2
    assert facts(write('mr,ref\n"inform(name[Quell], genres[puzzle, action], note[])",a')) == [
        "Quell | genres | puzzle, action"
    ]
    assert "100.00" in run("evaluate", "-r", CASES / "slots.csv", "-i", write(graph.text)).out


@pytest.mark.parametrize(
    "content",
    [
        "name;height;twin_town\nUr;12;Kesby, Norland\nOrsk;-3;\n",
        "sep=;\nNAME;Height;Twin Town\nUr;12;Kesby, Norland\n;;\n\nOrsk;-3\n",
        "name\theight\ttwinTown\nUr\t12\tKesby, Norland\nOrsk\t-3\t\n",
        'Towns of the north,,\n\nname, height, twin town\nUr, 12, "Kesby, Norland"\nOrsk, -3,\n',
        ',name,height,twin_town\n0,Ur,12,"Kesby,\nNorland"\n1,Orsk,-3,\n',
        'height,town,twin_town\n12,Ur,"Kesby, Norland"\n-3,Orsk,\n',
        '[{"name": "Ur", "height": 12, "twin_town": "Kesby, Norland"},'
        ' {"name": "Orsk", "height": -3, "twin_town": null}]',
        CLEAN.encode("utf-16"),
    ],
)
def test_as_people_save_it(write, content):
    options = {"subject_column": "Town"} if "height,town" in str(content) else {}
    assert read_graphs(write(content), **options) == read_graphs(write(CLEAN, "clean"))


@pytest.mark.parametrize(
    "content, cause",
    [
        ("name,area\nUr,1,5\n", ":2: cell 3, '5', has no name"),
        ("name,area\n,5\n", ":2: the record has no subject"),
        ('name,area\nUr,"5\nOrsk,6\n', ":2: not a valid table"),
        ("name,area\nMünd,5\n".encode("cp1252"), ":2: the text is not valid UTF-8; save"),
        ("Ur,5\nOrsk,6\n", ":1: the first row must name the columns"),
        (b"PK\x03\x04 broken", "no readable .xlsx workbook"),
    ],
)
def test_errors(write, content, cause):
    assert cause in error_of("prepare", "-s", write(content, "table.csv"))


def test_sentences_with_commas_are_no_table(write):
    assert read_graphs(write("Well, yes\nOh, no\n"))[0].nodes == ("Well,", "yes")


def test_the_text_column(write):
    path = write("name,area,story\nUr,5,Ur is small.\n")
    assert prepare(path, "--text-column", "story")[0]["target"] == "Ur is small."
    assert "the columns are name, area, story" in error_of("prepare", "-s", path, "--text-column", "tale")


def test_lists_and_nested_objects(write):
    record = {"title": "Quell", "tags": ["a", "b"], "size": {"width": 3.10}, "maker": {"name": "Volt", "city": "Ur"}}
    expected = [
        "Quell | tags | a",
        "Quell | tags | b",
        "Quell | size width | 3.1",
        "Quell | maker | Volt",
        "Volt | city | Ur",
    ]
    assert facts(write(json.dumps(record))) == facts(write(json.dumps({"data": [record]}, indent=1))) == expected


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book = Workbook()
    book.active.append(["Prices"])
    book.active.append(["name", "price", "share", "code", "sold", "since", "open"])
    book.active.append(["Ur", 1234.5, 0.256, 7, date(2021, 3, 9), date(2020, 5, 1), True])
    for column, style in zip("BCDF", ('"$"#,##0.00', "0.0%", "000", "mmmm yyyy"), strict=True):
        book.active[f"{column}3"].number_format = style
    book.save(tmp_path / "book")
    assert read_graphs(tmp_path / "book")[0].nodes == (
        "Ur",
        "$1,234.50",
        "25.6%",
        "007",
        "2021-03-09",
        "May 2020",
        "true",
    )
    book.active["B3"] = "=1+1"
    book.save(tmp_path / "book")
    with pytest.raises(InputError, match="book:3: the formula in B3 has no result"):
        read_graphs(tmp_path / "book")


def test_a_data_frame():
    frame = pd.DataFrame({"name": ["Ur", "Orsk"], "year": [1820, None], "opened": pd.to_datetime([None, "2021-03-09"])})
    for table in (frame, frame.set_index("name")):
        verdicts = check(table, ["a", "b"], checker=None)
        assert [[fact.object for fact in verdict.facts] for verdict in verdicts] == [["1820"], ["2021-03-09"]]


def test_a_table_comes_back_as_a_table(write, tmp_path):
    table = write("name,area,text\n=Ur,5,old\nOrsk,,\n")
    run("translate", "-m", ROOT / "test/models/unfinished-2/graph-transformer", "-i", table, "-o", tmp_path / "out.csv")
    header, first, second = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert header == ["name", "area", "text", "generated_text", "doubtful_facts"]
    assert first[:3] == ["'=Ur", "5", "old"] and "5" in first[3] and not first[3].startswith("=")
    assert second == ["Orsk", "", "", "Orsk.", ""]


def test_fences_and_totals_are_no_records(write):
    assert facts(write(f"```csv\n{CLEAN}Total,9,\n```\n", "a.csv")) == facts(write(CLEAN, "b.csv"))
    assert len(read_graphs(write(f"{CLEAN}Total,9,Paris\n", "c.csv"))) == 3
