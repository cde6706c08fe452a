import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from support.commands import run

from sockeye_graph.pictures.plots import plot_attention

AWKWARD = ['say "hi"', "<b>", "$x_1$", r"a\n\N", "\\", "&amp;", r"$\frac$"]


def texts_in(svg):
    return {element.text for element in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")}


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_drawn_labels_appear_as_typed(write, tmp_path):
    graph = {"nodes": AWKWARD, "edges": [[0, node, label + "!"] for node, label in enumerate(AWKWARD)]}
    run("prepare", "-s", write(json.dumps(graph)), "--draw", tmp_path / "drawn")
    assert texts_in(tmp_path / "drawn/1.svg") >= {*AWKWARD, *(label + "!" for label in AWKWARD)}


def test_each_edge_type_has_its_colour(write, tmp_path):
    path = write('{"nodes": ["a", "b"], "edges": [[0, 1, "x"]]}')
    run("prepare", "-s", path, "--sequential-edges", "--draw", tmp_path, "--draw-format", "dot")
    edges = [line for line in (tmp_path / "1.dot").read_text().splitlines() if line.startswith("b") and "->" in line]
    assert len(edges) == 9 and len({line.split('"')[1] for line in edges}) == 5


def test_plotted_labels_appear_as_typed(tmp_path):
    with pytest.importorskip("matplotlib").rc_context({"svg.fonttype": "none"}):
        plot_attention(np.eye(len(AWKWARD)), AWKWARD, AWKWARD, tmp_path / "attention.svg")
    assert texts_in(tmp_path / "attention.svg") >= set(AWKWARD)


def test_the_commands_plot(train, models, write, tmp_path):
    pytest.importorskip("matplotlib")
    train("--plot-curves", tmp_path / "curves.png", "--decode-and-evaluate", 2)
    flags = "-m", models[0], "-i", write("(s / see-01 :ARG0 (b / boy))")
    assert len(run("translate", *flags, "--plot-attention", tmp_path / "maps").lines) == 1
    run("translate", *flags, "--output-type", "align_plot", "-o", tmp_path / "align")
    for name in ("curves.png", "maps/1.png", "align_1.png"):
        assert (tmp_path / name).read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_control_characters_and_long_labels_are_drawn(write, tmp_path):
    run("prepare", "-s", write(json.dumps({"nodes": ["a\x01b", "x" * 20_000], "edges": []})), "--draw", tmp_path)
    assert texts_in(tmp_path / "1.svg") >= {r"a\x01b", "x" * 79 + "…"}


def test_a_long_label_does_not_swell_a_plot(tmp_path):
    plot_attention(np.eye(1), ["x" * 3000], ["y" * 3000], tmp_path / "attention.png")
    assert max(pytest.importorskip("matplotlib.image").imread(tmp_path / "attention.png").shape) < 2000
