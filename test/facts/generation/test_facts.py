"""Planning and checking, with writers that fail on purpose."""

import json
import re
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import ROOT, error_of, run
from support.samples import Draft

from sockeye_graph import InputError, check, read_graphs
from sockeye_graph.codec.statistics import CorpusStatistics
from sockeye_graph.facts.checks.checker import coverage
from sockeye_graph.facts.generation.parts import Parts
from sockeye_graph.facts.generation.planner import is_connected, outline
from sockeye_graph.facts.generation.writing import DraftingModel, write_faithfully
from sockeye_graph.facts.wording.statements import state
from sockeye_graph.formats.triples import build_triples
from sockeye_graph.graphs.limits import Limits
from sockeye_graph.values.forms import forms, is_faithful
from sockeye_graph.values.terms import Term

CASES = ROOT / "test/cases"


def graph_of(triples, **fields):
    return build_triples(triples, None, Limits(), **fields)


def honest(graph):
    return " ".join(state(graph.terms[a], predicate, [graph.terms[b]]).text for a, b, predicate in graph.edges)


FAULTS = [
    lambda graph: honest(graph),
    lambda graph: honest(graph.changed(edges=graph.edges[1:])),
    lambda graph: honest(graph) + " It was built in 1066.",
    lambda graph: honest(graph) + " It is near Zanzibar.",
    lambda graph: honest(graph) + " It is in the",
    lambda graph: honest(graph).replace(" is ", " is not "),
    lambda graph: re.sub(r"\b([0-9]+)\.( |$)", r"\1 miles.\2", honest(graph)),
    lambda graph: honest(graph).replace("-", "").replace(" (revoked)", ""),
    lambda graph: "and so on " * 30,
    lambda graph: "",
]


def writer(random=None, calls=None, **options):
    def write(graphs):
        calls is None or calls.extend(graphs)
        return [
            (Draft(fault(graph)) for fault in (random.sample(FAULTS, 2) if random else [honest])) for graph in graphs
        ]

    return DraftingModel(write, **options)


def paragraph(triples, *arguments, fields=None, **options):
    return write_faithfully([graph_of(triples, **fields or {})], writer(*arguments, **options))[0][0].verdict


THINGS = st.sampled_from(["Tarnwick", "Kesby_Mill", "Orsk_Bay", "Elm_(river)", "Penmar"])
VALUES = st.sampled_from(["-3", "47", "12.5 (feet)", "1932-03-15", "Approved (revoked)", "f(x)", "东湖", "Ines Halvik"])
PREDICATES = st.sampled_from(["mayor", "twinTown", "depth", "ownedBy", "status", "opened", "partOf"])
TRIPLES = st.lists(st.tuples(THINGS, PREDICATES, THINGS | VALUES), min_size=1, max_size=25)


@given(TRIPLES, st.integers(0, 999), st.booleans())
def test_every_value_is_said_and_nothing_else_whatever_the_model_writes(triples, seed, is_english):
    graph, verdict = (
        graph_of(triples),
        paragraph(triples, Random(seed), statistics=CorpusStatistics(is_english=is_english)),
    )
    assert len(verdict.facts) == len(graph.edges) and verdict.text.endswith(".")
    for (_, node, _), fact in zip(graph.edges, verdict.facts, strict=True):
        term, stated = graph.terms[node], verdict.text[slice(*fact.span)]
        assert (
            any(text in stated for form, text in forms(term).items() if is_faithful(term, form)) and not fact.doubtful
        )
    assert not re.search(r"1066|Zanzibar|miles|\bnot\b|so on|in the\.", verdict.text)


@given(TRIPLES, st.randoms())
def test_the_order_of_the_triples_changes_nothing(triples, random):
    assert paragraph(triples).text == paragraph(random.sample(triples, len(triples))).text


@given(TRIPLES)
def test_the_model_gets_small_connected_groups(triples):
    paragraph(triples, Random(0), calls := [])
    assert all(len(graph.edges) <= 4 and is_connected(outline(graph, True)) for graph in calls)


