"""The three findings, for tables, AMR and names that are translated."""

import json
from itertools import product
from types import SimpleNamespace

import pytest
from support.commands import ROOT, run
from support.samples import Draft

from sockeye_graph import Translation, Wording, check, read_graphs
from sockeye_graph.codec.statistics import CorpusStatistics
from sockeye_graph.facts.checks.checker import Allowances, coverage, judge_texts
from sockeye_graph.facts.checks.conventions import Conventions
from sockeye_graph.facts.checks.values import check_values
from sockeye_graph.facts.generation.generator import Generator
from sockeye_graph.facts.generation.style import StyleCounter
from sockeye_graph.facts.generation.writing import DraftingModel, write_faithfully
from sockeye_graph.formats.triples import build_triples
from sockeye_graph.graphs.limits import Limits

CASES = ROOT / "test/cases"


def found(graph, text, **options):
    [verdict] = check([graph], [text], checker=None, **options)
    return [(each.kind, each.span and text[slice(*each.span)]) for each in verdict.findings]


@pytest.mark.parametrize(
    "record, text, findings",
    [
        ({"country": "Thailand"}, "Ur is a Thai town.", []),
        ({"price_eur": 19}, "Ur costs €19.", []),
        ({"in_stock": False}, "Ur is out of stock.", []),
        ({"vegan": True, "has_gluten": False}, "Ur is vegan and gluten-free.", []),
        ({"population": 2400000}, "Ur has 2.4 million people.", []),
        ({"bedrooms": 0}, "Ur has no bedrooms.", []),
        ({"origin": "Oslo", "destination": "Rome"}, "Ur goes to Rome from Oslo.", []),
        (
            {"origin": "Oslo", "destination": "Rome"},
            "Ur goes to Oslo from Rome.",
            [("wrong", "Oslo"), ("wrong", "Rome")],
        ),
        ({"country": "Niger"}, "Ur is a Nigerian town.", [("omitted", None), ("unsupported", "Nigerian")]),
        ({"price_eur": 19}, "Ur costs $19.", [("wrong", "$19")]),
        (
            {"pets_allowed": True},
            "In Ur, pets are not allowed.",
            [("wrong", " pets are not allowed"), ("unsupported", "not")],
        ),
        ({"acquired": "Borex"}, "Borex acquired Ur.", [("wrong", "Borex")]),
        (
            {"area": 5, "mayor": "Ola"},
            "Ur has an area of 5 and lies near New Kesby.",
            [("omitted", None), ("unsupported", "New Kesby")],
        ),
    ],
)
def test_each_finding_has_its_kind_and_its_place(record, text, findings):
    assert found({"name": "Ur", **record}, text) == findings


@pytest.mark.parametrize("name", ["check-wrong.csv", "check-swaps.csv"])
def test_wrong_texts_fail_a_pipeline_even_as_summaries(name):
    flags = "check", "-s", CASES / name, "--no-checker", "--json", "--allow-omissions"
    verdicts = run(*flags, "--exit-code", status=3).objects
    assert verdicts == run(*flags).objects
    assert [verdict["findings"][0]["kind"] for verdict in verdicts] == ["wrong", "wrong"]


def test_a_summary_may_omit_facts_but_not_all():
    record = {"name": "Ur", "area": 5, "mayor": "Ola"}
    assert not found(record, "The mayor of Ur is Ola.", allow_omissions=True)
    assert len(found(record, "Ur is.", allow_omissions=True)) >= 2


def test_a_house_style_may_add_its_words():
    record, text = {"name": "Ola Velmor", "medals": 8}, "Ola Velmor won 8 medals at the Olympics."
    assert found(record, text) == [("unsupported", "Olympics")] and not found(record, text, allow=["Olympics"])


def test_a_wording_allows_its_words_formats_codes_and_skips():
    wording = Wording(
        "skip: [sku]\ncolumns: {pop: {format: compact}, port: {codes: {S: Southampton}}}\n"
        'sentences: ["{name} is home to {pop} Britons.", "Ships leave from {port}."]'
    )
    record = {"name": "Ur", "pop": 31889923, "port": "S", "sku": "X9"}
    assert not found(record, wording.apply([record])[0].text, wording=wording)
    assert not found(record, "From Southampton, ships leave Ur and its 31.9 million Britons.", wording=wording)
    assert ("unsupported", "41.9") in found(record, "Ur is home to 41.9 million Britons.", wording=wording)


