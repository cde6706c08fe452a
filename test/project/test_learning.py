"""Models really learn."""

from random import Random

import pytest
from support.commands import slow, spawn

import sockeye_graph
from sockeye_graph import Graph

LETTERS = "abcdefghij"


def edges_only(count, seed):
    """Three letters, in random order. Only the edges tell in which order to write them."""
    random = Random(seed)
    for _ in range(count):
        nodes, (first, second, third) = random.sample(LETTERS, 3), random.sample(range(3), 3)
        text = " ".join(nodes[node] for node in (first, second, third))
        yield Graph(nodes, [(first, second, ":next"), (second, third, ":next")], text=text)


def exact_share(folder, encoder, shuffle_edges=False):
    graphs = list(edges_only(2300, seed=0))
    if shuffle_edges:
        graphs = [
            Graph(graph.nodes, other.edges, text=graph.text)
            for graph, other in zip(graphs, edges_only(2300, 1), strict=True)
        ]
    size = {"num_embed": 32, "graph_num_hidden": 32, "rnn_num_hidden": 48, "num_layers": (2, 1), "batch_size": 32}
    pace = {"embed_dropout": 0, "rnn_decoder_hidden_dropout": 0, "initial_learning_rate": 0.005, "max_num_epochs": 8}
    blind = {"graph_position_embed": 0} if encoder == "ggnn" else {}  # positions would give the order away
    sockeye_graph.train(graphs[:2000], graphs[2000:2100], folder, encoder=encoder, **size, **pace, **blind)
    test = graphs[2100:]
    results = sockeye_graph.Translator(folder).translate(test)
    return sum(result.text == graph.text for result, graph in zip(results, test, strict=True)) / len(test)


@pytest.mark.parametrize("encoder", ["ggnn", *slow("graph-lstm", "graph-transformer", "graph-seq", "graph-seq-split")])
def test_a_task_that_only_the_edges_can_solve(tmp_path, encoder):
    assert exact_share(tmp_path, encoder) >= 0.95


@pytest.mark.slow
def test_it_fails_with_the_edges_shuffled(tmp_path):
    assert exact_share(tmp_path, "ggnn", shuffle_edges=True) < 0.3  # guessing among six orders gets 0.17


@pytest.mark.slow
def test_the_demo(tmp_path):
    result = spawn("demo", "-o", "demo", text=True, cwd=tmp_path, check=True)
    last = result.stdout.splitlines()[-1]
    assert "BLEU" in last and float(last.split()[-1]) > 90
    assert "Synthetic" in (tmp_path / "demo/synthetic-train.amr").read_text().splitlines()[0]
