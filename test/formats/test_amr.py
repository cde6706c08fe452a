import pytest
from support.commands import error_of, prepare, run

from sockeye_graph import read_graphs


def triples(graph):
    return [(graph.nodes[a], label, graph.nodes[b]) for a, b, label in graph.edges]


@pytest.mark.parametrize(
    "text, nodes, edges",
    [
        ("(y / yes)", ["yes"], []),
        ("(i / i)", ["i"], []),
        ("(x / 1)", ["1"], []),
        ("(a / a :x b :y (b / bee))", ["a", "bee"], [(0, 1, ":x"), (0, 1, ":y")]),
        ("(w / wash-01 :ARG0 (i / i) :ARG1 i)", ["wash-01", "i"], [(0, 1, ":ARG0"), (0, 1, ":ARG1")]),
        ("(b / boy :ARG0-of (s / see-01 :ARG1 b))", ["boy", "see-01"], [(0, 1, ":ARG0-of"), (1, 0, ":ARG1")]),
        ("(a / a :polarity - :polarity -)", ["a", "-", "-"], [(0, 1, ":polarity"), (0, 2, ":polarity")]),
        ("(a / a~e.1 :x~e.2 a~e.3 :y 5~e.4,5)", ["a", "5"], [(0, 0, ":x"), (0, 1, ":y")]),
        ("(a / a # why (not\n\n :x\n(b / c#))", ["a", "c#"], [(0, 1, ":x")]),
    ],
)
def test_shapes(write, text, nodes, edges):
    [graph] = read_graphs(write(text))
    assert (list(graph.nodes), list(graph.edges)) == (nodes, edges)


@pytest.mark.parametrize("constant", ["f", "Su(fu)", "Su(", "12:00", "a~b", "a~e.1", "New York", "# 1", "a/b", ""])
def test_a_string_is_a_whole_constant(write, constant):
    [graph] = read_graphs(write(f'(f / figure :mod "{constant}")'))
    assert triples(graph) == [("figure", ":mod", constant)]


def test_escaped_quotes(write):
    assert read_graphs(write(r'(f / f :mod "a \"b\")" :x "\\")'))[0].nodes == ("f", 'a "b")', "\\")


def test_headers_and_graphs_without_blank_lines(write):
    graphs = read_graphs(write("# a bank\n# of graphs\n\n(a / a)\n(b / b) (c / c)\n# ::snt dee\n\n(d / d)"))
    assert [(graph.nodes[0], graph.text) for graph in graphs] == [("a", None), ("b", None), ("c", None), ("d", "dee")]
    assert read_graphs(write("# only a header\n")) == []


def test_the_sentence_is_whole_and_tok_wins(write):
    text = "# ::id 1 ::snt see std::map ::now\n(s / see)\n# ::snt a.\n# ::tok a .\n(a / a)"
    assert [graph.text for graph in read_graphs(write(text))] == ["see std::map ::now", "a ."]


def test_a_cycle_keeps_its_top_at_position_zero(write):
    assert prepare(write("(b / boy :ARG0-of (s / see-01 :ARG1 b))"))[0]["positions"] == [0, 2, 1, 3]


BAD = {
    "(a / a\n :x (a / b))": (5, "defined twice"),
    '(a / a\n :x "b)': (5, "quote"),
    '(a / a :x b"c)': (4, "quote"),
    "(a / a\n :x (b / b)": (4, "never closed"),
    "(a / a))": (4, "unbalanced"),
    "(a / a :x (b / b))\n :y (c / c))": (5, "unbalanced"),
    "a / a)": (4, "outside a graph"),
    "(a / a\n :x)": (5, "no value"),
    "(a / a\n :x (b))": (5, "no concept"),
    "(a / a\n b c)": (5, "not valid PENMAN"),
    "": (3, "no graph follows"),
}


@pytest.mark.parametrize("bad", BAD)
def test_a_bad_graph_is_named_and_costs_only_itself(write, bad):
    path = write(f"(f / first)\n\n# ::id g7\n{bad}\n\n# ::id g8\n(l / last)\n")
    line, cause = BAD[bad]
    message = error_of("prepare", "-s", path)
    assert f"{path}:{line} (graph g7)" in message and cause in message
    result = run("prepare", "-s", path, "--skip-invalid")
    assert [graph and graph["nodes"] for graph in result.objects] == [["first"], None, ["last"]]
    assert result.err.count("warning") == 1


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_text_between_graphs_is_an_error_but_no_graph(write, gap):
    path = write(gap.join(["(a / a)", "some words", "(b / b)"]))
    assert "text between graphs" in error_of("prepare", "-s", path)
    assert [graph["nodes"] for graph in prepare(path, "--skip-invalid")] == [["a"], ["b"]]


def test_an_unclosed_graph_does_not_swallow_the_next_line(write):
    graphs = prepare(write("(a / a :x (b / b)\n(c / c)\n(d / d)\n"), "--skip-invalid")
    assert [graph and graph["nodes"] for graph in graphs] == [None, ["c"], ["d"]]
