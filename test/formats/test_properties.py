import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.samples import SAMPLES, conll

from sockeye_graph import Graph, InputError, read_graphs
from sockeye_graph.codec.pipeline import Pipeline
from sockeye_graph.formats import conllu
from sockeye_graph.formats.base import ReadSettings
from sockeye_graph.formats.corpus import Corpus

labels = st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=6).map(
    lambda s: unicodedata.normalize("NFC", s)
)
symbols = st.text("abcxyzé-1", min_size=1, max_size=4)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "file"


@st.composite
def graphs(draw, labels=labels):
    nodes = draw(st.lists(labels, min_size=1, max_size=8))
    index = st.integers(0, len(nodes) - 1)
    return Graph(nodes, draw(st.lists(st.tuples(index, index, labels), max_size=12)), draw(st.none() | index))


@given(graphs())
def test_any_graph_survives_json_lines(scratch, graph):
    scratch.write_text(json.dumps({"nodes": graph.nodes, "edges": graph.edges, "root": graph.root}, ensure_ascii=False))
    assert read_graphs(scratch) == [graph]


@given(graphs(symbols).filter(lambda graph: graph.edges))
def test_any_graph_survives_an_edge_list(scratch, graph):
    scratch.write_text(" ".join(graph.nodes) + "\t" + " ".join(f"({a},{b},{label})" for a, b, label in graph.edges))
    [read] = read_graphs(scratch)
    assert (read.nodes, read.edges) == (graph.nodes, graph.edges)


@given(st.lists(symbols, min_size=1, max_size=8), st.data())
def test_any_tree_survives_conllu(scratch, words, data):
    order = data.draw(st.permutations(range(1, len(words) + 1)))
    heads = {word: data.draw(st.sampled_from([0, *order[:place]])) for place, word in enumerate(order)}
    scratch.write_text(text := conll(*[(word, heads[n], word) for n, word in enumerate(words, 1)]))
    assert conllu.write(read_graphs(scratch)[0]) == text


@given(st.lists(symbols, min_size=1, max_size=7), labels, st.sampled_from([" ", "\n  ", "\n\t"]), st.data())
def test_any_amr_survives_penman(scratch, concepts, constant, gap, data):
    parents = [None] + [data.draw(st.integers(0, node - 1)) for node in range(1, len(concepts))]
    again = [data.draw(st.integers(0, len(concepts) - 1)) for _ in concepts]
    quoted = '"' + constant.replace("\\", "\\\\").replace('"', '\\"') + '"'

    def write(node):
        children = "".join(f"{gap}:child {write(child)}" for child, parent in enumerate(parents) if parent == node)
        return f"(v{node} / {concepts[node]}_{node}{gap}:again v{again[node]}{children}{gap}:value {quoted})"

    scratch.write_text(write(0))
    [graph] = read_graphs(scratch)
    names = [f"{concept}_{node}" for node, concept in enumerate(concepts)]
    expected = [(names[parent], ":child", names[node]) for node, parent in enumerate(parents) if node]
    expected += [(names[node], ":again", names[other]) for node, other in enumerate(again)]
    expected += [(name, ":value", constant) for name in names]
    assert sorted((graph.nodes[a], role, graph.nodes[b]) for a, b, role in graph.edges) == sorted(expected)


ENTITIES = """# ::tok Ada , 5 May , 3 years
# ::alignments 0-1|0+0.0+0.0.0 2-4|0.1+0.1.0+0.1.1
(p / person :name (n / name :op1 "Ada"~e.0) :wiki "A"
   :time (d / date-entity :day 5~e.2 :month 5) :age (t / temporal-quantity :quant 3 :poss n))
"""
FIRST = {
    "amr": "# ::id first\n(f / first)\n\n",
    "conllu": conll(("first", 0, "root")),
    "jsonl": '{"nodes": ["first"], "edges": []}\n',
    "edge-list": "first\t(0,0,s)\n",
}
pieces = st.sampled_from([bytes([byte]) for byte in b'()":/~#\\ \t\n\r{}[],-.019aex_\xff\0'] + [b""] * 9)


def mutated(text, edits):
    content = text.encode()
    for place, removed, inserted in edits:
        start = int(place * len(content))
        content = content[:start] + inserted + content[start + removed :]
    return content


@pytest.mark.parametrize("name, text", [*((name, SAMPLES[name]) for name in FIRST), ("amr", ENTITIES)])
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), pieces), min_size=1, max_size=4))
def test_a_mutated_file_gives_a_result_or_our_error_and_loses_no_other_graph(scratch, name, text, edits):
    middle = mutated(text, edits)
    scratch.write_bytes(FIRST[name].encode() + middle + b"\n\n" + FIRST[name].replace("first", "last").encode())
    try:
        found = list(Corpus(scratch, ReadSettings(skip_invalid=True)))
    except InputError as error:
        assert "UTF-8" in error.cause and error.origin.line
        return
    assert found[0].nodes == ("first",) and found[-1].nodes == ("last",) and len(found) >= 3
    for graph in filter(None, found):
        for pipeline in (Pipeline(), Pipeline("sequence", levi=False)):
            example = pipeline(graph)
            assert all(max(a, b) < len(example.nodes) for a, b, _ in example.edges)
