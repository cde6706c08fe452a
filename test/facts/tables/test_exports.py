"""Each case of test/cases/tables, and more of the same kinds."""

import csv
import json
import sys
from datetime import date, datetime, time, timedelta

import pandas as pd
import pytest
from openpyxl import Workbook
from support.commands import ROOT, error_of, run
from support.samples import facts

from sockeye_graph import InputError, check, read_graphs
from sockeye_graph.facts.tables.number_formats import shown

CASES = ROOT / "test/cases/tables"


def everything(path, **options):
    lines = []
    for graph in read_graphs(path, **options):
        own = [f"{graph.nodes[a]} > " * bool(a) + f"{predicate}={graph.nodes[b]}" for a, b, predicate in graph.edges]
        lines.append(f"{graph.nodes[0]}: {', '.join(own)}".strip())
    return " / ".join(lines)


READ = {
    "avoid-column.csv": ("Drug Zeta: avoid=alcohol", ""),
    "code-as-date.csv": ("Bolt: part=1234-00-00", ""),
    "csv-columns.csv": ("Edo Marrin: subject=Chemistry, property=grade, value=B, teacher=Tove Rask", ""),
    "flags-text.csv": ("Moss Apron: in stock=true, is featured=false", ""),
    "graphml.graphml": ("Harnby: river=Osk", ""),
    "hash-header.csv": ("Flat A: # of rooms=3, city=Oslo / Flat B: # of rooms=4, city=Rome", ""),
    "header.xlsx": ("Fenwick Stool: colour=teal", "1 line above the header (Stock list Spring edition)"),
    "id-first.tsv": ("Lamp: city=Oslo, price=3, color=red", "1 column that is no fact (id)"),
    "jsonld.jsonld": (
        "Fenwick Stool: color=teal, offers=something, type=Product, something > price=48.00, "
        "something > price currency=EUR, something > type=Offer",
        "",
    ),
    "languages.ttl": ("Oat Bar: allergen=milk, vegan=false", "1 value in another language (de)"),
    "markdown.txt": ("Anna Berg: city=Oslo", ""),
    "missing-text.csv": ("Harnby: river=Osk", "(the numbers of the rows); 1 missing value (NA)"),
    "missing.csv": ("Ola Velmor: / Ola Velmor:", "2 missing values (N/A, NaN)"),
    "named-index.csv": ("Harnby: population=4100, river=Osk", ""),
    "named-total.csv": ("Total: founded=1924 / Shell: founded=1907, ceo=Ann", ""),
    "parquet.parquet": ("Harnby: population=4100", ""),
    "pasted.txt": (
        "Lamp: qty.=4, in stock=yes, 2023=12, number of years with the company=3 / Desk: qty.=2, in stock=no, 2023=9",
        "",
    ),
    "rdf-literals.ttl": ("Harnby: postcode=04012, tolerance=0.00000025", ""),
    "row-numbers.csv": ("Harnby: population=4100 / Welmouth: population=880", "(Unnamed: 0)"),
    "sparql-json.json": ("Mount Ebbe: height=1412", ""),
    "sparql-table.csv": ("Harnby: river=Osk", "(town, river)"),
    "triples-with-unit.csv": ("Lamp: weight=6 kg", ""),
    "xlsx-error-cell.xlsx": ("Lamp: / Desk: price=9", "1 missing value (#N/A)"),
    "xlsx-escapes.xlsx": ("Quill Ferries: address=4 Eel Lane Welmouth", ""),
    "xlsx-formats.xlsx": ("Acme: phone=5551234567, zip=123456789, revenue=2500000, result=500 loss", ""),
    "xlsx-hidden-cells.xlsx": ("Lamp: price=19", "1 hidden row; 1 hidden column"),
    "xlsx-hidden.xlsx": ("Fenwick Stool: colour=teal", "1 hidden sheet"),
    "xlsx-merged.xlsx": ("Harnby: county=Oskshire, population=4100 / Welmouth: county=Oskshire, population=880", ""),
    "xlsx-numbers.xlsx": ("Quill Ferries: revenue=2400000, phone=5550104477", ""),
    "xlsx-times.xlsx": ("Grey Tern: departure=12.09.2023 07.40", ""),
    "xlsx-two-sheets.xlsx": ("Lamp: price=19 / Desk: price=90", "1 other sheet, which --sheet picks (More)"),
    "year-index.csv": ("something: year=2019, gdp=5, pop=6 / something: year=2020, gdp=7, pop=8", ""),
}
NAMED = {
    "apoc.jsonl": "Neo4j's JSON",
    "deep.ttl": "nested too deeply",
    "graph-csv.csv": "Neo4j's CSV",
    "ods.ods": "OpenDocument file, such as .ods, which cannot be read; save it as",
    "shopify.csv": ":3: the row has no Title, and goes on from the one above, which has the same Handle",
    "totto.jsonl": "ToTTo",
    "wikibio.box": "WikiBio",
    "wikidata-json.json": "Wikidata's entity JSON",
    "xlsx-placeholder.xlsx": ":2: the formula in C2 has no result",
    "xlsx-strict.xlsx": "Strict Open XML",
}


