"""The messages for GPU set-ups that cannot work. The driver is a stand-in; no GPU is needed."""

import os
import sys
from contextlib import ExitStack

import pytest

from sockeye_graph import OptionError, SetupError
from sockeye_graph.system import devices, gpu_locks, runtime
from sockeye_graph.system.gpu_locks import lock_gpus
from sockeye_graph.system.locks import try_lock

runtime.load_mxnet()
pytestmark = pytest.mark.gpu


@pytest.fixture(autouse=True)
def no_uuids(monkeypatch):
    """A real GPU would lend its own to the stand-ins."""
    monkeypatch.setattr(gpu_locks, "gpu_uuid", lambda id: None)


@pytest.fixture
def choose(monkeypatch, tmp_path):
    def choose(visible_gpus, has_cuda, ids=(-1,), newest=(8, 9)):
        def try_device(context):
            return "no kernel image is available" if visible_gpus[context.device_id] > newest else None

        monkeypatch.setattr(devices, "compute_capabilities", lambda: visible_gpus)
        monkeypatch.setattr(devices, "is_cuda_build", lambda: has_cuda)
        monkeypatch.setattr(devices, "try_device", try_device)
        with ExitStack() as stack:
            return list(map(str, devices.choose_devices(devices.DeviceSettings(ids, lock_dir=str(tmp_path)), stack)))

    return choose


def test_supported_gpus_are_used(choose):
    assert choose([(9, 0), (8, 6), (7, 0)], True, [1, 2]) == ["gpu(1)", "gpu(2)"]


def test_a_new_gpu_is_refused_only_if_the_build_fails_on_it(choose):
    with pytest.raises(SetupError, match=r"compute capability 9\.0.*no kernel image.*--use-cpu"):
        choose([(9, 0)], True)
    assert choose([(9, 0)], True, newest=(9, 0)) == ["gpu(0)"]


@pytest.mark.parametrize("ids", [[1], [-2], [0, 0]])
def test_wrong_ids(choose, ids):
    with pytest.raises(OptionError, match="--device-ids"):
        choose([(8, 0)], True, ids)


@pytest.mark.parametrize(
    "visible_gpus, reason", [([], "No GPU"), ([(8, 0)], "install-gpu"), ([(9, 0)], "capability 9.0")]
)
def test_the_cpu_stands_in_unless_a_gpu_was_asked_for(choose, caplog, visible_gpus, reason):
    with caplog.at_level("INFO", "sockeye_graph"):
        assert choose(visible_gpus, False) == ["cpu(0)"]
    assert reason in caplog.text
    with pytest.raises(SetupError, match=reason):
        choose(visible_gpus, False, [0])


def test_locks_go_by_the_gpu_and_a_busy_one_is_reported(tmp_path, monkeypatch, caplog):
    with ExitStack() as stack:
        assert try_lock(tmp_path / "sockeye.gpu3.lock", stack)  # as another job would
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
        assert lock_gpus([], [0, 1], 1, str(tmp_path), 0, stack) == [1]
        with pytest.raises(SetupError, match=r"GPU 0 is locked by another job.*gpu3.*--lock-timeout"):
            lock_gpus([0], [1], 0, str(tmp_path), 1, stack)
        assert "waiting up to 1 s" in caplog.text
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4")
        assert lock_gpus([0], [], 0, str(tmp_path), 0, stack) == [0]


def test_a_process_shares_its_own_lock_until_the_last_user_leaves(tmp_path, monkeypatch):
    def is_free():
        with ExitStack() as probe:
            return try_lock(tmp_path / "sockeye.gpu0.lock", probe)

    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    users = ExitStack(), ExitStack()
    assert [lock_gpus([0], [], 0, str(tmp_path), 0, user) for user in users] == [[0], [0]]
    users[0].close()
    assert not is_free()
    users[1].close()
    assert is_free()


@pytest.mark.parametrize(
    "builds, given, setting", [(["mxnet"], None, None), (["mxnet-cu112"], None, "0"), ([], None, "0"), ([], "1", "1")]
)
def test_tf32_is_off_in_a_gpu_build_unless_it_is_asked_for(monkeypatch, builds, given, setting):
    monkeypatch.setattr(os, "environ", {"NVIDIA_TF32_OVERRIDE": given} if given else {})
    monkeypatch.setattr(runtime, "installed_builds", lambda: builds)
    monkeypatch.setattr(runtime, "load_with_newer_blas", lambda: None)
    runtime.make_importable()
    assert os.environ.get("NVIDIA_TF32_OVERRIDE") == setting


def test_both_builds_at_once(monkeypatch):
    monkeypatch.delitem(sys.modules, "mxnet")
    monkeypatch.setattr(runtime, "installed_builds", lambda: ["mxnet", "mxnet-cu112"])
    with pytest.raises(SetupError, match="pip uninstall mxnet mxnet-cu112"):
        runtime.load_mxnet()


def test_a_missing_driver():
    assert "install the driver" in runtime.explain_load_failure("libcuda.so.1: cannot open shared object file")


def test_jobs_that_each_see_a_gpu_0_lock_their_own(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    with ExitStack() as stack:
        assert try_lock(tmp_path / "sockeye.gpuGPU-a.lock", stack)
        monkeypatch.setattr(gpu_locks, "gpu_uuid", lambda id: "GPU-b")
        assert lock_gpus([0], [], 0, str(tmp_path), 0, stack) == [0]
        monkeypatch.setattr(gpu_locks, "gpu_uuid", lambda id: "GPU-a")
        with pytest.raises(SetupError, match="locked by another job"):
            lock_gpus([0], [], 0, str(tmp_path), 0, stack)
