import pytest
from support.commands import error_of, prepare
from support.samples import conll

from sockeye_graph import Graph, InputError, read_graphs


def test_conllu_keeps_only_syntactic_words(write):
    first, second, third, _ = conll(("zu", 0, "root"), ("#", 1, "dep"), ("25 000", 0, "root")).split("\n", 3)
    blanks = "\t_" * 8
    [tree] = read_graphs(write(f"1-2\tzum{blanks}\n{first}\n{second}\n2.1\tgone{blanks}\n{third}\n"))
    assert (tree.nodes, tree.edges) == (("zu", "#", "25 000"), ((0, 1, "dep"),))


def test_whole_numbers_may_have_a_point(write):
    [graph] = read_graphs(write('{"nodes": ["a", "b"], "edges": [[1.0, 0, "x"]], "root": 1.0}'))
    assert repr((graph.edges, graph.root)) == "(((1, 0, 'x'),), 1)"


def test_an_empty_file_among_several_is_named(write, caplog):
    full, empty = write('{"nodes": ["a"], "edges": []}'), write("\n", "empty")
    assert len(read_graphs([empty, full, empty])) == 1
    assert caplog.messages == [f"{empty}: holds no graphs"] * 2


def test_every_root_of_a_tree_is_at_position_zero(write):
    one, two = prepare(write(conll(("_", 0, "root")) + conll(("a", 0, "root"), ("b", 0, "root"))))
    assert (one["nodes"], one["positions"], two["positions"]) == (["_", "root"], [1, 0], [1, 1, 0, 0])


@pytest.mark.parametrize(
    "rows, line, cause",
    [
        (conll(("a", 0, "root"), ("b", 3, "dep")), 3, "out of range"),
        (conll(("a", 0, "root"), ("b", "_", "dep")), 3, "head"),
        (conll(("a", 0, "root"), ("b", 3, "dep"), ("c", 2, "dep")), 3, "cycle"),
        (conll(("a", 1, "dep")), 2, "cycle"),
        (conll(("a", 0, "root")).strip() + "\n" + conll(("b", 0, "root")), 3, "expected word number 2"),
        ("1\ta\t0\troot\n", 2, "columns"),
    ],
)
def test_bad_trees(write, rows, line, cause):
    path = write("# sent_id = s1\n" + rows)
    message = error_of("prepare", "-s", path)
    assert f"{path}:{line} (graph s1)" in message and cause in message


@pytest.mark.parametrize(
    "line, cause",
    [
        ('{"nodes": ["a"], "edges": [[0, 1, "x"]]}', "out of range"),
        ('{"nodes": ["a"], "edges": [[0, -1, "x"]]}', "out of range"),
        ('{"nodes": ["a"], "edges": [[0, true, "x"]]}', "whole number"),
        ('{"nodes": ["a"], "edges": [[0, 0.5, "x"]]}', "whole number"),
        ('{"nodes": ["a"], "edges": [[0, 0]]}', "[from, to, label]"),
        ('{"nodes": ["a"], "edges": [], "root": 1}', "the root"),
        ('{"nodes": ["a"], "edges": [], "text": 5}', "string"),
        ('{"nodes": [1], "edges": []}', "string"),
        ('{"nodes": ["\\ud800"], "edges": []}', "surrogate"),
        ('{"nodes": "a", "edges": []}', "list"),
        ('{"nodes": [], "edges": []}', "no nodes"),
        ('{"nodes": ["a"]}', "missing"),
        ('{"nodes": ["a"', "not valid JSON"),
        ("[1]", "JSON object"),
    ],
)
def test_bad_json_lines(write, line, cause):
    path = write('{"nodes": ["a"], "edges": []}\n' + line)
    message = error_of("prepare", "-s", path)
    assert f"{path}:2: " in message and cause in message


def test_graphs_built_in_python_are_checked_too():
    with pytest.raises(InputError, match="out of range"):
        Graph(["a"], [(0, 1, "x")])


def test_edge_lists_are_used_as_they_are(write):
    nodes, edges = "a b all", "(0,1,d) (1,0,r) (0,0,s) (0,1,d) (2,0,g) (2,1,g)"
    [joined] = prepare(write(f"{nodes}\t{edges}\n"))
    assert [joined] == prepare(
        write(nodes, "nodes"),
        "--source-graphs",
        write(edges, "edges"),
        "--edge-vocab",
        write('{"more": 0}', "edges.json"),
    )
    assert joined["edges"] == [[0, 1, "d"], [1, 0, "r"], [0, 0, "s"], [0, 1, "d"], [2, 0, "g"], [2, 1, "g"]]
    assert (joined["nodes"], joined["positions"]) == (["a", "b", "all"], [0, 1, 0])


def test_bad_edge_lists(write):
    assert "out of range" in error_of("prepare", "-s", write("a\t(0,1,d)"))
    assert "expected an edge" in error_of("prepare", "-s", write("a\t(0,0,s) (0,0"))
    assert "has 3 lines" in error_of(
        "prepare", "-s", write("a\nb\nc\n"), "--source-graphs", write("(0,0,s)\n", "edges")
    )


def test_text_is_no_graph(write):
    assert "--parser" in error_of("prepare", "-s", write("just some words\n"))


def test_the_format_can_be_forced(write):
    [words] = prepare(write("(a / b :c d)"), "--source-format", "text", "--encoder", "rnn")
    assert words["nodes"] == ["(a", "/", "b", ":c", "d)"]
