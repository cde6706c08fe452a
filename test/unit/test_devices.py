"""The messages for GPU set-ups that cannot work. The driver is a stand-in; no GPU is needed."""

import sys
from contextlib import ExitStack

import pytest

from sockeye_graph import SetupError, devices, runtime

runtime.load_mxnet()


@pytest.fixture
def choose(monkeypatch, tmp_path):
    def choose(cards, build, ids=(-1,)):
        monkeypatch.setattr(devices, "compute_capabilities", lambda: cards)
        monkeypatch.setattr(devices, "installed_builds", lambda: [build])
        monkeypatch.setattr("sockeye.utils.get_num_gpus", lambda: len(cards))
        with ExitStack() as stack:
            return [str(context) for context in devices.choose_devices(ids, False, False, str(tmp_path), stack)]

    return choose


def test_supported_cards_are_used(choose):
    assert choose([(9, 0), (8, 6), (7, 0)], "mxnet-cu112", [1, 2]) == ["gpu(1)", "gpu(2)"]


def test_a_card_that_is_too_new(choose):
    with pytest.raises(SetupError, match=r"compute capability 9\.0.*--use-cpu"):
        choose([(9, 0)], "mxnet-cu112")


@pytest.mark.parametrize("cards, reason", [([], "No GPU"), ([(8, 0)], "install-gpu"), ([(9, 0)], "capability 9.0")])
def test_the_cpu_stands_in_unless_a_gpu_was_asked_for(choose, caplog, cards, reason):
    with caplog.at_level("INFO", "sockeye_graph"):
        assert choose(cards, "mxnet") == ["cpu(0)"]
    assert reason in caplog.text
    with pytest.raises(SetupError, match=reason):
        choose(cards, "mxnet", [0])


def test_both_builds_at_once(monkeypatch):
    monkeypatch.delitem(sys.modules, "mxnet")
    monkeypatch.setattr(runtime, "installed_builds", lambda: ["mxnet", "mxnet-cu112"])
    with pytest.raises(SetupError, match="pip uninstall mxnet mxnet-cu112"):
        runtime.load_mxnet()


def test_a_missing_driver():
    assert "install the driver" in runtime.explain_load_failure("libcuda.so.1: cannot open shared object file")
