"""The wording file, and applying it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sockeye_graph import InputError, Wording, WordingError, draft_wording

FIXED = """
skip: [latitude, longitude]
sentences:
  - "{name} is {a category}[ from {made in}]."
  - when: home_score > away_score
    say: "{home_team} beat {away_team} {home_score}-{away_score}."
phrases:
  director: "was directed by {}"
"""


def said(wording, *records):
    return [result.text for result in Wording(wording).apply(list(records))]


def test_the_fixed_part_of_the_grammar():
    teams = {"home_team": "Ur", "away_team": "Orsk", "latitude": 1}
    assert said(
        FIXED,
        {"name": "Lamp", "category": "oil lamp", "Made_In": "Peru", "director": "Ola"},
        {"name": "Lamp", "category": "8-track", "Made_In": None, "zone": "north"},
        {"name": "Lamp", "category": "", "Made_In": "Peru"},
        {"name": "Cup", **teams, "home_score": 10, "away_score": 9},
        {"name": "Cup", "home_score": 9, "away_score": 10},
    ) == [
        "Lamp is an oil lamp from Peru. It was directed by Ola.",
        "Lamp is an 8-track. Its zone is north.",
        "Lamp is made in Peru.",
        "Ur beat Orsk 10-9.",
        "The home score of Cup is 9, and its away score is 10.",
    ]


@pytest.mark.parametrize(
    "style, cell, words",
    [
        ("number", "31889923.0", "31889923.0"),
        ("{format: grouped}", "31889923", "31,889,923"),
        ("number", "3.10", "3.10"),
        ("year", "2008.0", "2008"),
        ("code", "0041200", "0041200"),
        ('{format: "#,##0.0"}', "1234.25", "1,234.3"),
        ('{format: "0.0%"}', "0.256", "25.6%"),
        ('{format: "$#,##0.00"}', "-5", "-$5.00"),
        ("{format: compact}", "3600523", "3.6 million"),
        ("{type: number, unit: kg, written: decimal comma}", "1.234,5", "1234.5 kg"),
        ("date", "2012-01-02", "January 2, 2012"),
        ("{type: date, written: day first, format: d MMM y}", "02/01/2012", "2 Jan 2012"),
        ("{case: lower}", "Swimming", "swimming"),
        ("{case: title}", "SACRAMENTO", "Sacramento"),
        ("{codes: {S: Southampton, no: Norway}}", "S", "Southampton"),
        ("{type: code, keep: [NA]}", "NA", "NA"),
        ("boolean", "N", "no"),
        ("name", "United States", "the United States"),
    ],
)
def test_formats(style, cell, words):
    assert said(f'columns: {{x: {style}}}\nsentences: ["It is {{x}}."]', {"name": "Ur", "x": cell}) == [
        f"It is {words}."
    ]


@pytest.mark.parametrize(
    "wording, record, text",
    [
        ('phrases: {rooms: "has {} {room|rooms}"}', {"rooms": 1}, "Ur has 1 room."),
        ('phrases: {rooms: "has {} {room|rooms}"}', {"rooms": 1.5}, "Ur has 1.5 rooms."),
        ('phrases: {open: {yes: "is open", no: "is shut"}}', {"open": "0"}, "Ur is shut."),
        ('sentences: [{when: open == no, say: "{it} is shut."}]', {"open": "FALSE"}, "Ur is shut."),
        ('phrases: {built: "dates {on}"}', {"built": "1820-03-15"}, "Ur dates on 1820-03-15."),
        ('sentences: ["{name} weighs {weight} grams."]', {"weight (g)": 1999}, "Ur weighs 1999 grams."),
        ('sentences: ["{name} [[sic]] {{is}} by {maker}."]', {"maker": "Volt Inc."}, "Ur [sic] {is} by Volt Inc."),
        ('name: "town {id}"\nskip: name', {"id": 7, "mayor": "Ola"}, "The mayor of town 7 is Ola."),
        ("name: none", {"mayor": "Ola"}, "The name is Ur, and the mayor is Ola."),
        (
            "pronoun: {column: sex, f: she}",
            {"sex": "F", "age": 3, "zone": "b"},
            "The age of Ur is 3, and her zone is b.",
        ),
        ("pronoun: {column: sex, f: she}", {"sex": "F", "age": 3}, "The age of Ur is 3. Her sex is F."),
        ("", {"offices": ["A, B", "C, D", "Orm"]}, "The offices of Ur include A, B; C, D; and Orm."),
        ("", {"bought": "Orsk"}, "Ur's value for “bought” is Orsk."),
        ("", {"shop": {"name": "Volt", "city": "Oslo"}}, "Ur's value for “shop” is Volt, whose city is Oslo."),
        (
            "",
            {"sale": [{"price": 1}, {"price": 2}]},
            "The price of Ur's first sale is 1. The price of Ur's second sale is 2.",
        ),
        ("language: de", {"Preis": 1234.5, "Orte": ["A", "B"]}, "Ur — preis: 1234,5. Ur — orte: A und B."),
        ("", {"note": "{0} %s {name}"}, "The note of Ur is {0} %s {name}."),
    ],
)
def test_grammar(wording, record, text):
    assert said(wording, {"name": "Ur", **record}) == [text]


@pytest.mark.parametrize(
    "wording, cause",
    [
        ('sentences:\n  - "{name} is {a catgory}."', ":2: .* no column 'catgory' .did you mean 'category'"),
        ("\nskip: [cots]", ":2: .* no column 'cots' .did you mean 'cost'"),
        ('sentences:\n  - when: cost > prize\n    say: "x"', ":2: .* no column 'prize'"),
        ("sentences:\n  - {name} is old", ":2: not valid YAML"),
        ('sentence: ["x"]', ":1: 'sentence' .did you mean 'sentences'"),
        ('sentences:\n  - "{name"', ":2: a stray {"),
        ('sentences:\n  - when: cost\n    say: "x"', ":2: expected a column, one of"),
        ('phrases:\n  cost: "is dear"', ":2: the phrase lacks {}"),
        ('phrases:\n  cost: "is {}"\n  Cost: "was {}"', ":3: 'Cost' is there twice"),
        ("columns:\n  cost: {format: nice}", ":2: expected grouped"),
        ("skip: &a [cost]\nsentences: *a", ":2: a wording has no aliases"),
        ("skip: " + "[" * 5000, "nested too deeply"),
        ("wording: 3\nnovel: x", "upgrade"),
        ("language: xx", ":1: expected a language"),
    ],
)
def test_a_mistake_is_one_line_with_its_place(write, wording, cause):
    with pytest.raises(WordingError, match=cause):
        Wording(wording).apply(write("name,category,cost\nUr,town,5\n"))


def test_a_wording_runs_nothing_and_its_output_is_capped(tmp_path):
    wording = f"skip: !!python/object/apply:os.mkdir ['{tmp_path}/ran']"
    assert said(wording, {"name": "Ur"}) == ["Ur."] and not (tmp_path / "ran").exists()
    with pytest.raises(InputError, match="more than 300 slots"):
        said(json.dumps({"sentences": ["{name}" * 40] * 20}), {"name": "Ur"})


def test_a_value_unlike_its_column_is_kept_plain_and_doubted():
    wording = Wording('columns: {rooms: number}\nphrases: {rooms: "has {} {room|rooms}"}')
    [result] = wording.apply([{"name": "Flat", "rooms": "studio"}])
    assert "has studio" not in result.text and "studio" in result.text and result.facts[0].doubtful


CELLS = st.sampled_from(
    ["", "1", "-2.50", "N/A", "no", "1932-03-15", "Ola, Jr.", "{x}", "东湖", "5 km", "United States"]
)
HEADERS = ["mayor", "rooms", "open?", "built", "weight (g)", "acquired", "founded by", "SibSp", "type", "city", "state"]
ROWS = st.lists(st.fixed_dictionaries({"name": st.just("Ur"), **dict.fromkeys(HEADERS, CELLS)}), min_size=1, max_size=4)


@given(ROWS)
def test_every_fact_is_said_at_its_span_and_a_row_needs_no_other(rows):
    wording = Wording(draft_wording(rows).text)
    for row, result in zip(rows, wording.apply(rows), strict=True):
        assert len(result.facts) == sum(row[header] not in ("", "N/A") for header in HEADERS)
        for fact in result.facts:
            start, end = fact.value_span or fact.span
            assert fact.span[0] <= start < end <= fact.span[1] and (fact.value_span or fact.object in ("no", "true"))
            assert (
                fact.object not in ("Ola, Jr.", "{x}", "东湖", "United States") or result.text[start:end] == fact.object
            )
        assert wording.apply([row])[0].text == result.text


def test_a_knowledge_graph():
    ola = [
        ("Ola_Velmor", "instance of", "human"),
        ("Ola_Velmor", "occupation", "painter"),
        ("Ola_Velmor", "gender", "female"),
    ]
    born = [("Ola_Velmor", "birthPlace", "Ur"), ("Ola_Velmor", "birthDate", "1932-03-15"), ("Ur", "mayor", "Ida")]
    graph = [*ola, *born, ("Ola_Velmor", "topic's main category", "Velmors")]
    wording = draft_wording([graph])
    [result] = wording.apply([graph])
    assert result.text == (
        "Ola Velmor is a human and a painter. She was born on March 15, 1932 in Ur. The mayor of Ur is Ida."
    )
    assert "skip:\n  - topic's main category" in wording.text and len(result.facts) == 6
    assert [result.text[slice(*fact.value_span)] for fact in result.facts[:3]] == ["human", "painter", "She"]
