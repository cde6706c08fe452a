"""What happens to a text depends on the kind of graph and the flags alone."""

import json
import shutil
from dataclasses import dataclass

import pytest
from support.commands import ROOT, error_of, run
from support.samples import FIGURE_2, FIGURE_4, TRIPLES

from sockeye_graph import EncoderConfig, Graph, GraphEncoder, ModelError, Translator, option, register_encoder, train
from sockeye_graph.training.history import read_history

TRIPLES_MODEL = ROOT / "test/models/unfinished-4/table"
QUICK = {"num_embed": 8, "rnn_num_hidden": 8, "graph_num_hidden": 8, "use_cpu": True, "max_updates": 2}


def edited_copy(model, path, **changes):
    shutil.copytree(model, path)
    info = json.loads((path / "graph.json").read_text())
    (path / "graph.json").write_text(
        json.dumps(info | changes | {"search": info["search"] | changes.get("search", {})})
    )
    return path


def test_an_amr_gets_the_models_own_text(models, write):
    graph = write('(s / see-01 :ARG0 (d / dog) :ARG1 (f / fox) :location (c / city :name (n / name :op1 "Ur")))')
    usual, own = (run("translate", "-m", models[0], "-i", graph, *flags) for flags in ([], ["--no-plan"]))
    assert usual == own and "1 wrong" in usual.err and "--no-plan" not in usual.err


def test_the_order_of_an_ensemble_changes_nothing(models, banks, tmp_path):
    other = edited_copy(models[1], tmp_path / "b", preset="amr-g2s", search={"beam_size": 1, "length_penalty_alpha": 3})
    flags = "translate", "-i", banks[1], "--output-type", "json", "-m"
    explicit = run(*flags, *models, "--beam-size", 5, "--length-penalty-alpha", 3)
    assert run(*flags, models[0], other).out == run(*flags, other, models[0]).out == explicit.out


def test_triples_are_planned_whatever_the_preset_and_the_last_line_says_so(write, tmp_path):
    model = edited_copy(TRIPLES_MODEL, tmp_path / "model", preset="amr-g2s")
    result = run("translate", "-m", model, "-i", write(TRIPLES), "--quiet", "--output-type", "json")
    assert "Ola Velmor" in result.objects[0]["translation"] and not result.objects[0]["is_own"]
    assert result.err.endswith("2 of 2 texts are not the model's own, which --no-plan gives.\n")
    assert "--no-plan" not in run("translate", "-m", model, "-i", write(TRIPLES), "--no-plan").err


def test_a_model_refuses_another_kind_of_graph(models, write):
    assert "learned from triples, and cannot read AMR" in error_of(
        "translate", "-m", TRIPLES_MODEL, "-i", write(FIGURE_2)
    )
    assert "learned from AMR, and cannot read sentences" in error_of(
        "translate", "-m", models[0], "-i", write(FIGURE_4)
    )
    assert "learned from AMR, and cannot read triples" in error_of("score", "-m", models[0], "-s", write(TRIPLES))


def test_validation_graphs_are_of_the_kind_of_training(train, write):
    assert "holds triples, but" in train("-vs", write(TRIPLES), status=1).err


def test_validation_bleu_of_text_without_spaces_counts_characters(tmp_path):
    graphs = [Graph(["fish"], text="两个渔民在港口修补渔网。")] * 32
    options = {"max_updates": 30, "checkpoint_interval": 30, "initial_learning_rate": 0.05, "optimized_metric": "bleu"}
    train(graphs, graphs[:1], tmp_path, **QUICK | options)
    assert read_history(tmp_path)[-1]["bleu-val"] == pytest.approx(1) and "tok:zh" in (tmp_path / "log").read_text()


def test_graphs_with_other_factors_are_other_data(tmp_path):
    one, other = ([Graph(["a"], text="b", factors={"tag": [tag]})] * 2 for tag in "xy")
    for graphs in (one, one):
        train(graphs, graphs, tmp_path, node_factors=["tag"], **QUICK)
    with pytest.raises(ModelError, match="the training data has changed"):
        train(other, one, tmp_path, node_factors=["tag"], **QUICK | {"max_updates": 4})


def test_only_an_option_that_is_declared_as_dropout_is_turned_off(tmp_path, monkeypatch):
    from sockeye_graph.encoders.registry import GRAPH_ENCODERS

    monkeypatch.setitem(GRAPH_ENCODERS, "dropping", GraphEncoder)
    del GRAPH_ENCODERS["dropping"]
    configs = []

    @register_encoder("dropping")
    class Dropping(GraphEncoder):
        @dataclass(frozen=True, kw_only=True)
        class Config(EncoderConfig):
            layers_before_dropout: int = option("--layers-before-dropout", 2, "A count.")
            dropout_scale: float = option("--dropout-scale", 1.5, "No rate.")
            noise: float = option("--state-noise", 0.3, "A rate.", is_dropout=True)

        def forward(self, embeddings, graphs):
            configs.append((self.config.layers_before_dropout, self.config.dropout_scale, self.config.noise))
            return embeddings

    graphs = [Graph(["a"], text="b")] * 2
    Translator(train(graphs, graphs, tmp_path, encoder="dropping", **QUICK))
    assert (configs[0], configs[-1]) == ((2, 1.5, 0.3), (2, 1.5, 0.0))
