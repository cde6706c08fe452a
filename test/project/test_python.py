"""The API, with data as a notebook holds it."""

import os
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import networkx
import penman
import pytest
import rdflib
from support.commands import TINY, prepare, spawn
from support.samples import FIGURE_2, FIGURE_4, SAMPLES

import sockeye_graph
from sockeye_graph import Graph, InputError, Translator, read_graphs

QUICK = {"num_embed": 8, "max_updates": 2, "word_min_count": 1}


@pytest.fixture(scope="module")
def translator(models):
    return Translator(models[0])


def test_penman_as_text_and_as_a_graph(translator, write):
    [graph] = read_graphs(write(FIGURE_2))
    forms = [graph, FIGURE_2, penman.decode(FIGURE_2)]
    assert len({(result.text, tuple(result.nodes)) for result in translator.translate(forms)}) == 1
    assert translator.score(forms) == pytest.approx(translator.score([graph]) * 3, abs=1e-5)


def test_networkx(translator):
    graph = networkx.DiGraph()
    graph.add_node("s", label="see")
    graph.add_edge("s", "boy", label=":ARG0")
    ours, theirs = translator.translate([Graph(["see", "boy"], [(0, 1, ":ARG0")]), graph])
    assert (ours.text, ours.nodes) == (theirs.text, theirs.nodes)


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="en_core_web_sm is not installed")
def test_a_spacy_doc(write, tmp_path):
    prepare(write("The dog barks."), "--parser", "en_core_web_sm", "--save-trees", tmp_path / "trees")
    doc = pytest.importorskip("spacy").load("en_core_web_sm")("The dog barks.")
    translator = Translator(sockeye_graph.train([doc], [doc], tmp_path / "model", **QUICK))
    ours, theirs = translator.translate([*read_graphs(tmp_path / "trees"), doc])
    assert (ours.text, ours.nodes) == (theirs.text, theirs.nodes)


def test_training_on_objects_gives_what_a_file_gives(write, tmp_path):
    path, objects = write(FIGURE_2 * 2), [FIGURE_2, penman.decode(FIGURE_2)]
    one, other = (sockeye_graph.train(data, data, tmp_path / n, **QUICK) for n, data in (("a", path), ("b", objects)))
    assert (one / "params.best").read_bytes() == (other / "params.best").read_bytes()


def test_lists_of_triples_and_rdflib(tmp_path):
    triples = [("Ur", "mayor", "Ola_Velmor")]
    pairs = [(triples, ["Ola Velmor leads Ur.", "Ur has Ola Velmor."])]
    translator = Translator(sockeye_graph.train(pairs, pairs, tmp_path, **QUICK), max_output_length=5)
    graph = rdflib.Graph().parse(data="@prefix : <http://example.org/> . :Ur :mayor :Ola_Velmor .")
    ours, theirs = translator.translate([triples, graph])
    assert ours.text == theirs.text and ours.nodes == theirs.nodes == ("Ur", "mayor", "Ola Velmor")


@pytest.mark.parametrize("value, cause", [(FIGURE_2, "brackets"), ([42], "not int"), (["(a / a"], "<graph 1>")])
def test_mistakes(translator, value, cause):
    with pytest.raises(InputError, match=cause):
        translator.translate(value)


def test_threads_may_share_a_translator(translator, banks):
    graphs = read_graphs(banks[0])[:48]
    with ThreadPoolExecutor(8) as pool:
        shared = list(pool.map(lambda graph: translator.translate([graph])[0].text, graphs))
    assert shared == [result.text for result in translator.translate(graphs)]


@pytest.mark.parametrize("text", [FIGURE_4, *SAMPLES.values()])
def test_graphs_are_hashable(write, text):
    assert len({*read_graphs(write(text)), *read_graphs(write(text))}) == len(read_graphs(write(text)))


PLUGIN = """
from dataclasses import dataclass
from sockeye_graph import EncoderConfig, GraphEncoder, option

@dataclass(frozen=True, kw_only=True)
class Config(EncoderConfig):
    hops: int = option("--mean-hops", 1, "How often neighbours are averaged.")

class Mean(GraphEncoder):
    Config = Config

    def forward(self, embeddings, graphs):
        size, types = self.config.num_hidden, self.config.num_edge_types
        states = self.linear("input", embeddings, self.config.num_embed, size)
        for hop in range(self.config.hops):
            states = self.linear(f"hop{hop}", graphs.neighbour_mean(states, size), types * size, size)
        return states
"""


def test_another_package_adds_an_encoder_with_its_flags(write, banks, tmp_path):
    (tmp_path / "mean-1.dist-info").mkdir()
    write("Name: mean\nVersion: 1\n", "mean-1.dist-info/METADATA")
    write("[sockeye_graph.encoders]\nmean = mean:Mean\n", "mean-1.dist-info/entry_points.txt")
    write(PLUGIN, "mean.py")
    env, model = os.environ | {"PYTHONPATH": str(tmp_path)}, tmp_path / "model"
    flags = "-s", banks[1], "-vs", banks[1], "-o", model, *TINY, "--encoder", "mean", "--mean-hops", 2
    assert spawn("train", *flags, env=env).returncode == 0 and b"hop1_weight" in (model / "params.best").read_bytes()
    assert spawn("translate", "-m", model, "-i", banks[1], env=env).stdout.count(b"\n") == 12
    assert b"install its package" in spawn("translate", "-m", model, "-i", banks[1]).stderr