def test_prose_that_the_facts_do_not_entail_is_unsupported():
    def judge(pairs):
        return [0.001 if "tourists" in hypothesis else 0.999 for _, hypothesis in pairs]

    text = "Ola governs Ur as its mayor. It is loved by tourists."
    [verdict] = judge_texts([build_triples([("Ur", "mayor", "Ola")], None, Limits(), text=text)], judge, Allowances())
    assert (
        verdict.reasons() == ["perhaps unsupported: the graph lacks 'loved by tourists'"]
        and verdict.verdict == "unsure"
    )


def test_a_match_needs_no_word_for_its_columns():
    def judge(pairs):
        return [
            0.999 if "England beat Wales." in premise and claim.startswith("England") else 0.001
            for premise, claim in pairs
        ]

    triples = [
        ("Cup", *pair)
        for pair in zip(("home team", "away team", "home score", "away score"), ("England", "Wales", 5, 4), strict=True)
    ]
    texts = ["England beat Wales 5-4 in the Cup.", "Wales beat England 5-4 in the Cup."]
    graphs = [build_triples(triples, None, Limits(), text=text) for text in texts]
    assert [verdict.ok for verdict in judge_texts(graphs, judge, Allowances())] == [True, False]


AMR = """(v / visit-01 :polarity - :ARG0 (p / person :quant 2500000 :mod (c / country :name (n / name :op1 "China")))
    :ARG1 (c2 / city :name (n2 / name :op1 "New" :op2 "York")) :time (d / date-entity :month 5 :day 21))"""
SAID = "2.5 million Chinese people didn't visit New York on the twenty-first of May."


@pytest.mark.parametrize(
    "old, new, findings",
    [
        ("", "", []),
        ("2.5 million", "2,500,000", []),
        ("didn't visit", "visited", [("omitted", None)]),
        ("New York", "York", [("omitted", None)]),
        ("May", "June", [("omitted", None)]),
        ("2.5", "3", [("omitted", None), ("unsupported", "3 million")]),
        ("of May", "of May, or never", [("unsupported", "never")]),
    ],
)
def test_an_amrs_names_numbers_dates_and_negation(old, new, findings):
    assert found(AMR, SAID.replace(old, new)) == findings


def test_a_negation_may_be_an_affix_and_another_language_is_not_held_to_english(write):
    graph = "(p / possible-01 :polarity - :ARG1 (s / see-01 :ARG1 (a / air)))"
    assert not found(graph, "The air is invisible.") and found(graph, "The air is visible.")
    [verdict] = check([graph], ["Die Luft ist leider unsichtbar."])
    assert verdict.ok and not verdict.facts[0].checks
    assert coverage(read_graphs(write(AMR))[0], SAID.replace("Chinese", "")) == (1, 2, 5, 6)


GREEK = {"Norway": "Νορβηγία", "Germany": "Γερμανία", "Wales": "Ουαλία", "Sweden": "Σουηδία"}
PEOPLE = {"Maria Lind": "Μαρία Λιντ", "Petros Dima": "Πέτρος Δήμα", "Anna Kosta": "Άννα Κώστα"}


@pytest.fixture(scope="module")
def greek():
    style = StyleCounter()
    for (person, name), (country, land) in product(PEOPLE.items(), GREEK.items()):
        style.observe(build_triples([(person, "home", country)], None, Limits(), text=f"{name} μένει στη {land}."))
        style.observe(build_triples([(person, "flag", country)], None, Limits(), text=f"{name} έχει σημαία {land}ς."))
    return style.statistics(CorpusStatistics(["latin"], is_english=False))


def test_translated_names_are_learned_and_found_with_their_endings_or_by_sound(greek):
    assert {label: ways[0] for label, ways in greek.names.items()} == GREEK | PEOPLE
    graph = build_triples([("Nikos Marat", "home", "Wales")], None, Limits())
    texts = ["Νίκος Μαράτ μένει εντός Ουαλίας.", "Νίκος Μαράτ μένει στη Σουηδία.", "Άννα Κώστα μένει στη Ουαλία."]
    assert [check_values(graph, text, Conventions.of(greek, graph)).ok for text in texts] == [True, False, False]


def test_a_fact_whose_translated_name_is_dropped_is_repaired_with_that_name(greek):
    graph = build_triples([("Maria Lind", "home", "Wales"), ("Maria Lind", "flag", "Norway")], None, Limits())
    writer = DraftingModel(lambda graphs: [iter([Draft("Μαρία Λιντ μένει στη Ουαλία.")]) for _ in graphs], greek)
    [[written]] = write_faithfully([graph], writer)
    assert written.verdict.text == "Μαρία Λιντ — flag: Νορβηγία. Μαρία Λιντ μένει στη Ουαλία." and written.verdict.ok


