import os
import re
import subprocess
import sys

import pytest
from support.commands import error_of
from support.samples import FIGURE_2

from sockeye_graph.cli.flags import presets
from sockeye_graph.cli.flags.resolving import settle
from sockeye_graph.cli.flags.training_flags import build_parser


def settings(*flags):
    parser = build_parser()
    given = parser.given(list(map(str, flags)))
    config = parser.read_config(given)
    return settle(parser, given, config, (config | given).get("preset", presets.DEFAULT), None)[0]


def test_flags_beat_the_config_which_beats_the_preset(write):
    config = write("preset: amr-g2s\nnum-layers: 4:2\nbatch_size: 8\nlearning_rate_decay_optimizer_states_reset: off\n")
    args = settings("--config", config, "--batch-size", 4)
    assert (args.graph_num_hidden, args.num_layers, args.batch_size) == (576, (4, 2), 4)


def test_the_config_may_be_a_pipe():
    reader, writer = os.pipe()
    os.write(writer, b"preset: amr-g2s\nbatch_size: 8\n")
    os.close(writer)
    args = settings("--config", f"/dev/fd/{reader}")
    os.close(reader)
    assert (args.graph_num_hidden, args.batch_size) == (576, 8)


def test_a_presets_switches_can_be_turned_off():
    assert settings().layer_normalization and not settings("--no-layer-normalization").layer_normalization
    assert not settings("--preset", "nmt-g2s-plus", "--no-sequential-edges").sequential_edges


@pytest.mark.parametrize("name", [name for name in presets.names() if "2s" in name and name[3] == "-"])
def test_becks_presets_have_the_settings_of_his_time(name):
    args = settings("--preset", name)
    expected = {
        "label_smoothing": 0,
        "gradient_clipping_type": "abs",
        "loss_normalization_type": "batch",
        "weight_init_xavier_factor_type": "in",
        "weight_init_scale": 2.34,
        "rnn_decoder_hidden_dropout": 0,
        "embed_dropout": (0.5, 0),
        "checkpoint_interval": None,
        "num_words": (50000, 50000),
        "initial_learning_rate": 0.0003,
        "layer_normalization": False,
        "copy": False,
    }
    assert {key: getattr(args, key) for key in expected} == expected


@pytest.mark.parametrize(
    "flags",
    [
        "--encoder rnn --graph-num-hidden 128",
        "--encoder graph-lstm --levi",
        "--encoder graph-lstm --highway-layers 2",
        "--no-edge-weights",
        "--linearize plain",
        "--decoder transformer --copy",
        "--decoder transformer --rnn-attention-type mlp",
        "--transformer-model-size 64",
        "--source-factors x",
        "--prepared-data x",
        "--momentum 0.9",
        "--pretokenized",
        "--target-bpe 10 --join-bpe",
        "--sequential-edges",
        "--parser en_core_web_sm",
    ],
)
def test_what_cannot_apply_is_refused(write, tmp_path, flags):
    path = write(FIGURE_2)
    message = error_of("train", "-s", path, "-vs", path, "-o", tmp_path / "model", *flags.split(), status=2)
    assert re.search("needs|cannot be used|is not supported", message)
    assert [flag for flag in flags.split() if flag.startswith("--")][-1] in message
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    "metric, cause", [("accuracy", "needs --metrics perplexity accuracy"), ("length-ratio-mse", "is not supported")]
)
def test_a_metric_that_is_not_computed_cannot_be_optimized(metric, cause):
    assert cause in error_of("train", "--optimized-metric", metric, status=2)


@pytest.mark.parametrize(
    "text, cause",
    [("batch_sise: 4", "did you mean batch_size"), ("encoder: lstm", "choose from"), ("- a", "option: value")],
)
def test_bad_config_files(write, text, cause):
    assert cause in error_of("train", "--config", write(text), status=2)


@pytest.mark.parametrize(
    "command", ["prepare", "train", "translate", "score", "evaluate", "export", "demo", "serve", "check", "average"]
)
def test_help_needs_no_mxnet(command):
    code = f"import sys; sys.modules['mxnet'] = None; from sockeye_graph.cli.{command} import main; main(['--help'])"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert f"-{command} " in result.stdout and not result.stderr


def test_preparing_needs_no_mxnet(write):
    code = "import sys; sys.modules['mxnet'] = None; from sockeye_graph.cli.prepare import main; main()"
    assert b"believe" in subprocess.check_output([sys.executable, "-c", code, "-s", write(FIGURE_2)])