@pytest.mark.parametrize("name", READ)
def test_read_under_any_name_with_one_line_for_what_is_left_out(name, write, caplog):
    expected, left_out = READ[name]
    assert everything(write((CASES / name).read_bytes())) == expected
    assert len(caplog.messages) == bool(left_out) and left_out in caplog.text


@pytest.mark.parametrize("name", NAMED)
def test_named(name, write):
    assert NAMED[name] in error_of("prepare", "-s", write((CASES / name).read_bytes()))


IRI = "http://example.org/"


@pytest.mark.parametrize(
    "content",
    [
        f"<{IRI}Harnby> <{IRI}river> <{IRI}Osk> <{IRI}graph> .",
        f"@prefix : <{IRI}> .\n:graph {{ :Harnby :river :Osk }}",
        f'<?xml version="1.0"?>\n<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{IRI}">\n'
        f'<rdf:Description rdf:about="{IRI}Harnby"><river rdf:resource="{IRI}Osk"/></rdf:Description></rdf:RDF>',
        json.dumps({"@context": {"@vocab": IRI}, "@graph": [{"@id": f"{IRI}Harnby", "river": "Osk"}]}),
        f'?town\t?townLabel\t?river\n<{IRI}Q1>\t"Harnby"@en\t<{IRI}Osk>\n',
        "Towns,2024,\nname,river,note\nHarnby,Osk,\nHarnby,Osk,-\n",
        "# exported, with care\nname;river\nHarnby;Osk\n",
        "town | river\n--- | ---\nHarnby | Osk\n",
    ],
)
def test_other_spellings_of_one_fact(write, content):
    assert facts(write(content)) == ["Harnby | river | Osk"]


@pytest.mark.parametrize(
    "content, cause",
    [
        ('{"@context": "https://example.org/context.json", "name": "Ur"}', "is never fetched"),
        ('{"@context": {"x": {"@id": "a:x", "@context": "file:///c.json"}}, "x": {"y": 1}}', "is never fetched"),
        ('{"town": {"0": "Ur", "1": "Orsk"}, "area": {"0": 5, "1": 7}}', "a table by columns"),
        ("~id,~from,~to,~label\n1,a,b,c\n", "Gremlin's CSV"),
        ('<?xml version="1.0"?>\n<sparql xmlns="a">\n</sparql>', "SPARQL results in XML"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "an .xls workbook"),
        ("Title\n\nname,area\n", ":3: the table has a header and no rows"),
        ("Anna,34,Oslo\nBo,41,Rome\n", ":1: the first row must name the columns"),
    ],
)
def test_other_errors(write, content, cause):
    assert cause in error_of("prepare", "-s", write(content))


@pytest.mark.parametrize("name, library", [("parquet.parquet", "pyarrow"), ("graphml.graphml", "networkx")])
def test_a_missing_extra_is_named(monkeypatch, name, library):
    monkeypatch.setitem(sys.modules, library, None)
    assert f"needs {library}" in error_of("prepare", "-s", CASES / name)