def test_a_planned_text_may_have_the_words_that_its_examples_taught():
    def graph(name):
        return build_triples([(name, "medals", 8)], None, Limits(), text=f"{name} won 8 medals at the Olympics.")

    style = StyleCounter()
    for name in ("Ada Lund", "Bo Ek", "Cy Holm", "Di Berg", "Ed Moss"):
        style.observe(graph(name))
    new = graph("Ola Velmor")
    for statistics, is_kept in ((CorpusStatistics(), False), (style.statistics(CorpusStatistics()), True)):
        [[written]] = write_faithfully([new], DraftingModel(lambda _: [iter([Draft(new.text)])], statistics))
        assert (written.verdict.text == new.text) == is_kept


def test_a_model_keeps_its_names_for_the_check(write, tmp_path):
    rows = [
        {"triples": [[person, "home", country]], "text": f"{name} μένει στη {land}."}
        for (person, name), (country, land) in product(PEOPLE.items(), GREEK.items())
    ]
    pairs = write("\n".join(map(json.dumps, rows)))
    run("train", "-s", pairs, "-vs", pairs, "-o", tmp_path / "model", "--max-updates", 1, "--use-cpu")
    wrong = write(json.dumps(rows[0] | {"text": rows[1]["text"]}), "wrong")
    flags = "check", "-s", wrong, "--no-checker", "--json"
    assert [run(*flags, *more).objects[0]["ok"] for more in ((), ("-m", tmp_path / "model"))] == [True, False]
    assert not check(read_graphs(wrong), checker=None, model=tmp_path / "model")[0].ok


class Beam:
    """An ensemble whose beam has these texts."""

    base, folders = None, []

    def __init__(self, texts, plan):
        self.results = [Translation(text, 0, (), list) for text in texts]
        pipeline = SimpleNamespace(view="typed", lowercase=False)
        self.codec = SimpleNamespace(pipeline=pipeline, statistics=CorpusStatistics())
        self.settings = SimpleNamespace(nbest_size=1, plan=plan, checker=None, avoided=())
        self.source = self.require_kind = lambda graph: graph

    def translate(self, graphs):
        return self.results[:1]

    def translate_with_drafts(self, graphs):
        return [(self.results[0], iter(self.results))]


@pytest.mark.parametrize(
    "beam, plan, text",
    [
        (["Dogs bark.", "Dogs never bark."], None, "Dogs bark."),
        (["Dogs bark.", "Cats bark.", "Dogs never bark.", "Dogs do not bark."], True, "Dogs never bark."),
        (["Dogs bark.", "Cats bark."], True, "Dogs bark."),
    ],
)
def test_an_amr_gets_the_models_own_text_or_on_request_the_best_that_passes(write, beam, plan, text):
    [result] = Generator(Beam(beam, plan), None).translate(
        read_graphs(write("(b / bark-01 :polarity - :ARG0 (d / dog))"))
    )
    assert (result.text, result.is_own, result.verdict.ok) == (text, text == beam[0], text != "Dogs bark.")


@pytest.mark.parametrize(
    ("record", "text", "expected"),
    [
        ({"pool": "no"}, "Ur has no pool.", "right"),
        ({"pool": "no"}, "Ur has a pool.", "wrong"),
        ({"screen inch": 15}, "Ur has a 15-inch screen.", "right"),
        ({"pop": 5300, "area": 21}, "Ur has a population of 5,300 and an area of 21.", "right"),
        ({"mayor": "Ola"}, "Ola is the mayor of Ur, which has seventeen parks.", "wrong"),
        ({"mayor": "Ola"}, "Ola is the mayor of Ur, which has a dozen parks.", "wrong"),
        ({"mayor": "Ola"}, "Ola is the mayor of Ur, which is in Norway.", "unsure"),
        ({"mayor": "Ola", "city": "Oslo"}, "Ola is the mayor of Ur.", "wrong"),
        ({"weight_kg": 1.4, "price": 89.9}, "Ur weighs 1.4 kg. Its price is 89.9. Its price is now 1.40.", "wrong"),
        ({"area": 52.295}, "Ur has an area of 52.3.", "unsure"),
        ({"area": 52.295}, "Ur has an area of 53.2.", "wrong"),
        ({"grade": "(A)"}, "Ur is nice.", "unsure"),
    ],
)
def test_a_text_is_wrong_only_on_the_evidence_of_values(record, text, expected):
    [verdict] = check([{"name": "Ur", **record}], [text], checker=None)
    assert (verdict.to_json()["verdict"], verdict.ok) == (expected, expected == "right")


@pytest.mark.parametrize(("text", "expected"), [("Who did not come?", "wrong"), ("Who came, didn't they?", "right")])
def test_a_question_may_not_gain_a_negation(text, expected):
    assert check(["(c / come-01 :ARG1 (a / amr-unknown))"], [text])[0].verdict == expected
