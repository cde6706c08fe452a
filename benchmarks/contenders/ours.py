"""Usage: ours.py train BATCHES FILE FLAGS..., ours.py translate MODEL GRAPHS COUNT, ours.py start FLAGS...
or ours.py judge T5 PAIRS.

Training writes its batches to FILE, for the peers.
"""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from turns import take_turns

from sockeye_graph import Translator, read_graphs
from sockeye_graph.cli.train import main
from sockeye_graph.system.devices import DeviceSettings, choose_devices
from sockeye_graph.training.trainer import Trainer

import mxnet as mx  # isort: skip

_QUIETLY = "--disable-device-locking", "--quiet"
_MARKS = 20, 30, 40  # seconds from the first update


def device() -> Any:
    return choose_devices(DeviceSettings(disable_device_locking=True), ExitStack())[0]


def train(count: int, path: Path, flags: list[str]) -> None:
    """Takes over a real run at its first update. Each turn assembles the same batches, and updates on them."""
    fit, step, iterators = Trainer.fit, Trainer._step, []

    def note_iterator(trainer: Trainer, **arguments: Any) -> None:
        iterators.append(arguments["train_iter"])
        fit(trainer, **arguments)

    def batches() -> Iterator[Any]:
        iterators[0]._start(epoch=0)
        return islice(iterators[0], count)

    def take_over(trainer: Trainer, model: Any, _: Any, *arguments: Any) -> None:
        def work() -> int:
            graphs = 0
            for batch in batches():
                step(trainer, model, batch, *arguments)
                graphs += len(batch.index)
            mx.nd.waitall()
            return graphs

        codec = trainer.data.codec
        pairs = [[_to_json(pair, codec) for pair in iterators[0].store.read(batch.index)] for batch in batches()]
        path.write_text(json.dumps({"sizes": [len(codec.source_vocab), len(codec.target_vocab)], "batches": pairs}))
        take_turns(work)
        raise SystemExit

    patch("sockeye_graph.training.fast.module._KEPT_SHAPES", 2).start()  # T5 binds most batches of an epoch anew
    with patch.multiple(Trainer, fit=note_iterator, _step=take_over), TemporaryDirectory() as folder:
        sys.exit(main([*flags, "-o", folder, "--checkpoint-interval", "1000000", *_QUIETLY]))


def start(flags: list[str]) -> None:
    """A real run with one checkpoint, at the last mark. Answers with the pairs a second of the first and last span."""
    step, passed, pairs = Trainer._step, list[tuple[float, int]](), 0

    def timed(trainer: Trainer, model: Any, batch: Any, *arguments: Any) -> None:
        nonlocal pairs
        if not passed or time.perf_counter() - passed[0][0] >= _MARKS[len(passed) - 1]:
            mx.nd.waitall()
            passed.append((time.perf_counter(), pairs))
        step(trainer, model, batch, *arguments)
        pairs += len(batch.index)
        if len(passed) > len(_MARKS):
            trainer.state.epoch = sys.maxsize

    with patch.object(Trainer, "_step", timed):
        main([*flags, "--checkpoint-interval", "1000000", "--max-num-epochs", "100", *_QUIETLY])
    first, _, last = ((more - fewer) / (end - begin) for (begin, fewer), (end, more) in pairwise(passed))
    take_turns(lambda: (first, last))


def _to_json(pair: Any, codec: Any) -> dict[str, Any]:
    ids = {"nodes": pair.graph.nodes, "positions": pair.graph.positions, "edges": pair.graph.edges, "ids": pair.tokens}
    lists = {name: array.tolist() for name, array in ids.items()}
    pieces = {"source": lists["nodes"], "target": lists["ids"]}
    return lists | {name: list(map(codec.target_vocab.decode, _known(each, codec))) for name, each in pieces.items()}


def _known(ids: list[int], codec: Any) -> list[int]:
    return [min(id, len(codec.target_vocab) - 1) for id in ids]


def translate(model: str, path: str, count: int) -> None:
    translator = Translator(
        model, disable_device_locking=True, batch_size=32, max_output_length=100, plan=False, checker=None
    )
    graphs = read_graphs(path)
    graphs = graphs[:: max(1, len(graphs) // count)][:count]
    take_turns(lambda: [translation.text for translation in translator.translate(graphs)])


def judge(name: str, path: Path) -> None:
    from sockeye_graph.facts.checks.judge import Entailment

    entailment, pairs = Entailment.named(name, device()), json.loads(path.read_text())
    take_turns(lambda: entailment(pairs))


if __name__ == "__main__":
    if sys.argv[1] == "train":
        train(int(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
    elif sys.argv[1] == "judge":
        judge(sys.argv[2], Path(sys.argv[3]))
    elif sys.argv[1] == "start":
        start(sys.argv[2:])
    else:
        translate(sys.argv[2], sys.argv[3], int(sys.argv[4]))
