"""Drafts, and the sentences that examples suggest."""

import pytest
from support.commands import ROOT, run

from sockeye_graph import Wording, draft_wording, read_graphs

CASES = ROOT / "test/cases/tables"


def texts(data, **options):
    return [result.text for result in draft_wording(data, **options).apply(data)]


@pytest.mark.parametrize(
    "name, expected",
    [
        ("booleans.csv", ["Terra Lamp is not waterproof."] * 4),
        ("flags-text.csv", ["Moss Apron is in stock and is not featured."]),
        ("missing-text.csv", ["The river of Harnby is Osk."]),
        ("article-text.csv", ["Corvid Mini is an 8-track recorder."]),
        ("plural-text.csv", ["Heron Flat has 1 bedroom and 1 bathroom."]),
        ("list-text.jsonl", ["The offices of Quill Ferries include Harnby, Oskshire; Welmouth, Ebbeland; and Orm."]),
        ("avoid-column.csv", ["Drug Zeta's value for “avoid” is alcohol."]),
        ("code-as-date.csv", ["The part of Bolt is 1234-00-00."]),
        (
            "direction.csv",
            [
                "Acme's value for “acquired” is Borex.",
                "Arsenal's value for “defeated” is Chelsea.",
                "The former employer of Ola Velmor is Acme.",
            ],
        ),
        (
            "header-units.csv",
            [
                "Taxi One's cost per km is 2.",
                "The dose of Drug Zeta is 5 mg per kg.",
                "Oat Bar's figure for calories per 100 g is 380.",
                "The minimum age of Camp Arda is 8, and their maximum age is 14.",
                "Box A weighs 1,999 g.",
                "Box A is 12 in long.",
            ],
        ),
    ],
)
def test_cases(name, expected):
    assert texts(CASES / name) == expected


def test_a_draft_guesses_nothing_and_says_what_needs_a_look(write):
    table = write("name,year,SibSp,embarked,speed,acquired,released\n" + "Ur,2008,1,S,5.5,Orsk,2999-01-01\n" * 2)
    wording = draft_wording(table)
    assert [note.partition(":")[0] for note in wording.notes] == ["SibSp", "embarked", "speed", "acquired", "released"]
    text = wording.apply(table)[0].text
    assert "year of Ur is 2008" in text and "was" not in text


def test_events_have_no_subject(write):
    assert texts(write("date,precipitation,temp_max,temp_min\n2012-01-02,10.9,10.6,2.8\n")) == [
        "The date is January 2, 2012, and the precipitation is 10.9. "
        "The maximum temperature is 10.6, and the minimum temperature is 2.8."
    ]


def test_a_graph_that_was_read_from_a_row_gets_the_rows_text(write):
    table = write("first_name,last_name,sex,age,weight_kg\nAnna,Berg,F,34,61\n")
    assert texts(read_graphs(table)) == texts(table) == ["Anna Berg weighs 61 kg, and her age is 34."]


MATCHES = "home,away,home_score,away_score,city,text\nUr,Orsk,2,1,Elm,Ur beat Orsk 2-1 in Elm.\nKesby,Ur,4,0,Tarn,\n"


def test_an_example_is_only_a_suggestion_until_it_is_accepted(write):
    wording = draft_wording(table := write(MATCHES))
    suggested = '#  - "{home} beat {away} {home_score}-{away_score} in {city}."'
    assert suggested in wording.text and not any("beat" in result.text for result in wording.apply(table))
    assert Wording(wording.text.replace(suggested, suggested[1:])).apply(table)[1].text.startswith("Kesby beat Ur 4-0")
    assert draft_wording(table, wording=wording).text == wording.text


def test_a_note_about_one_row_is_said_of_no_other(write):
    table = write("name,city,text\nAnn Lee,Oslo,Ann Lee is off sick.\nBob Ray,Rome,\n")
    assert not any("sick" in line for line in run("translate", "-i", table).lines)


def test_what_was_left_out_of_a_draft_stays_out(write):
    table = write("name,city,salary\nAnn Lee,Oslo,150\n")
    for options in ({"skip_columns": ["salary"]}, {"columns": ["name", "city"]}):
        assert "150" not in Wording(draft_wording(table, **options).text).apply(table)[0].text


def test_a_cell_is_written_as_it_stands(write):
    cells = {"price_m2": "53.3", "barcode": "4006381333931", "firmware": "2.0", "ratio": "1E3"}
    [text] = texts(write(f"name,{','.join(cells)}\nUr,{','.join(cells.values())}\n"))
    assert all(cell in text for cell in cells.values()) and "53.3 m" not in text


def test_one_stray_decimal_comma_changes_no_other_cell(write):
    found = texts(write("name\tweight (kg)\nA\t1.100\nB\t2.5\nC\t0.75\nD\t1,5\n", "a.tsv"))
    assert "1.100 kg" in found[0] and "1,5" in found[3]


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        (
            'phrases: {pool: {yes: "has a pool", no: ""}, garage: {yes: "has a garage", no: ""}, old: ""}',
            ["Alder has a pool and a garage.", "Birch has a garage."],
        ),
        (
            'skip: [pool, garage, old]\ncolumns: {old: {missing: [No old price]}}\nsentences: ["{name}[ was {old}]."]',
            ["Alder was 90.", "Birch."],
        ),
    ],
)
def test_empty_phrases_joined_phrases_skipped_columns_and_placeholders(write, wording, expected):
    table = write("name,pool,garage,old\nAlder,yes,yes,90\nBirch,no,yes,No old price\n")
    assert [result.text for result in Wording(wording).apply(table)] == expected


@pytest.mark.parametrize(
    "old",
    [
        '# mine\nphrases:\n    mayor: "is led by {}"  # so\n\n# the end\n',
        'phrases: {mayor: "is led by {}"}\ncolumns:\nskip: cost',
    ],
)
def test_new_data_adds_lines_and_changes_none(write, old):
    table = write("name,mayor,river\nUr,Ola,Osk\n")
    new = draft_wording(table, wording=Wording(old))
    assert "river" in new.text and all(line.rstrip("}") in new.text for line in old.splitlines())
    assert new.apply(table)[0].text.startswith("Ur is led by Ola")
    assert draft_wording(table, wording=new).text == new.text
