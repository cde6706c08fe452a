"""The GPU build on stand-ins for NVIDIA's libraries. They compute nothing, so this finds only crashes and hangs.

SOCKEYE_GRAPH_STUB_CUDA names a program that is called as `PROGRAM VENV COMMAND...`: see docs/development.md.
"""

import os
import subprocess

import portalocker
import pytest
from support.commands import ROOT

STUB, VENV = os.environ.get("SOCKEYE_GRAPH_STUB_CUDA"), ROOT / ".venv-gpu"
pytestmark = pytest.mark.skipif(not (STUB and VENV.exists()), reason="needs the GPU build and stand-in libraries")
T5, BART = (f"--pretrained {ROOT}/test/pretrained/{name}" for name in ("gated", "bart"))


@pytest.fixture(autouse=True)
def all_stand_ins_are_visible(gpus_only_where_marked, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")


def on_stubs(program, *arguments, status=0, **settings):
    command = [STUB, VENV, VENV / "bin" / program, *map(str, arguments)]
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, timeout=300)
    assert result.returncode == status and "Traceback" not in result.stderr, result.stderr
    return result


@pytest.fixture
def translate(models, banks, tmp_path):
    def translate(*flags, **settings):
        flags = "-m", models[0], "-i", banks[1], "--max-output-length", 2, "--lock-dir", tmp_path, *flags
        return on_stubs("sockeye-graph-translate", *flags, **settings)

    return translate


@pytest.mark.parametrize("devices", [["0"], ["0", "1"]])
@pytest.mark.parametrize("flags", ["", "--encoder graph-seq", "--preset triples", T5, f"{T5} --low-rank 2", BART])
def test_training_scoring_and_searching(banks, tmp_path, flags, devices):
    """Validation's figures mean nothing, so the run may end as diverged."""
    script = f"""
import sockeye_graph
from sockeye_graph.cli.train import main
common = ["-s", "{banks[1]}", "-vs", "{banks[1]}", "--lock-dir", "{tmp_path}", "--max-updates", "1", *{flags.split()}]
main([*common, "-o", "{tmp_path}/gpu", "--device-ids", *{devices}])
assert main([*common, "-o", "{tmp_path}/cpu", "--use-cpu"]) == 0
graphs = sockeye_graph.read_graphs("{banks[1]}")[:2]
first, second = (sockeye_graph.Translator("{tmp_path}/cpu", lock_dir="{tmp_path}", max_output_length=3) for _ in "12")
print(len(first.translate(graphs)), len(second.score(graphs)))
"""
    result = on_stubs("python", "-c", script, STUB_GPUS="2")
    assert result.stdout == "2 2\n" and "cuDNN" not in result.stderr and "cannot run" not in result.stderr
    assert f"gpu({devices[-1]})" in (tmp_path / "gpu/log").read_text()


def test_devices_and_their_locks(translate, tmp_path):
    with portalocker.Lock(tmp_path / "sockeye.gpu0.lock"):
        message = translate("--lock-dir", tmp_path, "--lock-timeout", 1, status=1).stderr
        assert "waiting up to 1 s" in message and "locked by another job" in message
        for flag in ("--disable-device-locking", "--use-cpu"):
            assert translate(flag, "--quiet").stdout.count("\n") == 12
        assert translate(CUDA_VISIBLE_DEVICES="1").stdout.count("\n") == 12


def test_a_device_that_is_not_there(translate):
    assert "1 visible GPU" in translate("--device-ids", 3, status=2).stderr
