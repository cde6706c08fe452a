import doctest
import json
from importlib import import_module

import pytest
from support.commands import ROOT, prepare
from support.samples import FIGURE_2, FIGURE_4, conll

from sockeye_graph import read_graphs
from sockeye_graph.graphs.transforms.spell import spell_values


def edges_of(example, kind):
    return sorted((a, b) for a, b, label in example["edges"] if label == kind)


def test_becks_figure_2(write):
    [example] = prepare(write(FIGURE_2))
    assert example["nodes"] == ["want", "boy", "believe", "girl", ":ARG0", ":ARG1", ":ARG0", ":ARG1"]
    default = [(0, 4), (0, 5), (2, 6), (2, 7), (4, 1), (5, 2), (6, 3), (7, 1)]
    assert edges_of(example, "default") == default
    assert edges_of(example, "reverse") == sorted((b, a) for a, b in default)
    assert edges_of(example, "self") == [(node, node) for node in range(8)]
    assert len(example["edges"]) == 24
    assert example["positions"] == [0, 2, 2, 4, 1, 1, 3, 3]
    assert (example["target"], example["entities"]) == ("The boy wants the girl to believe him .", {})


def test_becks_figure_4(write):
    [example] = prepare(write(FIGURE_4), "--sequential-edges")
    assert " ".join(example["nodes"]) == "There is a deeper issue . expl ROOT det amod nsubj punct"
    assert example["positions"] == [3, 1, 5, 5, 3, 3, 2, 0, 4, 4, 2, 2]
    assert edges_of(example, "right") == [(word, word + 1) for word in range(5)]
    assert edges_of(example, "left") == [(word + 1, word) for word in range(5)]
    assert len(edges_of(example, "default")) == len(edges_of(example, "reverse")) == 11


def test_without_levi_labels_are_types(write):
    path = write("(a / a :mod (b / b))")
    assert prepare(path, "--no-levi")[0]["edges"] == [
        [0, 1, ":mod"],
        [1, 0, ":mod reverse"],
        [0, 0, "self"],
        [1, 1, "self"],
    ]
    assert prepare(path, "--encoder", "graph-seq")[0]["edges"] == [[0, 1, ":mod"], [0, 0, "self"], [1, 1, "self"]]


def test_simplification(write):
    text = '(h / Have-Org-Role-91 :wiki "X" :ARG0-of (c / x-ray :wiki - :value "COVID-19" :wiki (w / w :x (z / z))))'
    assert prepare(write(text))[0]["nodes"] == ["have-org-role", "x-ray", "covid-19", ":ARG0-of", ":value"]


@pytest.mark.parametrize(
    "edges, root, positions",
    [
        ([(0, 1), (1, 2), (0, 2)], None, [0, 1, 1]),
        ([(0, 2), (1, 2)], None, [0, 0, 1]),
        ([(0, 1), (1, 2), (2, 0)], None, [0, 1, 2]),
        ([(0, 1), (1, 2)], 1, [-1, 0, 1]),
    ],
)
def test_positions(write, edges, root, positions):
    graph = {"nodes": ["a", "b", "c"], "edges": [[a, b, "x"] for a, b in edges], "root": root}
    assert prepare(write(json.dumps(graph)), "--no-levi")[0]["positions"] == positions


@pytest.mark.parametrize(
    "text, flags, tokens",
    [
        (FIGURE_2, [], "want :ARG0 boy :ARG1 ( believe :ARG0 girl :ARG1 boy )"),
        (FIGURE_2, ["--linearize", "plain"], "want :ARG0 boy :ARG1 believe :ARG0 girl :ARG1 boy"),
        ("(b / boy :ARG0-of (s / see :ARG1 b))", [], "boy :ARG0-of ( see :ARG1 boy )"),
        (FIGURE_4, [], "There is a deeper issue ."),
        (FIGURE_4, ["--lowercase"], "there is a deeper issue ."),
    ],
)
def test_sequences(write, text, flags, tokens):
    [example] = prepare(write(text), "--encoder", "rnn", *flags)
    assert (" ".join(example["nodes"]), example["edges"]) == (tokens, [])


def test_noise_is_seeded_proportional_and_touches_only_its_own_kind(write):
    path = write(conll(*[(f"w{word}", word, f"r{word}") for word in range(400)]))

    def noisy(*flags):
        [example] = prepare(path, "--encoder", "graph-seq", *flags)
        nodes = example["nodes"]
        return nodes, {(nodes[a], label, nodes[b]) for a, b, label in example["edges"] if label != "self"}

    nodes, edges = noisy()
    same_nodes, moved_edges = noisy("--graph-noise", 0.25)
    assert same_nodes == nodes and 70 < len(edges - moved_edges) < 130
    moved_nodes, same_edges = noisy("--sequence-noise", 0.5)
    assert same_edges == edges and 160 < sum(a != b for a, b in zip(nodes, moved_nodes, strict=True)) < 240
    assert noisy("--graph-noise", 0.25)[1] == moved_edges != noisy("--graph-noise", 0.25, "--seed", 2)[1]


@pytest.mark.parametrize(
    "path", [p for p in sorted(ROOT.glob("sockeye_graph/**/*.py")) if ">>>" in p.read_text()], ids=lambda p: p.stem
)
def test_docstring_examples(path):
    results = doctest.testmod(import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)))
    assert results.attempted and not results.failed


def test_targets_can_be_shown_split(write):
    [example] = prepare(write(FIGURE_2), "--target-bpe", 3)
    assert len(example["target"].split()) > 9
    assert "".join(example["target"].split()).replace("▁", " ") == " The boy wants the girl to believe him ."


@pytest.mark.parametrize(
    ("amr", "expected"),
    [
        ("(d / date-entity :year 2003 :month 9 :day 11)", ["2003", "September", "11"]),
        ("(d / date-entity :MONTH 03)", ["March"]),
        ("(d / date-entity :month 13)", ["13"]),
        ("(d / date-entity :month 9 :calendar (i / islam))", ["9", "islam"]),
        ("(c / cat :quant 17000000)", ["17 million"]),
        ("(b / between :op1 9999 :op2 -10000 :op3 1001000)", ["9999", "-10,000", "1,001,000"]),
        ("(b / between :op1 999999999999999 :op2 1000000000000000)", ["999,999,999,999,999", "1000000000000000"]),
        ('(n / name :op1 "Hills" :op2 90210)', ["Hills", "90210"]),
        ('(p / phone-number-entity :value "5550100")', ["5550100"]),
        ("(c / cat :quant 012345)", ["012345"]),
    ],
)
def test_months_and_amounts_are_spelled_and_other_digits_are_not(write, amr, expected):
    [graph] = read_graphs(write(amr))
    assert spell_values(graph).nodes[1:] == expected
