import gzip
import json
import resource
import shutil
import signal
import subprocess
import sys
import time
from random import Random

import pytest
from support.commands import ROOT, TINY, assert_decodes, error_of, installed, run, slow, spawn

from sockeye_graph.training.history import read_history
from sockeye_graph.training.run_folder import RunFolder

SMALL = ["--num-embed", "8", "--rnn-num-hidden", "8", "--graph-num-hidden", "8", "--bucket-width", "20", "--use-cpu"]


def best(folder):
    return (folder / "params.best").read_bytes()


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    """Flags for a corpus of two-word sentences, on which a run takes next to no time."""
    random, path = Random(0), tmp_path_factory.mktemp("pairs") / "pairs"
    words = [(random.choice("abcdef"), random.choice("abcdef")) for _ in range(40)]
    path.write_text("".join(f"# ::snt {a} {random.choice('uvw')}\n(x / {a} :to (y / {b}))\n" for a, b in words))
    return ["-s", path, "-vs", path, "--num-layers", "1", "--batch-size", "8", *SMALL]


@pytest.mark.parametrize("part", [0, *slow(*range(1, 7))])
def test_a_kill_at_every_file_operation(pairs, tmp_path, part):
    """From the first file to the clean-up after convergence, with dropout on. Each part takes every seventh."""
    stop = "--checkpoint-interval 2 --min-updates 4 --max-num-checkpoint-not-improved 0 --keep-last-params 1"
    flags = [*pairs, *stop.split()]
    output = subprocess.check_output([sys.executable, ROOT / "test/support/kills.py", tmp_path, str(part), "7", *flags])
    outcomes = json.loads(output)
    assert len(outcomes) > 14 and set(outcomes) == {"identical"}


@pytest.fixture(scope="module")
def long_run(pairs, tmp_path_factory):
    """The flags of a run of some seconds, and the parameters that it ends with."""
    schedule = (
        "--max-updates 210 --checkpoint-interval 7 --initial-learning-rate 0.05 --max-num-checkpoint-not-improved -1"
    )
    resets = "--learning-rate-reduce-num-not-improved 1 --learning-rate-decay-optimizer-states-reset best"
    flags = [*pairs, *schedule.split(), *resets.split()]
    folder = tmp_path_factory.mktemp("undisturbed")
    run("train", *flags, "-o", folder)
    return flags, best(folder)


def start(flags, folder):
    """Returns once the run has made one more checkpoint."""
    process = subprocess.Popen(installed("train", *flags, "-o", folder), stderr=subprocess.PIPE, text=True)
    next(line for line in process.stderr if line.startswith("checkpoint"))
    return process


@pytest.mark.slow
def test_kills_at_random_times(long_run, tmp_path):
    flags, expected = long_run
    random = Random(0)
    for _ in range(6):
        process = start(flags, tmp_path)
        time.sleep(random.uniform(0, 0.1))
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert "Resuming" in run("train", *flags, "-o", tmp_path).err
    assert best(tmp_path) == expected


def test_signals_say_how_to_resume_and_a_moved_folder_does(long_run, tmp_path, monkeypatch):
    flags, expected = long_run
    for number in (signal.SIGINT, signal.SIGTERM):
        process = start(flags, tmp_path / "here")
        process.send_signal(signal.SIGSTOP)
        assert "in use by another" in error_of("train", *flags, "-o", tmp_path / "here")
        process.send_signal(number)
        process.send_signal(signal.SIGCONT)
        message = process.stderr.read()
        assert (
            process.wait() == 128 + number
            and "run the same command to resume" in message
            and "Traceback" not in message
        )
    monkeypatch.delattr("sockeye_graph.training.run.prepare_again")  # an interrupted run has its data
    shutil.copytree(tmp_path / "here", tmp_path / "there")  # which also turns links into files
    run("train", *flags, "-o", tmp_path / "there")
    assert best(tmp_path / "there") == expected


