"""A column has one type, and one column names the rows."""

import json

import pytest
from support.commands import ROOT, error_of, prepare, run
from support.samples import facts

from sockeye_graph import Wording, check, draft_wording, read_graphs
from sockeye_graph.facts.tables.columns import column_of
from sockeye_graph.formats.base import SAMPLE_ROWS
from sockeye_graph.values.headers import words_of

CASES = ROOT / "test/cases/tables"


@pytest.mark.parametrize(
    "header, cells, type, read",
    [
        ("waterproof", "FALSE|False|N|0", "boolean", "false|false|no|false"),
        ("pets", "Y|N", "boolean", "yes|no"),
        ("In stock?", "1|0", "boolean", "true|false"),
        ("hasGarden", "1.0|0.0", "boolean", "true|false"),
        ("children", "1|0", "number", "1|0"),
        ("scored", "1|0", "number", "1|0"),
        ("hemisphere", "N|N", "code", "N|N"),
        ("sex", "F|M", "code", "F|M"),
        ("language", "no|no", "name", "no|no"),
        ("mayor", "Ola|NA|N/A|NaN|NULL|\\N|#N/A|-", "name", "Ola"),
        ("country", "NA|US", "code", "NA|US"),
        ("cc", "NA|DE", "code", "NA|DE"),
        ("state", "NA|TX", "code", "TX"),
        ("rhesus", "+|-", "name", "+|-"),
        ("allergens", "None|milk", "name", "None|milk"),
        ("height", "None|?|5", "number", "None|5"),
        ("part", "1234-00-00|2020-01-02", "code", "1234-00-00|2020-01-02"),
        ("zip", "04012|90210", "code", "04012|90210"),
        ("x", "007|12", "code", "007|12"),
        ("founded", "2008.0|1907", "year", "2008|1907"),
        ("Year", "1970-01-01", "year", "1970"),
        ("born", "1970-01-01", "date", "1970-01-01"),
        ("price", "1999|2005", "number", "1999|2005"),
        ("opened", "25/03/2021|01/02/2021", "date", "2021-03-25|2021-02-01"),
        ("opened", "3/25/2021|1/2/2021", "date", "2021-03-25|2021-01-02"),
        ("opened", "01/02/2021", "date", "01/02/2021"),
        ("opened", "1 Feb 2021|March 3rd, 2021|2021-02-01 00:00:00", "date", "2021-02-01|2021-03-03|2021-02-01"),
        ("order_date", "19,750,110|20011231.0|soon", "date", "1975-01-10|2001-12-31|soon"),
        ("date", "800102|800103", "date", "800102|800103"),
        ("sales to date", "120000|19750110", "number", "120000|19750110"),
        ("start", "19750110|20011231", "number", "19750110|20011231"),
        ("mass", "1e-5|.5|1 200|$-3|about 2|5", "number", "0.00001|0.5|1200|-$3|about 2|5"),
        ("notes", "It is one of the best that we have ever had in stock.", "prose", None),
    ],
)
def test_types(header, cells, type, read):
    column = column_of(words_of(header), cells.split("|"))
    values = [column.fact(cell)[1].label for cell in cells.split("|") if cell not in column.missing]
    assert (column.type, "|".join(values)) == (type, read or cells)


@pytest.mark.parametrize(
    "header, cell, fact",
    [
        ("weight (g)", "1999", "weight | 1999 g"),
        ("length (in)", "12", "length | 12 in"),
        ("dose_mg_per_kg", "5", "dose | 5 mg per kg"),
        ("Weight_in_lbs", "5", "weight | 5 lbs"),
        ("price ($)", "5", "price | $5"),
        ("price_eur", "19", "price | 19 EUR"),
        ("temp_c", "5", "temp | 5 °C"),
        ("duration_min", "5", "duration | 5 min"),
        ("weight (g)", "2 kg", "weight | 2 kg"),
        ("cost_per_km", "2", "cost per km | 2"),
        ("calories_per_100_g", "380", "calories per 100 g | 380"),
        ("min_age", "8", "min age | 8"),
        ("temp_min", "8", "temp min | 8"),
        ("viewers (m)", "6", "viewers (m) | 6"),
        ("speed_km_h", "6", "speed km h | 6"),
        ("rank_nl", "6", "rank nl | 6"),
        ("win %", "0.81", "win % | 0.81"),
    ],
)
def test_a_unit_in_the_header(write, header, cell, fact):
    assert facts(write(f"name,{header}\nUr,{cell}\n")) == [f"Ur | {fact}"]
    assert facts(write(json.dumps({"name": "Ur", header: cell}))) == [f"Ur | {fact}"]


