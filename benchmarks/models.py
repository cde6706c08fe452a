"""Whole updates and searches, against the same models in other frameworks."""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from sockeye_graph import Translator, read_graphs, train
from sockeye_graph.formats.row import ReadSettings
from sockeye_graph.model.folder import ModelFolder

from .measuring import PRINCE, WEBNLG, Row, Setting, contest, run_command, side_by_side

T5 = "google-t5/t5-small"


def _prince(setting: Setting) -> list[object]:
    return ["-s", setting.data / PRINCE.format("training"), "-vs", setting.data / PRINCE.format("dev")]


def _against(what: str, graphs: int, ours: float, theirs: float, target: str = "") -> Row:
    return Row(what, f"{theirs / ours:.2f}x", f"{graphs / ours:.1f} and {graphs / theirs:.1f} graphs/s", target)


def g2s(setting: Setting) -> Iterator[Row]:
    batches = setting.scratch / "batches"
    ours = sys.executable, "ours.py", "train", 20, batches, *_prince(setting), "--preset", "amr-g2s"
    (seconds, graphs), (peer, _) = contest([ours, (setting.peers, "torch_g2s.py", batches)], setting.rounds)
    yield _against("training `amr-g2s`, against PyTorch", graphs, seconds, peer, "at least 1.15x")


def t5_training(setting: Setting) -> Iterator[Row]:
    batches, flags = setting.scratch / "batches", [*_prince(setting), "--pretrained", T5]
    ours = [
        (sys.executable, "ours.py", "train", 6, batches, *flags, adapter)
        for adapter in ("--graph-adapter", "--no-graph-adapter")
    ]
    has_bfloat16 = any(flag in Path("/proc/cpuinfo").read_text() for flag in ("avx512_bf16", "amx_bf16"))
    peers = [(setting.peers, "transformers_t5.py", task, batches) for task in ("train", "train-bfloat16")]
    (adapted, graphs), (plain, _), (peer, _), *more = contest(ours + peers[: 1 + has_bfloat16], setting.rounds)
    yield _against("training T5-small, against transformers", graphs, plain, peer, "at least 1.3x")
    yield _against("the same, with our graph adapters", graphs, adapted, peer)
    for seconds, _ in more:
        yield _against("the same, without them, against bfloat16", graphs, plain, seconds)
    _, memory = run_command("train", *flags, "-o", setting.scratch / "model", "--max-num-epochs", 1, "--quiet")
    yield Row("training T5-small for an epoch: memory", f"{memory:.1f} GB", "", "at most 4 GB")


def t5_search(setting: Setting) -> Iterator[Row]:
    """T5 as it comes translates into German, so all three write real sentences with the same weights."""
    sentences = gzip.decompress((setting.data / "multi30k/val.en.gz").read_bytes()).decode().splitlines()[:64]
    prompts, pieces = setting.scratch / "prompts", setting.scratch / "pieces"
    records = ({"nodes": [f"translate English to German: {each}"], "edges": [], "text": each} for each in sentences)
    prompts.write_text("\n".join(map(json.dumps, records)))
    options = {"pretrained": T5, "graph_adapter": False, "linearize": "plain", "max_updates": 0}
    model = train(prompts, prompts, setting.scratch / "model", no_repeat_ngram=0, coverage_penalty=0, **options)
    codec = ModelFolder(model).codec
    encoded = (codec.encode(codec.pipeline(graph), ReadSettings().limits) for graph in read_graphs(prompts))
    pieces.write_text(json.dumps([list(map(codec.target_vocab.decode, e.graph.nodes.tolist())) for e in encoded]))
    ours = sys.executable, "ours.py", "translate", model, prompts, len(sentences)
    peers = [(setting.peers, "transformers_t5.py", task, pieces) for task in ("generate", "ctranslate2")]
    (seconds, texts), *others = contest([ours, *peers], setting.rounds)
    for name, (peer, theirs) in zip(("transformers", "CTranslate2"), others, strict=True):
        row = _against(f"T5-small's beam search, against {name}", len(texts), seconds, peer)
        same = sum(a == b for a, b in zip(texts, theirs, strict=True))
        target = "at least 2x" if name == "transformers" else ""
        yield row._replace(beside=f"{row.beside}; {same} of {len(texts)} texts the same", target=target)


def triples(setting: Setting) -> Iterator[Row]:
    """The default model for WebNLG. It translates after one epoch."""
    training, dev = (setting.data / WEBNLG.format(part) for part in ("train", "dev"))
    model = train(training, dev, setting.scratch / "model", max_num_epochs=1)
    tasks = {
        "training": ("train", 40, setting.scratch / "batches", "-s", training, "-vs", dev),
        "translating": ("translate", model, dev, 256),
    }
    for name, arguments in tasks.items():
        commands = [(python, "ours.py", *arguments) for python in (sys.executable, setting.baseline) if python]
        (seconds, answer), *others = contest(commands, setting.rounds)
        graphs = answer if name == "training" else len(answer)
        if others:
            yield _against(f"{name} WebNLG, against the baseline", graphs, seconds, others[0][0], "at least 1.3x")
        else:
            yield Row(f"{name} WebNLG", f"{graphs / seconds:.0f} graphs/s", "", "")


def batching(setting: Setting) -> Iterator[Row]:
    """The default model after four epochs, on the dev and test graphs. Loading is not timed."""
    training_bank, dev, test = (setting.data / PRINCE.format(part) for part in ("training", "dev", "test"))
    model = train(training_bank, dev, setting.scratch / "small", max_num_epochs=4)
    graphs = read_graphs(dev) + read_graphs(test)
    batched, single = Translator(model), Translator(model, batch_size=1)
    same = sum(a.text == b.text for a, b in zip(batched.translate(graphs), single.translate(graphs), strict=True))
    fast, slow = side_by_side(
        [lambda: batched.translate(graphs), lambda: single.translate(graphs)], setting.rounds, False
    )
    row = _against("translating, against batch size 1", len(graphs), fast, slow, "at least 3x")
    yield row._replace(beside=f"{row.beside}; {same} of {len(graphs)} texts the same")
