"""What a researcher asks of a model beyond its text."""

import json
import re
import shutil

import numpy as np
import pytest
from support.commands import ROOT, error_of, run

import sockeye_graph
from sockeye_graph import Graph, Translator, compare, read_graphs, train
from sockeye_graph.codec.pipeline import Pipeline
from sockeye_graph.encoders.registry import GRAPH_ENCODERS, SEQUENCE_ENCODERS
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.model.info import FORMAT

AMR = '(w / want-01 :ARG0 (p / person :name (n / name :op1 "Ola")) :ARG1 (g / go-02 :ARG0 p :polarity -))'
TREE = "1\tDogs\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\tbark\t_\t_\t_\t_\t0\troot\t_\t_\n"


@pytest.mark.parametrize("view", ["typed", "sequence", "joined"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (AMR, {"want": "w", "person_0": "p", "go": "g", "-": "g"}),
        (TREE, {"Dogs": 0, "bark": 1}),
        ('{"triples": [["Ur_City", "mayor", "Ola"]]}', {"Ur City": "Ur City", "Ola": "Ola"}),
    ],
)
def test_each_node_knows_its_source(write, view, text, expected):
    example = Pipeline(view, linearize="scoped", sequence_noise=float(text == TREE))(read_graphs(write(text))[0])
    pairs = list(zip(example.nodes, example.sources, strict=True))
    assert {pair for pair in pairs if pair[1] is not None} == set(expected.items())
    assert {node for node, (_, source) in enumerate(pairs) if source is None} == set(example.markers)


@pytest.mark.parametrize("encoder", [*SEQUENCE_ENCODERS, *GRAPH_ENCODERS])
def test_states_belong_to_the_nodes_of_the_attention_whatever_the_batch(encoder):
    folder = ROOT / f"test/models/format-{FORMAT}/{encoder}"
    translator, graphs = Translator(folder, plan=False), [Graph(["a", "b c"], [(0, 1, "x")]), Graph(["d"] * 13)]
    (first, other), [alone] = translator.encode(graphs), translator.encode(graphs[:1])
    [result] = translator.translate(graphs[:1])
    assert (first.nodes, first.sources) == (result.nodes, result.sources) and len(first.states) == len(first.nodes)
    assert first.states.shape[1] == other.states.shape[1] and not np.allclose(first.states[0], first.states[1])
    np.testing.assert_allclose(first.states, alone.states, atol=1e-4)


def test_json_lists_the_nodes(models, write):
    [line] = run("translate", "-m", models[0], "-i", write(AMR), "--nbest-size", 2).objects
    assert dict(zip(line["nodes"], line["sources"], strict=True))["want"] == "w"


def test_comparing_in_python_is_the_command(write):
    references, systems = ["the boy wants to go", "dogs bark at night"], {"<a>": ["the boy wants", "dogs bark"]}
    systems["b"] = references
    graphs = write(f"{AMR}\n\n(b / bark-01)\n", "graphs")
    files = [write("\n".join(texts), str(n)) for n, texts in enumerate([references, *systems.values()])]
    printed = json.loads(run("evaluate", "-r", files[0], "-i", *files[1:], "-s", graphs, "--json").out)
    comparison = compare(systems, references, read_graphs(graphs))
    for name, system in zip(systems, printed["systems"], strict=True):
        assert json.loads(json.dumps(comparison[name])) == system | {"name": name}
    assert "<td>&lt;a&gt;</td>" in comparison._repr_html_() and "p (BLEU)" in repr(comparison)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_a_graph_shows_as_its_picture():
    assert "&lt;b&gt;" in Graph(["<b>", "c"], [(0, 1, "x")])._repr_svg_()


def test_embeddings_start_from_word_vectors(write, tmp_path, caplog):
    graphs = [Graph(["Cat", "dog", "rare"], [(0, 1, "x")], text="a b")]
    vectors = write("3 4\ncat 1 2 3 4 \ncat food 9 9 9 9\ndog 5 6 7 8\n", "words.vec")
    options = {"num_embed": 4, "max_updates": 1, "word_min_count": 1, "initial_learning_rate": 1e-9}
    with caplog.at_level("INFO", "sockeye_graph"):
        folder = ModelFolder(train(graphs, graphs, tmp_path / "model", node_vectors=vectors, **options))
    [table] = [array for name, array in folder.parameters().items() if name.startswith("source_")]
    rows = table.asnumpy()[folder.codec.source_vocab.encode(["Cat", "dog"])]
    assert rows == pytest.approx(np.arange(1, 9).reshape(2, 4)) and "vectors for 2 of the 4 node labels" in caplog.text
    flags = "-s", write("# ::snt a\n(c / cat)"), "-o", tmp_path / "other", "--word-min-count", 1, "--node-vectors"
    flags = "-vs", flags[1], *flags
    assert "add --num-embed 4" in error_of("train", *flags, vectors, status=2)
    assert ":2: expected a word and 4" in error_of(
        "train", *flags, write("a 1 2 3 4\ncat 1 2", "bad.vec"), "--num-embed", 4
    )


@pytest.mark.parametrize("page", sorted(ROOT.glob("sockeye_graph/cli/flags/help/*")), ids=lambda page: page.stem)
def test_help_is_short_and_names_real_flags(page, capsys):
    main, printed = getattr(__import__(f"sockeye_graph.cli.{page.stem}").cli, page.stem).main, []
    for flag in ("--help", "--help-all", "--version"):
        with pytest.raises(SystemExit):
            main([flag])
        printed.append(capsys.readouterr().out)
    brief, whole, version = printed
    assert len(brief.splitlines()) <= 48 and max(map(len, brief.splitlines())) <= 80
    assert set(re.findall(r"(?<= )--?[a-z][a-z-]*", brief)) <= set(re.findall(r"--?[a-z][a-z-]*", whole))
    assert version == f"sockeye-graph {sockeye_graph.__version__}\n"