def test_the_work_grows_in_step_with_the_facts():
    triples = [(f"Town_{n // 9}", f"fact {chr(97 + n % 9)}x", f"Town_{n + 1}") for n in range(1500)]
    verdict = paragraph(triples, Random(0), calls := [])
    assert len(verdict.facts) == 1500 and sum(len(graph.edges) for graph in calls) <= 3 * 1500


def silent(triples, **options):
    return write_faithfully([graph_of(triples)], DraftingModel(lambda graphs: [iter(()) for _ in graphs], **options))[
        0
    ][0].verdict


@pytest.mark.parametrize(
    "triples, text",
    [
        (
            [("Ur", "river", river) for river in ("Elm", "Ash", "Oak")] + [("Ur", "area", 5), ("Elm", "length", 9)],
            "The area of Ur is 5. Its rivers are Ash, Elm and Oak. The length of Elm is 9.",
        ),
        (
            [
                ("Ola_Velmor", "birthDate", "1932-03-15"),
                ("Ola_Velmor", "worksFor", "Acme"),
                ("Ola_Velmor", "zone", "B"),
            ],
            "Ola Velmor was born on March 15, 1932 and works for Acme. Velmor's zone is B.",
        ),
        (
            [("Ines_Halvik", "gender", "female"), ("Ines_Halvik", "heightInFeet", 6)],
            "The gender of Ines Halvik is female, and she is 6 feet tall.",
        ),
        ([("Drill", "hasCord", False), ("Drill", "type", "tool")], "Drill is a tool and has no cord."),
    ],
)
def test_literal_statements_read_as_a_paragraph(triples, text):
    verdict = silent(triples)
    assert verdict.text == text and all(fact.literal for fact in verdict.facts)


def test_a_model_that_writes_no_english_gets_none():
    assert (
        silent([("Ur", "built", "1820-03-15")], statistics=CorpusStatistics(is_english=False)).text
        == "Ur — built: 1820-03-15."
    )


def test_namesakes_are_told_apart():
    [[written]] = write_faithfully(read_graphs(CASES / "namesakes.ttl"), writer())
    assert written.verdict.text.endswith("is the second Ola Velmor. The second Ola Velmor was born in 1931.")


@pytest.mark.parametrize(
    "predicate, value, text",
    [
        ("founded by", "Ola", "Ur was founded by Ola."),
        ("located in", "Iraq", "Ur is located in Iraq."),
        ("member of", "Sumer", "Ur is a member of Sumer."),
        ("capital of", "Sumer", "Ur is the capital of Sumer."),
        ("borders", "Uruk", "Ur borders Uruk."),
        ("participated in", "Trade", "Ur participated in Trade."),
        ("awards", "Prize", "The awards of Ur include Prize."),
        ("employees", "12", "Ur has 12 employees."),
        ("instance of", "old city", "Ur is an old city."),
        ("family friendly", "no", "Ur is not family friendly."),
        ("dogs allowed", "yes", "Ur's value for “dogs allowed” is yes."),
    ],
)
def test_statements(predicate, value, text):
    assert state(Term("Ur"), predicate, [Term(value)]).text == text


@pytest.mark.parametrize(
    "text",
    [
        "Ur is the mayor of Ola and has an area of 5.",
        "The area of Ur is Ola and its mayor is 5.",
        "Ur, a city, has the mayor Ola and an area of 5.",
        "Ola is the mayor of Ur. She has an area of 5.",
        "Ur mayor Ola and has an area of 5.",
        "Ur's mayor is Ola and has an area of 5.",
        "Ur has the mayor Ola, which has an area of 5.",
        "Ur is an Ola mayor and has an area of 5.",
        "Ola's mayor is Ur, which has an area of 5.",
        "Ur has the mayor Ola, M.P. and an area of 5.",
    ],
)
def test_a_draft_with_every_value_may_still_be_wrong(text):
    def write(graphs):
        return [iter([Draft(text), Draft("Ur has the mayor Ola and an area of 5.")]) for _ in graphs]

    [[written]] = write_faithfully([graph_of([("Ur", "mayor", "Ola"), ("Ur", "area", 5)])], DraftingModel(write))
    assert written.verdict.text == "Ur has the mayor Ola and an area of 5."


def test_a_reversed_role():
    verdicts = check(
        [[("Ur", "owner", "Ola")]] * 3, ["Ur owns Ola.", "Ola is owned by Ur.", "Ur is owned by Ola."], checker=None
    )
    assert [verdict.ok for verdict in verdicts] == [False, False, True]


