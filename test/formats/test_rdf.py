import pytest
from support.commands import ROOT, error_of, prepare
from support.samples import facts

from sockeye_graph import read_graphs

CASES = ROOT / "test/cases"
PREFIXES = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix schema: <http://schema.org/> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wikibase: <http://wikiba.se/ontology#> .
"""


@pytest.mark.parametrize(
    "name, expected",
    [
        ("label-language", ["Ola Velmor | birth place | Tarnwick"]),
        ("other-labels", ["Ola Velmor | birth place | Tarnwick"]),
        ("wikidata-properties", ["Ola Velmor | place of birth | Tarnwick"]),
        ("timestamps", ["Ola Velmor | birth date | 1932-03-15"]),
        ("units", ["Ola Velmor | height | 185.0 (centimetre)"]),
        (
            "literals",
            [
                "Munich | code | 007",
                "Munich | doi | https://doi.org/10.1000/182",
                "Munich | homepage | https://example.org/about/index.html",
                "Munich | length | 5 (kilometre)",
                "Munich | open | yes",
            ],
        ),
    ],
)
def test_cases(name, expected):
    assert facts(CASES / f"{name}.ttl") == expected


@pytest.mark.parametrize("name", ["namesakes", "same-ending"])
def test_the_iri_is_the_identity(name):
    [graph] = read_graphs(CASES / f"{name}.ttl")
    assert len(graph.nodes) == 4 and all(a != b for a, b, _ in graph.edges)
    [shown] = prepare(CASES / f"{name}.ttl", "--preset", "triples")
    assert sum(token.startswith("<entity") for token in shown["entities"]) == 4


@pytest.mark.parametrize(
    "turtle, expected",
    [
        (':a :motto "Hi"@EN, "Hallo"@de ; :nick "Ur"@de .', ["a | motto | Hi", "a | nick | Ur"]),
        (":a :stops (:z :b (:c)) .", ["a | stops | z", "a | stops | b", "a | stops | c"]),
        (":a :saw <http://example.org/wiki/2001:_A_Trip> .", ["a | saw | 2001: A Trip"]),
        (':a :built "1987-00-00" .', ["a | built | 1987"]),
        (":a a :Town, owl:Thing . :Town a owl:Class ; rdfs:subClassOf :Place .", ["a | type | Town"]),
        (
            """wd:Q1 a wikibase:Item ; rdfs:label "Ur" ; :direct 5 ; wikibase:sitelinks 3 ;
                <http://www.wikidata.org/prop/P7> <http://www.wikidata.org/entity/statement/Q1-a> .
            <http://www.wikidata.org/entity/statement/Q1-a> :rank 1 .
            wd:P7 rdfs:label "area" ; wikibase:directClaim :direct ; schema:description "size" .
            <https://en.wikipedia.org/wiki/Ur> a schema:Article ; schema:about wd:Q1 .""",
            ["Ur | area | 5"],
        ),
    ],
)
def test_facts(write, turtle, expected):
    assert facts(write(PREFIXES + turtle)) == expected


def test_the_wanted_language():
    assert facts(CASES / "label-language.ttl", language="cy-GB") == ["Ola Felmor | birth place | Tarnwick"]


def test_blank_nodes_keep_their_order(write):
    path = write(PREFIXES + ":a :has " + ", ".join(f"[ :part [ :size {size} ] ]" for size in range(12)) + " .")
    assert len({read_graphs(path)[0] for _ in range(4)}) == 1 and len(read_graphs(path)[0].nodes) == 37


@pytest.mark.parametrize(
    "turtle, subject",
    [
        ("<http://example.org/a>\n  <http://example.org/p> 1 .", "a"),
        ("_:b-1 <http://example.org/p> 1 .", "something"),
        ("[] <http://example.org/p> 1 .", "something"),
        ("[\n <http://example.org/p> 1 ] .", "something"),
        ("<#a> <#p> 1 .", "a"),
        ("<a> <p> 1 .", "a"),
        ("<> <p> 1 .", "input"),
    ],
)
def test_turtle_is_never_taken_for_text(write, turtle, subject):
    assert facts(write(turtle)) == [f"{subject} | p | 1"]


def test_names_alone_are_no_graph(write):
    assert "no facts" in error_of("prepare", "-s", write(PREFIXES + ':a rdfs:label "A" .'))


def test_a_graph_for_each_subject(write):
    path = write(
        PREFIXES + ':b :near :a ; :has [ :size [ :unit 5 ] ] . :a rdfs:label "Ur" ; :area 7 . :c rdfs:label "C" .'
    )
    graphs = read_graphs(path, per_subject=True)
    assert [sorted(graph.nodes) for graph in graphs] == [["5", "Ur", "b", "something", "something"], ["7", "Ur"]]
    assert graphs[0].origin.id == "http://example.org/b"


def test_the_limits_apply_to_each_subject(write):
    path = write(PREFIXES + "".join(f":a{number} :area {number} .\n" for number in range(9)))
    assert "--per-subject" in error_of("prepare", "-s", path, "--max-nodes", 5)
    assert len(prepare(path, "--max-nodes", 5, "--per-subject")) == 9
