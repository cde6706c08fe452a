"""A GPU's ways give a CPU's results. With no GPU, they run on the CPU."""

import shutil
from contextlib import ExitStack

import numpy as np
import pytest
from support.commands import NO_TRANSFORMER_DROPOUT, ROOT, error_of, run, slow

import sockeye_graph.decoders.registration  # noqa: F401  (loads MXNet)
from sockeye_graph import Translator, read_graphs
from sockeye_graph.facts.checks.judge import Entailment
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.system import gpus
from sockeye_graph.system.devices import DeviceSettings, choose_devices
from sockeye_graph.training.fast import joint_adam
from sockeye_graph.training.history import read_history

import mxnet as mx  # isort: skip

pytestmark = pytest.mark.gpu

T5 = ROOT / "test/pretrained/gated"
RNN = "--num-embed 16 --graph-num-hidden 16 --rnn-num-hidden 16 --num-layers 2:1"
SYSTEMS = {
    "ggnn": RNN,
    "t5": f"--pretrained {T5} --graph-num-hidden 8",
    "graph-seq": f"{RNN} --encoder graph-seq",
    "transformer": "--preset triples --num-embed 16 --num-layers 2:2 --transformer-feed-forward-num-hidden 16",
    "low rank": f"--pretrained {T5} --graph-num-hidden 8 --low-rank 2",
    "bart": f"--pretrained {ROOT}/test/pretrained/bart --graph-num-hidden 8",
    "sequence": "--num-embed 16 --rnn-num-hidden 16 --encoder rnn --decoder cnn --cnn-num-hidden 16 --no-copy",
}
systems = pytest.mark.parametrize("system", ["ggnn", "t5", *slow(*list(SYSTEMS)[2:])])


def without_dropout(system):
    own = {"transformer": NO_TRANSFORMER_DROPOUT, "sequence": "--cnn-hidden-dropout 0"}.get(
        system, "--rnn-decoder-hidden-dropout 0"
    )
    return NO_TRANSFORMER_DROPOUT if "--pretrained" in SYSTEMS[system] else f"--embed-dropout 0 {own}"


@pytest.fixture
def on_gpu(monkeypatch):
    """From the call on."""
    return lambda: monkeypatch.setattr(gpus, "is_gpu", lambda _: True)


@pytest.fixture
def fit(banks, tmp_path):
    def fit(name, flags):
        common = "--disable-device-locking --batch-size 8 --learning-rate-scheduler-type plateau-reduce"
        run("train", "-s", banks[0], "-vs", banks[1], "-o", tmp_path / name, *f"{common} {flags}".split())
        return tmp_path / name

    return fit


def parameters(folder, file="params.best"):
    return {name: array.asnumpy() for name, array in ModelFolder(folder).parameters(file).items()}


@systems
def test_the_same_updates(fit, on_gpu, system):
    """Over padded batches, with one operator for Adam. Its large epsilon keeps rounding from being magnified."""
    flags = f"{SYSTEMS[system]} {without_dropout(system)} --keep-initializations --max-updates 4 --label-smoothing 0"
    flags += " --initial-learning-rate 0.1 --optimizer-params epsilon:0.01 --gradient-clipping-threshold 0.2"
    plain = fit("cpu", f"{flags} --use-cpu")
    on_gpu()
    fast = fit("GPU", flags)
    before, expected, found = parameters(plain, "params.00000"), parameters(plain), parameters(fast)
    assert max(np.abs(before[name] - expected[name]).max() for name in before) > 0.003
    for name in expected:
        np.testing.assert_allclose(found[name], expected[name], atol=1e-4, err_msg=name)
    for key in ("perplexity-train", "perplexity-val"):
        assert read_history(fast)[-1][key] == pytest.approx(read_history(plain)[-1][key], rel=1e-3)


@systems
def test_a_resumed_run_is_the_undisturbed_one(fit, on_gpu, system):
    on_gpu()
    flags = f"{SYSTEMS[system]} --checkpoint-interval 4 --optimized-metric last --learning-rate-warmup 0 --max-updates"
    whole, _, resumed = fit("whole", f"{flags} 12"), fit("resumed", f"{flags} 4"), fit("resumed", f"{flags} 12")
    assert (whole / "params.best").read_bytes() == (resumed / "params.best").read_bytes()


@systems
def test_the_same_texts_and_scores(fit, on_gpu, banks, system):
    model = fit("model", f"{SYSTEMS[system]} --max-updates 12 --initial-learning-rate 0.02 --use-cpu")
    graphs, results = read_graphs(banks[1]), []
    options = {"max_output_length": 12, "no_repeat_ngram": 2, "coverage_penalty": 0.5, "plan": False}
    for use_cpu in (True, False):
        for members in ([model], [model, model]):
            translator = Translator(members, use_cpu=use_cpu, disable_device_locking=True, **options)
            texts = translator.translate(graphs)
            results.append(([each.text for each in texts], [each.score for each in texts] + translator.score(graphs)))
        on_gpu()
    for texts, scores in results[1:]:
        assert texts == results[0][0] and scores == pytest.approx(results[0][1], rel=1e-4)


def test_the_same_judge():
    [device], ids = choose_devices(DeviceSettings(disable_device_locking=True), ExitStack()), np.arange(24) + 4
    judges = (Entailment.named(str(T5), context) for context in (mx.cpu(), device))
    expected, found = (judge.first_states(ids.reshape(2, 12), [12, 7]) for judge in judges)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    assert np.abs(expected[0] - expected[1]).max() > 1e-3


def test_a_nan_loss_stops_the_run_before_a_checkpoint(fit, on_gpu, banks, tmp_path):
    start = fit("start", f"{RNN} --max-updates 1")
    mx.nd.save(str(tmp_path / "nan"), {f"arg:{k}": mx.nd.array(v * np.nan) for k, v in parameters(start).items()})
    on_gpu()
    flags = f"{RNN} --params {tmp_path}/nan --max-updates 3 --disable-device-locking -o {tmp_path}/model".split()
    assert "NaN" in error_of("train", "-s", banks[0], "-vs", banks[1], *flags)
    assert not (tmp_path / "model/params.00001").exists()


def test_only_parameters_that_do_not_fit_are_called_damaged(models, banks, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise mx.MXNetError("trace\nno kernel image is available")

    flags = "-i", banks[1], "--disable-device-locking"
    folder = shutil.copytree(models[0], tmp_path / "model")
    arrays = {f"arg:{name}": mx.nd.array(array[..., 1:]) for name, array in parameters(folder).items()}
    mx.nd.save(str(folder / "params.best"), arrays)
    assert "params.best is damaged" in error_of("translate", "-m", folder, *flags)
    monkeypatch.setattr(mx.nd.CachedOp, "__call__", fail)
    message = error_of("translate", "-m", models[0], *flags)
    assert "no kernel image" in message and "damaged" not in message


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_gradient_that_is_not_finite_is_not_skipped(value):
    module = mx.mod.Module(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1), label_names=None)
    module.bind([("data", (1, 2))])
    module.init_params()
    module.init_optimizer(kvstore=None, optimizer="adam")
    for [gradient] in module._exec_group.grad_arrays:
        gradient[:] = value
    joint_adam.update(module, most_norm=1.0)
    assert all(np.isnan(weight.asnumpy()).all() for [weight] in module._exec_group.param_arrays)
