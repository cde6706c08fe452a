"""Training's faster symbols compute what the plain ones do."""

import numpy as np
import pytest
from support.commands import NO_TRANSFORMER_DROPOUT, run

import sockeye_graph.decoders.registration  # noqa: F401  (loads MXNet)
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.training.fast import deferring, shortcuts
from sockeye_graph.training.fast.rewriting import Rewriter

import mxnet as mx  # isort: skip

NO_DROPOUT = "--embed-dropout 0 --rnn-decoder-hidden-dropout 0"


@pytest.mark.parametrize(
    "flags",
    [
        NO_DROPOUT,
        f"{NO_DROPOUT} --encoder graph-seq --rnn-attention-type mlp",
        f"--embed-dropout 0 {NO_TRANSFORMER_DROPOUT} --encoder graph-transformer --decoder transformer",
    ],
)
def test_the_same_updates(banks, tmp_path, monkeypatch, flags):
    course = "--num-embed 16 --optimizer sgd --initial-learning-rate 0.3 --max-updates 3 --use-cpu"
    results = []
    for smallest in (10**9, 0):
        for module in (deferring, shortcuts):
            monkeypatch.setattr(module, "_SMALLEST", smallest)
        folder = tmp_path / str(smallest)
        run("train", "-s", banks[0], "-vs", banks[1], "-o", folder, *f"{course} {flags}".split())
        results.append({name: array.asnumpy() for name, array in ModelFolder(folder).parameters().items()})
    plain, fast = results
    assert any((plain[name] != fast[name]).any() for name in plain)  # or else no shortcut was taken
    for name in plain:
        np.testing.assert_allclose(fast[name], plain[name], atol=2e-5, err_msg=name)


def test_pooled_dropout_drops_its_share():
    """--pooled-dropout"""
    shape = (301, 333)
    symbol = Rewriter(mx.sym.Dropout(mx.sym.var("x"), p=0.3), {"x": shape}).apply(shortcuts.rules(True))
    executor = symbol.bind(mx.cpu(), {"x": mx.nd.ones(shape)}, {"x": mx.nd.ones(shape)})
    first, second = (executor.forward(is_train=True)[0].asnumpy() for _ in range(2))
    assert "take" in symbol.tojson() and (first != second).any()
    assert (first == 0).mean() == pytest.approx(0.3, abs=0.02) and first.mean() == pytest.approx(1, abs=0.03)
    assert (executor.forward(is_train=False)[0].asnumpy() == 1).all()