@pytest.mark.parametrize("room", [*slow(300, 9_000), 500_000])
def test_a_full_disk_leaves_a_folder_that_resumes(train, banks, tmp_path, room):
    """A limit on file size stands in for the disk. The three hit the arguments, a small file and the parameters."""
    train("--checkpoint-interval", 2, output=tmp_path / "undisturbed")
    train("--checkpoint-interval", 2, "--max-updates", 2)
    flags = "-s", banks[0], "-vs", banks[1], "-o", tmp_path / "model", *TINY, "--checkpoint-interval", 2
    result = spawn(
        "train", *flags, text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert result.returncode == 1 and "to resume" in result.stderr and "Traceback" not in result.stderr
    run("train", *flags)
    assert best(tmp_path / "model") == best(tmp_path / "undisturbed")


@pytest.mark.parametrize(
    "flags", [*slow("--optimizer nadam", "--optimizer eve"), "--optimized-metric bleu", "--device-ids 0 1"]
)
def test_a_raised_limit_goes_on_exactly(train, tmp_path, flags):
    flags = *flags.split(), "--checkpoint-interval", 2
    train(*flags, output=tmp_path / "undisturbed")
    train(*flags, "--max-updates", 2)
    train(*flags)
    assert (tmp_path / "model/params.00002").read_bytes() == (tmp_path / "undisturbed/params.00002").read_bytes()


@pytest.mark.parametrize(
    "first, second",
    [
        ("", ""),
        ("", "--max-updates 2"),
        ("--max-checkpoints 1 --checkpoint-interval 2",) * 2,
        ("--max-num-checkpoint-not-improved 0",) * 2,
    ],
)
def test_a_finished_run_says_so(train, tmp_path, first, second):
    train(*first.split())
    before = best(tmp_path / "model")
    assert "already finished" in train(*second.split()).err
    assert best(tmp_path / "model") == before and len(read_history(tmp_path / "model")) == 1


def test_updates_after_the_last_checkpoint_are_kept(train, tmp_path):
    train("--checkpoint-interval", 1000)
    assert best(tmp_path / "model") != (tmp_path / "model/params.00000").read_bytes()


def test_a_finished_run_keeps_no_corpus_and_compares_data_by_content(train, banks, write, tmp_path):
    train()
    assert not (tmp_path / "model/prepared_data").exists()
    assert "Resuming" in train("-s", write(gzip.compress(banks[0].read_bytes())), "--max-updates", 5).err
    assert "training data has changed" in train("-s", write(banks[0].read_text().replace("boy", "lad")), status=1).err
    assert "number of devices was 1, is now 2" in train("--device-ids", 0, 1, status=1).err
    assert "--batch-size was 16, is now 4" in train("--batch-size", 4, status=1).err


def test_nan_stops_and_keeps_the_best_model(train, banks, tmp_path):
    schedule = "--optimizer sgd --learning-rate-scheduler-type fixed-step --learning-rate-schedule 0.1:4,1e38:40"
    message = train(*schedule.split(), "--checkpoint-interval", 4, status=1).err
    assert "NaN" in message and "keeps the best model" in message
    assert (tmp_path / "model/params.best").resolve().name == "params.00001"
    assert_decodes(12, banks[1], tmp_path / "model")


def test_overwriting_removes_only_our_files_and_only_for_good_data(train, write, tmp_path):
    (tmp_path / "model").mkdir()
    theirs = [write("mine", f"model/{name}") for name in ("notes.txt", "params.mine", "train.amr")]
    train("--checkpoint-interval", 1)
    before = best(tmp_path / "model")
    train("--overwrite-output", "-s", write("(broken"), status=1)
    assert best(tmp_path / "model") == before
    train("--overwrite-output", "--seed", 2)
    assert best(tmp_path / "model") != before and not (tmp_path / "model/params.00002").exists()
    assert [path.read_text() for path in theirs] == ["mine"] * 3


@pytest.mark.parametrize("name", ["config", "log", "run.json", "graph.json"])
def test_a_strangers_file_with_one_of_our_names_is_safe(train, write, tmp_path, name):
    path = write("mine", name)
    assert str(path) in train("--overwrite-output", output=tmp_path, status=1).err
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "mine"


def test_a_refused_second_trainer_leaves_the_lock(train, tmp_path):
    with RunFolder(tmp_path / "model").locked():
        for _ in range(2):
            assert "in use" in train(status=1).err
