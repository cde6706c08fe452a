"""Several devices, and several workers on 127.0.0.1."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from support.commands import ROOT, installed, run

from sockeye_graph.training.history import read_history

import sockeye_graph.decoders.registration  # noqa: F401  # isort: skip
import mxnet as mx  # isort: skip

# Unlike Adam, SGD shows any error in the gradient's scale. 200 graphs leave a last batch that is not full.
EXACT = """--num-embed 8 --rnn-num-hidden 8 --graph-num-hidden 8 --embed-dropout 0 --rnn-decoder-hidden-dropout 0
    --optimizer sgd --momentum 0.5 --initial-learning-rate 0.1 --gradient-clipping-type norm
    --bucket-width 20 --use-cpu"""


@pytest.fixture
def flags(banks):
    return ["-s", banks[0], "-vs", banks[1], *EXACT.split()]


def assert_same_model(one, other):
    expected, actual = (mx.nd.load(str(max(folder.glob("params.0*")))) for folder in (one, other))
    for name in expected:
        np.testing.assert_allclose(actual[name].asnumpy(), expected[name].asnumpy(), atol=2e-4, err_msg=name)
    for name in ("perplexity-train", "perplexity-val", "learning-rate"):
        expected, actual = ([row[name] for row in read_history(folder)] for folder in (one, other))
        assert actual == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("normalization", ["valid", "batch"])
def test_two_devices_match_one(flags, tmp_path, normalization):
    flags += ["--batch-size", 66, "--max-num-epochs", 2, "--loss-normalization-type", normalization]
    run("train", *flags, "-o", tmp_path / "one")
    run("train", *flags, "-o", tmp_path / "two", "--device-ids", 0, 1)
    assert_same_model(tmp_path / "one", tmp_path / "two")


def environment(**extra):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    return os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "SCHEDULER_PORT": port,
        "SCHEDULER_ADDRESS": "127.0.0.1",
        **extra,
    }


def launch(*arguments, **extra):
    command = [ROOT / "recipes/distributed.sh", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment(**extra))


def finish(job):
    messages = job.communicate(timeout=200)[1]
    assert job.returncode == 0, messages
    return messages


@pytest.mark.slow
def test_two_workers_match_one_at_twice_the_batch_and_resume_together(flags, write, tmp_path):
    flags += ["--decode-and-evaluate", 2]
    run("train", *flags, "-o", tmp_path / "one", "--batch-size", 48, "--max-num-epochs", 3)
    flags += ["-o", tmp_path / "two", "--batch-size", 24]
    assert finish(launch("-n", 2, *flags, "--max-num-epochs", 1)).count("checkpoint   1") == 1
    # The rest runs from a host list, with a stand-in for ssh that stays on this machine.
    ssh = write('shift; SSH_CONNECTION="127.0.0.1 1 127.0.0.1 22" exec bash -c "$1"', "ssh")
    hosts = write("# two hosts\nfirst\nsecond\n", "hosts")
    assert "Resuming" in finish(launch("-H", hosts, *flags, "--max-num-epochs", 3, SSH=f"bash {ssh}"))
    assert_same_model(tmp_path / "one", tmp_path / "two")


@pytest.mark.slow
def test_resumed_workers_go_back_to_the_same_best_checkpoint(flags, tmp_path):
    """Accuracy drops after the first checkpoint, which restores that one's parameters and momentum."""
    flags += ["--metrics", "perplexity", "accuracy", "--optimized-metric", "accuracy"]
    flags += ["--checkpoint-interval", 2, "--learning-rate-reduce-num-not-improved", 1]
    flags += ["--learning-rate-decay-param-reset", "--learning-rate-decay-optimizer-states-reset", "best"]
    run("train", *flags, "-o", tmp_path / "one", "--batch-size", 48, "--max-updates", 8)
    for updates in (2, 8):
        finish(launch("-n", 2, *flags, "-o", tmp_path / "two", "--batch-size", 24, "--max-updates", updates))
    assert "Loading parameters from last best checkpoint: 1" in (tmp_path / "two/log").read_text()
    assert_same_model(tmp_path / "one", tmp_path / "two")


ENDLESS = "--max-num-checkpoint-not-improved", -1, "--max-num-epochs", 2000


@pytest.mark.slow
def test_a_dead_worker_ends_the_job(flags, tmp_path):
    job = launch("-n", 2, *flags, *ENDLESS, "-o", tmp_path)
    next(line for line in job.stderr if line.startswith("checkpoint"))
    processes = psutil.Process(job.pid).children()
    next(process for process in processes if "--kvstore" in process.cmdline()).kill()
    assert "run the same command to resume" in job.communicate(timeout=60)[1] and job.returncode == 1


@pytest.mark.slow
def test_a_worker_that_is_left_alone_gives_up(flags, tmp_path):
    """Without the recipe to watch over it."""
    env = environment(
        DMLC_PS_ROOT_URI="127.0.0.1", DMLC_NODE_HOST="127.0.0.1", DMLC_NUM_WORKER="2", DMLC_NUM_SERVER="1"
    )
    env["DMLC_PS_ROOT_PORT"] = env["SCHEDULER_PORT"]
    commands = [[sys.executable, "-m", "sockeye_graph.cli.parameter_server", role] for role in ("scheduler", "server")]
    commands += [
        installed("train", *flags, *ENDLESS, "-o", tmp_path, "--kvstore", "dist_sync", "--worker-timeout", 15)
    ] * 2
    reader, writer = os.pipe()
    processes = [subprocess.Popen(command, env=env, stderr=writer) for command in commands]
    os.close(writer)
    try:
        with open(reader) as messages:
            next(line for line in messages if line.startswith("checkpoint"))
            processes[2].send_signal(signal.SIGKILL)
            assert processes[3].wait(timeout=90) == 1
            assert any("--worker-timeout" in line for line in messages)
    finally:
        for process in processes:
            process.kill()
