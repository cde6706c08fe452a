"""Drafts, and learning from examples."""

import pytest
from support.commands import ROOT

from sockeye_graph import Wording, draft_wording, read_graphs

CASES = ROOT / "test/cases/tables"


def texts(data, **options):
    return [result.text for result in draft_wording(data, model=False, **options).apply(data)]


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
                "The age of Camp Arda ranges from 8 to 14.",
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
    wording = draft_wording(table, model=False)
    assert [note.partition(":")[0] for note in wording.notes] == ["SibSp", "embarked", "speed", "acquired", "released"]
    text = wording.apply(table)[0].text
    assert "year of Ur is 2008" in text and "was" not in text


def test_events_have_no_subject(write):
    assert texts(write("date,precipitation,temp_max,temp_min\n2012-01-02,10.9,10.6,2.8\n")) == [
        "On January 2, 2012, the precipitation was 10.9. The temperature ranged from 2.8 to 10.6."
    ]


def test_a_graph_that_was_read_from_a_row_gets_the_rows_text(write):
    table = write("first_name,last_name,sex,age,weight_kg\nAnna,Berg,F,34,61\n")
    assert texts(read_graphs(table)) == texts(table) == ["Anna Berg weighs 61 kg, and her age is 34."]


MATCHES = """home,away,home_score,away_score,city,neutral,text
Ur,Orsk,2,1,Ur,no,Ur beat Orsk 2-1 in Ur.
Orsk,Kesby,0,3,Tarn,no,{}
Kesby,Ur,4,0,Tarn,yes,
Tarn,Ur,1,1,Elm,no,
Elm,Ur,0,1,Elm,no,
"""


def test_a_sentence_is_kept_to_the_rows_that_its_examples_show(write):
    wording = draft_wording(table := write(MATCHES.format("Orsk lost to Kesby 0-3 in Tarn.")), model=False)
    found = [result.text for result in wording.apply(table)]
    assert found[2::2] == ["Kesby beat Ur 4-0 in Tarn.", "Elm lost to Ur 0-1 in Elm."] and "score is 1" in found[3]
    assert wording.notes == [
        "no example has home_score == away_score; such rows (1 of 5 rows) get plain phrases",
        "neutral: no example says it",
    ]
    assert "beat" not in texts(write(MATCHES.format("")))[4]


@pytest.mark.parametrize(
    "rows, expected",
    [
        (
            "name,country,pregnancies,text\nAda,United States,2,Ada lives in the United States and had 2 pregnancies.\n"
            "Bo,Zimbabwe,1,",
            "Bo lives in Zimbabwe and had 1 pregnancy.",
        ),
        (
            "name,kind,price,share,text\nLamp,Oil lamp,19.5,0.256,Lamp is an oil lamp for $19.50 (25.6%).\n"
            "Cup,Mug,3,0.5,",
            "Cup is a mug for $3.00 (50.0%).",
        ),
        (
            "name,city,river,text\nUr,Oslo,Osk,Ur is in Oslo on the Osk.\nElm,Rome,,Elm is in Rome.\nTarn,Lima,,",
            "Tarn is in Lima.",
        ),
        (
            "name,sex,age,text\nAda Berg,f,34,Ada Berg is here. She is 34.\nBo Rusk,m,41,",
            "Bo Rusk is here. He is 41.",
        ),
        (
            "name,waterproof,text\nLamp,yes,Lamp is waterproof.\nCup,no,",
            "Cup is not waterproof.",
        ),
        (
            "name,port,text\nAda,S,Ada boarded at Southampton.\nBo,C,",
            "The port of Bo is C.",
        ),
    ],
)
def test_what_one_example_teaches(write, rows, expected):
    assert texts(write(rows))[-1] == expected


def test_words_that_are_in_no_cell_and_examples_that_are_not_reproduced_are_named(write):
    rows = "name,area,text\nUr,5,Ur in Iraq covers 5.\nOrsk,6,\n"
    assert any("Iraq may be a fact" in note for note in draft_wording(write(rows), model=False).notes)
    rows = "name,rank,text\nUr,5,Ur covers 5.\nOrsk,6,Orsk covers 6.\nElm,7,Elm has 7 in all.\n"
    assert draft_wording(write(rows), model=False).notes == [
        "the example on line 4 is not reproduced, and becomes: Elm covers 7."
    ]


def test_free_texts_and_references_teach_nothing(write):
    verbs = "spans", "has", "covers", "takes up", "fills", "is"
    rows = "".join(
        f"T{verb[0]}{n},{n + 20},T{verb[0]}{n} {verb} {n + 20} by Lake {verb.title()}.\n"
        for n, verb in enumerate(verbs)
    )
    wording = draft_wording(write("name,area,text\n" + rows), model=False)
    assert "sentences" not in wording.text and "taught nothing" in wording.notes[0]
    assert texts([([("Ur", "mayor", "Ola")], "Ola rules over Ur.")] * 3) == ["The mayor of Ur is Ola."] * 3


def test_the_real_football_table_from_three_examples(data, write):
    header, *rows = (data / "tables/football-examples.csv").read_text().splitlines()
    table = write("\n".join([header, *rows[:3], *(row.rpartition(",")[0] + "," for row in rows[3:])]))
    wrong = [row for row, text in zip(rows, texts(table), strict=True) if not row.endswith(f",{text}")]
    assert len(wrong) == 1 and "drew" in wrong[0]


@pytest.mark.parametrize(
    "old",
    [
        '# mine\nphrases:\n    mayor: "is led by {}"  # so\n\n# the end\n',
        'phrases: {mayor: "is led by {}"}\ncolumns:\nskip: cost',
    ],
)
def test_new_data_adds_lines_and_changes_none(write, old):
    table = write("name,mayor,river\nUr,Ola,Osk\n")
    new = draft_wording(table, wording=Wording(old), model=False)
    assert "river" in new.text and all(line.rstrip("}") in new.text for line in old.splitlines())
    assert new.apply(table)[0].text.startswith("Ur is led by Ola")
    assert draft_wording(table, wording=new, model=False).text == new.text


def test_a_later_example_adds_to_a_wording_and_leaves_a_persons_sentence(write):
    first = draft_wording(write(MATCHES.format("")), model=False)
    table = write(MATCHES.format("Orsk lost to Kesby 0-3 in Tarn."))
    assert draft_wording(table, wording=first, model=False).apply(table)[4].text == "Elm lost to Ur 0-1 in Elm."
    own = Wording('sentences:\n  - "{home} met {away} in {city}."\n')
    updated = draft_wording(table, wording=own, model=False)
    assert updated.apply(table)[0].text.startswith("Ur met Orsk") and "not reproduced" in updated.notes[1]
