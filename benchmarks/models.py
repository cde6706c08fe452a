"""Whole training and translating, on The Little Prince."""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median

from sockeye.config import Config

from sockeye_graph import Translator, read_graphs, train
from sockeye_graph.history import read_history

from .measuring import PRINCE, Row, Setting, run_command, side_by_side

# Beck et al.'s s2s baseline, for plain Sockeye.
SOCKEYE_RNN = """--encoder rnn --decoder rnn --num-layers 2:2 --num-embed 512 --rnn-num-hidden 512
    --rnn-attention-type bilinear --embed-dropout 0.5:0 --rnn-decoder-hidden-dropout 0 --label-smoothing 0
    --word-min-count 2 --max-seq-len 200 --batch-type sentence --batch-size 16 --gradient-clipping-type abs
    --decode-and-evaluate 0 --keep-last-params 1 --use-cpu --quiet"""
CHECKPOINT_INTERVAL = 80  # an epoch of ours


def training(setting: Setting) -> Iterator[Row]:
    """Each trainer's graphs a second between checkpoints, validation and saving included, after the first."""
    banks = [setting.data / PRINCE.format(part) for part in ("training", "dev")]
    lists = [path for bank in banks for path in _node_lists(bank, setting.scratch)]
    schedule = (
        "--checkpoint-interval",
        CHECKPOINT_INTERVAL,
        "--max-updates",
        CHECKPOINT_INTERVAL * (1 + setting.rounds // 2),
    )
    ours, theirs = setting.scratch / "g2s", setting.scratch / "rnn"
    flags = "--preset", "amr-g2s", "--keep-last-params", 1, "--use-cpu", "--quiet"
    run_command("train", "-s", banks[0], "-vs", banks[1], "-o", ours, *schedule, *flags)
    data = [part for pair in zip(("-s", "-t", "-vs", "-vt"), lists, strict=True) for part in pair]
    # It inherits the number of threads that this process uses.
    subprocess.run(
        [sys.executable, "-m", "sockeye.train", *map(str, [*data, "-o", theirs, *schedule]), *SOCKEYE_RNN.split()],
        check=True,
    )

    def rate(folder: Path, batches_an_epoch: int) -> float:
        times = [row["time-elapsed"] for row in read_history(folder)]
        seconds_a_batch = median(later - earlier for earlier, later in pairwise(times)) / CHECKPOINT_INTERVAL
        return statistics.num_sents / batches_an_epoch / seconds_a_batch

    # Sockeye fills up each bucket's last batch with repeats, which are no further graphs.
    statistics = Config.load(str(theirs / "config")).config_data.data_statistics
    fast = rate(ours, CHECKPOINT_INTERVAL)
    base = rate(theirs, sum(-(-count // 16) for count in statistics.num_sents_per_bucket))
    yield Row(
        "training `amr-g2s`, against Sockeye's `rnn`",
        f"{fast / base:.2f}x",
        f"{fast:.1f} and {base:.1f} graphs/s",
        "at least 1x",
    )


def _node_lists(bank: Path, scratch: Path) -> list[Path]:
    prepared, nodes, targets = (scratch / f"{bank.name}.{name}" for name in ("jsonl", "nodes", "targets"))
    run_command("prepare", "-s", bank, "-o", prepared, "--preset", "amr-g2s")
    examples = [json.loads(line) for line in prepared.read_text().splitlines()]
    nodes.write_text("".join(" ".join(node.replace(" ", "_") for node in e["nodes"]) + "\n" for e in examples))
    targets.write_text("".join(example["target"] + "\n" for example in examples))
    return [nodes, targets]


def translating(setting: Setting) -> Iterator[Row]:
    """The default model after four epochs, on the dev and test graphs. Loading is not timed."""
    training_bank, dev, test = (setting.data / PRINCE.format(part) for part in ("training", "dev", "test"))
    model = train(training_bank, dev, setting.scratch / "small", max_num_epochs=4)
    graphs = read_graphs(dev) + read_graphs(test)
    batched, single = Translator(model), Translator(model, batch_size=1)
    same = sum(a.text == b.text for a, b in zip(batched.translate(graphs), single.translate(graphs), strict=True))
    fast, slow = side_by_side(
        [lambda: batched.translate(graphs), lambda: single.translate(graphs)], setting.rounds, False
    )
    beside = f"{len(graphs) / fast:.0f} and {len(graphs) / slow:.0f} graphs/s; {same} of {len(graphs)} texts the same"
    yield Row("translating, against batch size 1", f"{slow / fast:.1f}x", beside, "at least 3x")
