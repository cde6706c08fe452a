"""--self-test: whether a device computes what the CPU computes, and how fast. All its data is synthetic."""

import logging
import os
import platform
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from ..api import train
from ..codec.fitting import Fitter, VocabularySettings
from ..codec.packing import num_columns, pack
from ..codec.pipeline import Pipeline
from ..codec.splitting import CodecSettings
from ..codec.tokenizers import Words
from ..encoders.registry import GRAPH_ENCODERS, load_plugins
from ..encoders.trial import Trial
from ..errors import SetupError, SockeyeGraphError
from ..facts.tables.files import TABLES
from ..formats.base import ReadSettings
from ..formats.corpus import Corpus
from ..graphs.graph import Graph
from ..pretrained.bart import BART, BartShape
from ..pretrained.t5 import T5Shape
from ..system.devices import DeviceSettings, choose_devices, is_cuda_build
from ..system.driver import compute_capabilities, cuda_version
from ..system.runtime import last_line, mx
from ..training.history import Summary, read_history
from .synthetic import generate

TOLERANCE, _PRODUCT_TOLERANCE = 1e-3, 2e-5  # of the largest value
_BATCH, _WIDTH, _REPEATS, _EPOCHS = 16, 128, 3, 3
_SIZES = {
    "num_embed": _WIDTH,
    "num_hidden": _WIDTH,
    "num_layers": 3,
    "rnn_num_hidden": _WIDTH,
    "feed_forward": 2 * _WIDTH,
    "shape": asdict(T5Shape(_WIDTH, 4, 32, 2 * _WIDTH, 3, 3, 32, 128, 1e-6, True, True)),
}
_PRESETS = {"small": "ggnn and an RNN decoder", "triples": "graph-transformer and a transformer decoder"}


def self_test(devices: DeviceSettings) -> None:
    """Prints a report, and raises SetupError if anything failed."""
    entries = [(entry.amr, entry.sentence) for entry in generate(20 * _BATCH, seed=0)]
    graphs = [graph for graph in Corpus(None, ReadSettings(tables=TABLES), graphs=entries) if graph]
    failed = []
    with ExitStack() as stack:
        contexts = choose_devices(devices, stack)
        print(*_versions(contexts), sep="\n", flush=True)
        logging.getLogger("sockeye_graph").setLevel(logging.ERROR)
        load_plugins()
        checks = {f"products on {context}": partial(_multiply, context) for context in contexts}
        checks |= {f"{name} on {c}": partial(_compare, graphs, name, c) for c in contexts for name in GRAPH_ENCODERS}
        checks |= {f"training {parts}": partial(_train, graphs, preset, devices) for preset, parts in _PRESETS.items()}
        for title, check in checks.items():
            try:
                is_right, figures = check()
            except (SockeyeGraphError, mx.MXNetError) as error:
                is_right, figures = False, last_line(error)
            print(f"{'ok' if is_right else 'FAILED':6} {title}: {figures}", flush=True)
            failed += [] if is_right else [title]
    if failed:
        raise SetupError(f"{len(failed)} of {len(checks)} checks failed; please put this output in a bug report")
    print("All checks passed.")


def _versions(contexts: list[Any]) -> Iterator[str]:
    yield f"sockeye-graph {version('sockeye-graph')}, Python {platform.python_version()}, {platform.platform()}"
    yield f"MXNet {mx.__version__} {'with' if is_cuda_build() else 'without'} CUDA, NumPy {np.__version__}"
    for context in contexts:
        if context.device_type == "cpu":
            yield f"{context}: {platform.machine()}, {os.cpu_count()} cores. It is compared with itself."
        else:
            versions = *compute_capabilities()[context.device_id], *(cuda_version() or (0, 0))
            yield "{}: compute capability {}.{}, driver for CUDA {}.{}".format(context, *versions)


def _multiply(context: Any) -> tuple[bool, str]:
    """TF32 errs by about 3e-4, and float32 by a thousandth of that."""
    left, right = np.random.default_rng(0).normal(size=(2, 4 * _WIDTH, 4 * _WIDTH)).astype(np.float32)
    arrays, exact = (mx.nd.array(matrix, context) for matrix in (left, right)), left.astype(float) @ right.T
    product = mx.nd.FullyConnected(*arrays, num_hidden=len(right), no_bias=True).asnumpy()
    error = np.abs(product - exact).max() / np.abs(exact).max()
    advice = "" if error < _PRODUCT_TOLERANCE else "; they are not computed in float32, so set NVIDIA_TF32_OVERRIDE=0"
    return not advice, f"they differ from exact ones by {error:.0e}{advice}"


def _compare(graphs: list[Graph], name: str, context: Any) -> tuple[bool, str]:
    kind = GRAPH_ENCODERS[name]
    pipeline = Pipeline(kind.view, levi=kind.view == "typed")
    examples = list(map(pipeline, graphs[:_BATCH]))
    fitter = Fitter(pipeline, CodecSettings(), Words(), VocabularySettings())
    for example in examples:
        fitter.add(example)
    codec = fitter.codec()
    numbered = [codec.encode(example, ReadSettings().limits).graph for example in examples]
    nodes, edges = max(len(graph.nodes) for graph in numbered), max(len(graph.edges) for graph in numbered)
    source = pack(numbered, (_BATCH, nodes, num_columns(nodes, edges, True)))
    sizes = {field: size for field, size in _SIZES.items() if field in kind.Config.__dataclass_fields__}
    if name == BART:
        sizes["shape"] = asdict(BartShape(_WIDTH, 4, 32, 2 * _WIDTH, 3, 3, 1024, False))
    config = kind.Config(edge_types=codec.edge_types, **sizes)  # type: ignore[arg-type]

    trials = []
    for device, real_nodes in ((mx.cpu(), int((source[:, :, 0] > 0).sum())), (context, 0)):
        trials.append(Trial(kind(config), source, device, real_nodes))
        trials[-1].run()
    start = time.perf_counter()
    for _ in range(_REPEATS):
        trials[-1].run()
    rate = _REPEATS * _BATCH / (time.perf_counter() - start)
    expected, actual = (trial.results() for trial in trials)
    errors = [np.abs(a - b).max() / np.abs(a).max() for a, b in zip(expected, actual, strict=True)]
    figures = "states differ from the CPU's by {:.0e} and gradients by {:.0e}; {:,.0f} graphs/s"
    return all(error < TOLERANCE for error in errors), figures.format(*errors, rate)


def _train(graphs: list[Graph], preset: str, devices: DeviceSettings) -> tuple[bool, str]:
    from ..api import Translator

    with tempfile.TemporaryDirectory(prefix="sockeye-graph-") as folder:
        train(graphs, graphs[:_BATCH], folder, preset=preset, max_num_epochs=_EPOCHS, **asdict(devices))
        first, *_, last = (row["perplexity-val"] for row in read_history(Path(folder)))
        rate = _EPOCHS * len(graphs) / Summary.read(Path(folder)).seconds
        one_device = asdict(devices) | {"device_ids": devices.named[:1] or [-1]}
        [result] = Translator(folder, **one_device).translate(graphs[:1])
    figures = f"perplexity from {first:.1f} to {last:.1f}; {rate:,.0f} graphs/s; it writes {result.text!r}"
    return last < first and bool(result.text), figures
