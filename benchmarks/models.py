"""Whole updates and searches, against the same models in other frameworks."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from anyascii import anyascii

from sockeye_graph import Translator, read_graphs, train
from sockeye_graph.facts.wording.statements import state
from sockeye_graph.formats.base import ReadSettings
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.pretrained.architectures import weight_names
from sockeye_graph.pretrained.low_rank import merged

from .measuring import PRINCE, SILVER, WEBNLG, Row, Setting, contest, has_gpu, run_command, side_by_side

_BART = "facebook/bart-base"


def _prince(setting: Setting) -> list[object]:
    return ["-s", setting.data / PRINCE.format("training"), "-vs", setting.data / PRINCE.format("dev")]


def _silver(setting: Setting) -> list[object]:
    return ["-s", setting.data / SILVER.format("train"), "-vs", setting.data / SILVER.format("dev"), "--lowercase"]


def _against(what: str, graphs: int, ours: float, theirs: float) -> Row:
    return Row(what, f"{theirs / ours:.2f}x", f"{graphs / ours:.1f} and {graphs / theirs:.1f} a second")


def g2s(setting: Setting) -> Iterator[Row]:
    batches = setting.scratch / "batches"
    count, data = (100, _silver(setting)) if has_gpu() else (20, _prince(setting))
    ours = sys.executable, "ours.py", "train", count, batches, *data, "--preset", "amr-g2s"
    (seconds, graphs), (peer, _) = contest([ours, (setting.peers, "torch_g2s.py", batches)], setting.rounds)
    yield _against("training `amr-g2s`, against PyTorch", graphs, seconds, peer)


def _webnlg(setting: Setting) -> list[object]:
    return ["-s", setting.data / WEBNLG.format("train"), "-vs", setting.data / WEBNLG.format("dev")]


def _fine_tuning(setting: Setting, name: str, title: str) -> Iterator[Row]:
    """The peers get our batches. Parts of graphs are left out, so that an epoch has the same pairs for all."""
    batches, flags = setting.scratch / "batches", ("--pretrained", name, "--no-graph-parts")
    ours = sys.executable, "ours.py", "train", 32 if has_gpu() else 8, batches, *_webnlg(setting), *flags
    peers = [(setting.peers, "transformers_peer.py", name, task, batches) for task in ("train", "train-low-rank")]
    commands = [ours, (*ours, "--low-rank", 16), *peers]
    (full, pairs), (low_rank, _), (their_full, _), (their_low_rank, _) = contest(commands, setting.rounds)
    yield _against(f"fine-tuning {title} with adapters, against transformers without", pairs, full, their_full)
    yield _against("the same, with `--low-rank 16` on our side", pairs, low_rank, their_full)
    yield _against("the same, with low rank on both sides", pairs, low_rank, their_low_rank)


def t5_training(setting: Setting) -> Iterator[Row]:
    return _fine_tuning(setting, setting.t5, "T5-small")


def bart_training(setting: Setting) -> Iterator[Row]:
    return _fine_tuning(setting, _BART, "bart-base")


def _few_graphs(setting: Setting) -> Path:
    """For validating in little time."""
    return min((setting.data / WEBNLG.format("dev/7triples")).iterdir())


def low_rank_memory(setting: Setting) -> Iterator[Row]:
    """Up to the first checkpoint. The first batch that is bound is the largest, whose memory all others share."""
    few = _few_graphs(setting)
    for name in (setting.t5, _BART, "google/flan-t5-base"):
        flags = "--pretrained", name, "--low-rank", 16, "--max-updates", 12, "--quiet", "--overwrite-output"
        _, memory = run_command(
            "train", "-s", setting.data / WEBNLG.format("train"), "-vs", few, *flags, "-o", setting.scratch / "model"
        )
        yield Row(f"training {name} with low rank: peak memory", f"{memory:.1f} GB")


def t5_search(setting: Setting) -> Iterator[Row]:
    return _search(setting, setting.t5, "T5-small")


def bart_search(setting: Setting) -> Iterator[Row]:
    return _search(setting, _BART, "bart-base")


def _search(setting: Setting, name: str, title: str) -> Iterator[Row]:
    """All three have the same weights: the plain model's after a few updates on WebNLG. Nothing steers or plans."""
    dev, count = setting.data / WEBNLG.format("dev"), 64
    options = {
        "pretrained": name,
        "low_rank": 16,
        "graph_adapter": False,
        "no_repeat_ngram": 0,
        "coverage_penalty": 0,
    }
    data = setting.data / WEBNLG.format("train"), _few_graphs(setting)
    folder = ModelFolder(train(*data, setting.scratch / "model", max_updates=30, **options))
    codec, graphs, weights = folder.codec, read_graphs(dev), setting.scratch / "weights.npz"
    assert folder.info.pretrained
    arrays = merged({name: array.asnumpy() for name, array in folder.parameters().items()}, np.dot)
    np.savez(weights, **{theirs: arrays[ours] for theirs, ours in weight_names(folder.info.pretrained.shape).items()})
    encoded = (
        codec.encode(codec.pipeline(each), ReadSettings().limits) for each in graphs[:: len(graphs) // count][:count]
    )
    pieces = setting.scratch / "pieces"
    pieces.write_text(json.dumps([list(map(codec.target_vocab.decode, e.graph.nodes.tolist())) for e in encoded]))
    ours = sys.executable, "ours.py", "translate", folder.path, dev, count
    tasks = {"transformers": "generate", "CTranslate2": "ctranslate2"}
    if subprocess.run([setting.peers, "-c", "import ctranslate2"], stderr=subprocess.DEVNULL).returncode:
        del tasks["CTranslate2"]
    peers = [(setting.peers, "transformers_peer.py", name, task, pieces, weights) for task in tasks.values()]
    (seconds, texts), *others = contest([ours, *peers], setting.rounds)
    for other, (peer, theirs) in zip(tasks, others, strict=True):
        row = _against(f"{title}'s beam search, against {other}", len(texts), seconds, peer)
        same = sum(a == b for a, b in zip(texts, theirs, strict=True))
        yield row._replace(beside=f"{row.beside}; {same} of {len(texts)} texts the same")


def meaning(setting: Setting) -> Iterator[Row]:
    """Each fact of every twentieth dev graph, against its first reference."""
    pairs = [
        (graph.text or "", state(graph.terms[a], predicate, [graph.terms[b]]).text)
        for graph in read_graphs(setting.data / WEBNLG.format("dev"))[::20]
        for a, b, predicate in graph.edges
    ]
    (path := setting.scratch / "pairs").write_text(json.dumps([list(map(anyascii, pair)) for pair in pairs]))
    commands = (
        (sys.executable, "ours.py", "judge", setting.t5, path),
        (setting.peers, "transformers_peer.py", setting.t5, "judge", path),
    )
    (seconds, ours), (peer, theirs) = contest(commands, setting.rounds)
    row = _against("the check of meaning, against transformers", len(pairs), seconds, peer)
    difference = np.abs(np.subtract(ours, theirs)).max()
    yield row._replace(beside=f"{row.beside}; they differ by at most {difference:.0e}")


def triples(setting: Setting) -> Iterator[Row]:
    """The default model for WebNLG, without parts of graphs."""
    ours = sys.executable, "ours.py", "train", 120, setting.scratch / "batches", *_webnlg(setting), "--no-graph-parts"
    [(seconds, pairs)] = contest([ours], setting.rounds)
    yield Row("training the graph transformer on WebNLG", f"{pairs / seconds:.0f} pairs/s")


def _start(what: str, flags: Sequence[object]) -> Row:
    [(_, (first, steady))] = contest([(sys.executable, "ours.py", "start", *flags)], 1)
    what = f"the first 20 s of training {what}, against its steady rate"
    return Row(what, f"{first / steady:.0%}", f"{first:,.0f} and {steady:,.0f} pairs/s")


def g2s_run(setting: Setting) -> Iterator[Row]:
    """On a GPU only. The model of a run of 40 s then translates the dev and test graphs. Loading is not timed."""
    if has_gpu():
        yield _start("`amr-g2s`", [*_silver(setting), "--preset", "amr-g2s", "-o", model := setting.scratch / "model"])
        graphs = [graph for part in ("dev", "test") for graph in read_graphs(setting.data / SILVER.format(part))]
        translator = Translator(model, disable_device_locking=True)
        [seconds] = side_by_side([lambda: translator.translate(graphs)], setting.rounds)
        yield Row("translating with `amr-g2s`, with default flags", f"{len(graphs) / seconds:,.0f} graphs/s")


def t5_run(setting: Setting) -> Iterator[Row]:
    """On a GPU only."""
    if has_gpu():
        data = "-s", setting.data / WEBNLG.format("train"), "-vs", _few_graphs(setting)
        yield _start("T5-small", [*data, "--pretrained", setting.t5, "-o", setting.scratch / "model"])


def batching(setting: Setting) -> Iterator[Row]:
    """The default model after four epochs, on the dev and test graphs. Loading is not timed."""
    training_bank, dev, test = (setting.data / PRINCE.format(part) for part in ("training", "dev", "test"))
    model = train(training_bank, dev, setting.scratch / "small", max_num_epochs=4)
    graphs = read_graphs(dev) + read_graphs(test)
    batched, single = Translator(model, plan=False), Translator(model, plan=False, batch_size=1)
    same = sum(a.text == b.text for a, b in zip(batched.translate(graphs), single.translate(graphs), strict=True))
    fast, slow = side_by_side(
        [lambda: batched.translate(graphs), lambda: single.translate(graphs)], setting.rounds, False
    )
    row = _against("translating with the default AMR model, against batch size 1", len(graphs), fast, slow)
    yield row._replace(beside=f"{row.beside}; {same} of {len(graphs)} texts the same")