def test_decimal_commas_and_years_as_headers(write):
    assert facts(write("Ort;Preis, netto;2023\nUr;1.234,5;3\n")) == ["Ur | preis, netto | 1234.5", "Ur | 2023 | 3"]
    assert facts(write("country,2019,2020\nUr,1950,1960\n")) == ["Ur | 2019 | 1950", "Ur | 2020 | 1960"]


def test_a_long_cell(write):
    assert len(read_graphs(write(f"name,note\nUr,{'a' * 140_000}\n"))[0].nodes[1]) == 140_000


def test_only_sums_make_a_row_of_totals(write):
    rows = 'name,sales,share\nUr,"$1,200",0.5\nOrsk,$34,0.3\n'
    assert len(read_graphs(write(rows + 'Total,"$1,234",0.4\n'))) == 2
    assert len(read_graphs(write(rows + "Total,$900,\n"))) == 3


@pytest.mark.parametrize(
    "value, style, text",
    [
        (-500, '#,##0" profit";#,##0" loss"', "500 loss"),
        (-500, '0" profit";[Red]0', "-500"),
        (-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$1,234.50"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "0"),
        (19.5, "#,##0.00\\ [$€-407]", "19.50 €"),
        (0.5, "# ?/?", "0.5"),
        (1500, "#,##0,", "1500"),
        (1500, "0.0E+00", "1500"),
        (timedelta(hours=26, minutes=10), "[h]:mm", "26:10"),
        (time(19, 5), "h:mm AM/PM", "7:05 PM"),
        (datetime(2021, 4, 3), "dd/mm/yy", "2021-04-03"),
        (datetime(2021, 4, 3), "mmmmm", "2021-04-03"),
    ],
)
def test_number_formats(value, style, text):
    assert shown(value, style) == text


def test_sheets(tmp_path):
    assert everything(CASES / "xlsx-two-sheets.xlsx", sheet="more") == "Chair: price=5"
    with pytest.raises(InputError, match="no visible sheet is called 'Sheet'; there are Catalogue"):
        read_graphs(CASES / "xlsx-hidden.xlsx", sheet="Sheet")
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in (["name", "cost", "since"], ["Ur", 5, date(2020, 1, 2)]):
        sheet.append(row)
    sheet["B2"].number_format = ";;;"
    book.save(tmp_path / "book")
    assert everything(tmp_path / "book") == "Ur: since=2020-01-02"


def test_a_data_frames_index_and_a_records_lists():
    frame = pd.DataFrame({"open": [True, False]}, index=["Ur", "Orsk"])
    assert [verdict.ok for verdict in check(frame, ["Ur is open.", "Orsk is open."], checker=None)] == [True, False]
    [verdict] = check([{"name": "Warfarin", "avoid": ["aspirin"]}], ["Warfarin."], checker=None)
    assert [fact.object for fact in verdict.facts] == ["aspirin"]


def test_every_row_keeps_its_place_in_a_table_that_is_written(tmp_path):
    def written(name):
        model = ROOT / "test/models/unfinished-2/graph-transformer"
        run("translate", "-m", model, "-i", CASES / name, "-o", tmp_path / "out.csv", "--skip-invalid")
        return list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[1:]

    rows = written("bad-rows.csv")
    assert [row[0] for row in rows] == ["Lamp", "", "", "Desk", "Total", "'=cmd|x", "Chair"]
    assert rows[0][1:4] == ["+47 22 00 00 00", "-3%", "'=1+1"] and rows[3][6] == "b"
    assert [bool(row[4]) for row in rows] == [True, False, False, False, False, True, True]
    reasons = ("has no subject", "is empty", "has no name in the header", "row of totals")
    assert all(reason in row[5] for reason, row in zip(reasons, rows[1:], strict=False))
    assert [row[:2] for row in written("first-row-bad.csv")] == [["", "5"], ["'=Lamp", "19"]]