@pytest.mark.parametrize(
    "content, subject",
    [
        ("Employee,Title,City\nAnna Berg,Manager,Oslo", "Anna Berg"),
        ("Who,Title\nAnna Berg,Sales Manager\nBo Rusk,Analyst", "Anna Berg"),
        ("Author,Title\nAnna Berg,Low Tide", "Low Tide"),
        ("order,date,customer\n1001,2020-01-02,Anna Berg", "Anna Berg"),
        ("first_name,last_name,age\nAnna,Berg,34", "Anna Berg"),
        ("made_in,product\nHanoi,Terra Lamp", "Terra Lamp"),
        ("country,capital\nNorland,Ur", "Norland"),
        ("flight,from,to\nKS12,Ur,Orsk", "KS12"),
        ("town,area,text\nUr,5,a\nUr,5,b\nUr,5,c", "Ur"),
        ("pump,label,x\n1,,5\n2,Oxford St,6\n3,Dean St,7", None),
        ("id,age\n1001,34", None),
        (",year,profit\n,1929,10\n,1930,7\nO1,1931,2", None),
        ("date,home_team,away_team\n2020-01-02,Ur,Orsk", None),
        ("species,mass\nAdelie,3\nAdelie,4", None),
    ],
)
def test_the_subject(write, content, subject):
    assert read_graphs(write(content, "a.csv"))[0].nodes[0] == (subject or "something")


@pytest.mark.parametrize(
    "name, subject, types",
    [
        ("airports", "Thigpen", "code name code code number number"),
        ("beers", "Pub Beer", "number number name code number number name name code name"),
        ("cars", "chevrolet chevelle malibu", "number number number number number number year name"),
        ("countries", "Afghanistan", "number name number number"),
        ("football", "something", "date name name number number name name name boolean"),
        ("penguins", "something", "name name number number number number name year"),
        ("sp500", "3M", "code name" + " number" * 10 + " code"),
        ("weather", "something", "date number number number number name"),
    ],
)
def test_real_tables(data, name, subject, types):
    graph = read_graphs(data / f"tables/{name}.csv")[0]
    assert (graph.nodes[0], " ".join(graph.terms[node].type for _, node, _ in graph.edges)) == (subject, types)


def test_a_cell_past_the_sample_has_its_columns_type_or_stays_plain(write):
    graphs = read_graphs(write("name,open?\n" + "Ur,1\n" * SAMPLE_ROWS + "Orsk,0\nKesby,soon\n"))
    assert [graph.terms[1][:2] for graph in graphs[-2:]] == [("false", "boolean"), ("soon", "name")]


def test_the_checks_use_the_type():
    records = [{"name": "Lamp", "waterproof": "FALSE", "weight (g)": 1999}] * 3
    texts = [f"Lamp {verb} waterproof and weighs 1,999 {unit}." for verb, unit in (("is not", "grams"), ("is", "g"))]
    verdicts = check(records, [*texts, "Lamp is not waterproof and weighs 1999 kg."], checker=None)
    assert [verdict.ok for verdict in verdicts] == [True, False, False]


def test_triples_get_the_same_types(write, caplog):
    triples = [["Ola", "vegan", "FALSE"], ["Ola", "isActive", 1], ["Ola", "deathDate", "N/A"], ["Ola", "code", "0"]]
    [graph] = read_graphs(write(json.dumps({"triples": triples})))
    assert [term[:2] for term in graph.terms[1:]] == [("false", "boolean"), ("true", "boolean"), ("0", "code")]
    assert "left out 1 missing value (N/A)" in caplog.text
    assert facts(write("subject,property,value\nOla,height_cm,180\nOla,spouse,NA\n")) == ["Ola | height | 180 cm"]


@pytest.mark.parametrize(
    "wording, is_named",
    [("columns: {opened: date}", True), ("columns: {opened: {type: date, written: day first}}", False)],
)
def test_a_wording_settles_the_order_of_a_date(write, caplog, wording, is_named):
    table = write("name,opened\nUr,01/02/2021\n", "a.csv")
    assert "could be either" in draft_wording(table).notes[0]
    [result] = Wording(wording).apply(table)
    assert ("could be either" in caplog.text) == ("01/02/2021" in result.text) == is_named


def test_the_digits_of_a_date_are_never_grouped(write):
    table = write("name,date,start date,dob\nUr,19750110,44274,800102\n", "a.csv")
    triples = [["Ur", "date", 19750110], ["Ur", "startDate", 44274], ["Ur", "dob", 800102]]
    for path in (table, write(json.dumps({"triples": triples}))):
        wording = write("\n".join(run("word", "-i", path).lines), "w.yaml")
        [text] = run("translate", "-i", path, "--wording", wording).lines
        assert all(value in text for value in ("January 10, 1975", "44274", "800102"))


def test_choosing_columns(write):
    table = write("id,name,area,mayor,cost\n7,Ur,5,Ola,9\n")
    records = write('{"id": 7, "name": "Ur", "area": 5, "mayor": "Ola", "cost": 9}', "records")
    for path in (table, records):
        assert facts(path, skip_columns=["Cost", "mayor"]) == facts(path, columns="name,area") == ["Ur | area | 5"]
        assert facts(path, columns=["id", "name"]) == ["Ur | id | 7"]
        assert "no column 'cots' (did you mean 'cost'?)" in error_of("prepare", "-s", path, "--skip-columns", "cots")
    assert "cost" not in prepare(table, "--skip-columns", "cost")[0]["nodes"]


@pytest.mark.parametrize(
    "cell, remark", [("01/02/2021", "the day and the month of 01/02/2021"), ("44274", "44274 is a spreadsheet's")]
)
def test_dates_that_cannot_be_told_stay_and_are_named(write, caplog, cell, remark):
    assert facts(write(f"name,opened\nUr,{cell}\n")) == [f"Ur | opened | {cell}"] and remark in caplog.text
