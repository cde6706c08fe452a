import os

os.environ.setdefault("OMP_NUM_THREADS", "1")  # before MXNet loads; bitwise results need one thread

from pathlib import Path
from unittest.mock import patch

import portalocker
import pytest
from hypothesis import settings
from support.commands import TINY, run

from sockeye_graph.cli.synthetic import generate, to_bank
from sockeye_graph.system import devices, driver

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def no_gpus():
    with patch.object(devices, "compute_capabilities", list):
        yield


@pytest.fixture(autouse=True)
def gpus_only_where_marked(request, monkeypatch):
    if request.node.get_closest_marker("gpu"):
        monkeypatch.setattr(devices, "compute_capabilities", driver.compute_capabilities)
    else:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")  # for the commands that a test starts


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    if not os.environ.get("SOCKEYE_GRAPH_DATA"):
        pytest.skip("SOCKEYE_GRAPH_DATA is not set")
    return Path(os.environ["SOCKEYE_GRAPH_DATA"])


@pytest.fixture
def write(tmp_path):
    def write(content, name="input"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def shared(tmp_path_factory, worker_id):
    """Gives a folder that `fill` has filled, once for all workers."""
    root = tmp_path_factory.getbasetemp()
    root = root if worker_id == "master" else root.parent

    def shared(name, fill):
        folder = root / name
        with portalocker.Lock(root / f"{name}.lock", timeout=600):
            if not (root / f"{name}.done").exists():
                folder.mkdir(exist_ok=True)
                fill(folder)
                (root / f"{name}.done").touch()
        return folder

    return shared


@pytest.fixture(scope="session")
def banks(shared):
    """Synthetic AMR banks: training, then validation."""

    def fill(folder):
        entries = generate(212, seed=0)
        for name, part in (("train", entries[:200]), ("dev", entries[200:])):
            (folder / name).write_text("".join(to_bank(part, name)))

    folder = shared("banks", fill)
    return folder / "train", folder / "dev"


@pytest.fixture
def train(banks, tmp_path):
    """Trains a tiny model on the banks, and returns the command's result."""

    def train(*flags, output=tmp_path / "model", status=0):
        data = [part for pair in zip(("-s", "-vs"), banks, strict=True) if pair[0] not in flags for part in pair]
        return run("train", *data, "-o", output, *TINY, *flags, status=status)

    return train


@pytest.fixture(scope="session")
def models(banks, shared):
    """Two models that have learnt something. Tests must not change them."""
    size = "--num-embed 24 --graph-num-hidden 32 --rnn-num-hidden 32 --initial-learning-rate 0.01 --max-num-epochs 8"
    flags = "-s", banks[0], "-vs", banks[1], "--use-cpu", *size.split()
    folder = shared("models", lambda into: [run("train", *flags, "-o", into / seed, "--seed", seed) for seed in "12"])
    return folder / "1", folder / "2"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """xdist cannot send the log of a test whose file names are not UTF-8."""
    report = yield
    report.sections = [(name, text.encode(errors="backslashreplace").decode()) for name, text in report.sections]
    return report