def test_a_literal_statement_does_not_make_a_russian_text_english():
    graph = graph_of([("Kesby Mill Business School", "country", "Norway"), ("Kesby Mill Business School", "staff", 73)])
    text = "Школа в Норвегии. Kesby Mill Business School — staff: 73."
    [verdict] = check([graph], [text], checker=None)
    assert verdict.ok and [bool(fact.checks) for fact in verdict.facts] == [False, True]
    assert coverage(graph, text) == (1, 1, 1, 1) and coverage(graph, "Школа в Норвегии.") == (0, 1, 0, 1)


def test_a_judge_can_turn_a_draft_down():
    def judge(pairs):
        return [0.001 if "Ola" in hypothesis else 0.999 for _, hypothesis in pairs]

    def write(graphs):
        return [iter([Draft(honest(graph).replace("mayor", "head"))]) for graph in graphs]

    triples, statistics = [("Ur", "mayor", "Ola"), ("Ur", "area", 5)], CorpusStatistics(predicates=["mayor", "area"])
    for options, literal in (({}, [False, False]), ({"judge": judge}, [True, False])):
        [[written]] = write_faithfully([graph_of(triples)], DraftingModel(write, statistics, **options))
        assert [fact.literal for fact in written.verdict.facts] == literal


def test_constraints_and_avoided_phrases():
    triples = [("Ur", "mayor", "Ola"), ("Ur", "area", 5)]
    assert "so it goes" in paragraph(triples, fields={"constraints": ["so it goes"]}).text
    verdict = paragraph(triples, avoided=["Ola", "of"])
    assert verdict.text == "Ur — area: 5." and [fact.doubtful for fact in verdict.facts] == [True, False]


def test_the_check_of_values_gives_each_case_its_verdict():
    lines = run("check", "-s", CASES / "checks.jsonl", "--no-checker", "--json").objects
    assert [line["id"] for line in lines if line["ok"]] == ["right", "right-boolean"]
    assert [line["unsupported"] for line in lines if line["unsupported"]] == [["1950"]]
    assert all((line["score"] == 1) == line["ok"] for line in lines)


def test_people_get_the_failing_texts_with_reasons(write):
    graphs = write("\n".join([json.dumps({"triples": [["Ur", "area", 5]]})] * 2), "graphs")
    result = run("check", "-s", graphs, "-i", write("Ur has an area of 5.\nUr is 5 km wide and\n"), "--no-checker")
    assert (
        result.lines[1:] == ["  - perhaps unsupported: the graph lacks 'km'", "  - perhaps broken: the text breaks off"]
        and "text 2 is unsure" in result.lines[0]
    )
    assert "2 facts in 2 texts: 0 doubtful; by the check of values, texts: 1 right, 1 unsure, 0 wrong." in result.err
    assert "only the texts of triples" in error_of(
        "check", "-s", write('{"nodes": ["a"], "edges": [], "text": "a"}'), "--no-checker"
    )
    with pytest.raises(InputError, match="1 graphs, but 2 texts"):
        check([[("a", "b", "c")]], ["x", "y"], checker=None)


def test_checking_values_and_translations_need_no_mxnet():
    code = (
        "import sockeye_graph as s, sys; s.Translation, s.Translator; s.check([[('a', 'b', 'c')]], ['a'], checker=None)"
    )
    assert subprocess.run([sys.executable, "-c", code + "; sys.exit('mxnet' in sys.modules)"]).returncode == 0


def test_parts_of_a_record():
    triples = [("Drill", "maker", "Volt"), ("Drill", "price", 5), ("Drill", "released", 2021)]
    graph = graph_of(triples, text="Drill is made by Volt. Its price is 5. It was released in 2021.")
    parts = {part.text: [edge[2] for edge in part.edges] for part in Parts().of(graph)}
    assert len(parts) == 6 and parts["Drill's price is 5."] == ["price"]
    assert parts["Drill is made by Volt. Its price is 5."] == ["maker", "price"]
    assert not list(Parts().of(graph.with_texts(["Drill is made by Volt. It is cheap."])))
