"""The encoders' forward and backward pass: against the machine's best matrix product, and as graphs grow."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from sockeye_graph import Graph, GraphEncoder, read_graphs
from sockeye_graph.codec.fitting import Fitter, VocabularySettings
from sockeye_graph.codec.pipeline import Pipeline
from sockeye_graph.codec.splitting import CodecSettings
from sockeye_graph.codec.tokenizers import Words
from sockeye_graph.encoders.ggnn import Ggnn, GgnnConfig
from sockeye_graph.encoders.graph_lstm import GraphLstm, GraphLstmConfig
from sockeye_graph.encoders.graph_transformer import GraphTransformer, GraphTransformerConfig
from sockeye_graph.encoders.trial import Trial
from sockeye_graph.formats.base import ReadSettings
from sockeye_graph.system.runtime import load_mxnet, mx
from sockeye_graph.training.store import Store, write_store

from .measuring import BIO, Row, Setting, device, has_gpu, side_by_side

BATCH, SAMPLED_BATCHES = 16, 4


def _batches(setting: Setting, graphs: Iterable[Graph], pipeline: Pipeline) -> tuple[list[Any], Sequence[str]]:
    """Batches as training would make them, at the papers' bucket width, and the edge types."""
    load_mxnet()
    from sockeye_graph.training.iterator import Batching, GraphIterator

    examples, fitter = list(map(pipeline, graphs)), Fitter(pipeline, CodecSettings(), Words(), VocabularySettings())
    for example in examples:
        fitter.add(example)
    codec, path, limits = fitter.codec(), setting.scratch / "encoders", ReadSettings().limits
    write_store(path, (codec.pair(codec.encode(example, limits), example.targets[0]) for example in examples))
    store, batching = Store(path), Batching(BATCH, False, 10, True, 0, counts_real_nodes=not has_gpu())
    return list(GraphIterator(store, np.arange(len(store)), batching, seed=0)), codec.edge_types


class Passes:
    """Forward and backward over some batches, when called."""

    def __init__(self, encoder: GraphEncoder, batches: list[Any]) -> None:
        self.trials, sizes = [], []
        for batch in batches:
            source = batch.data[0].asnumpy()
            self.trials.append(Trial(encoder, source, device(), batch.bucket_key.real_nodes))
            sizes += (source[:, :, 0] > 0).sum(axis=1).tolist()
        self.nodes, self.pairs = sum(sizes), sum(size**2 for size in sizes)

    def __call__(self) -> None:
        for trial in self.trials:
            trial.run()

    def megabytes(self) -> int:
        """What MXNet plans for all intermediate results."""
        return sum(int(re.findall(r"Total (\d+) MB", trial.executor.debug_str())[0]) for trial in self.trials)


def _ggnn(types: Sequence[str]) -> Ggnn:
    return Ggnn(GgnnConfig(num_embed=512, num_hidden=576, num_layers=8, edge_types=types))


def _fully_connected(repeats: int = 100) -> tuple[Callable[[], None], float]:
    data, weight = (mx.nd.random.normal(shape=shape, ctx=device()) for shape in ((640, 576), (1728, 576)))
    output = mx.nd.empty((640, 1728), device())

    def multiply() -> None:
        for _ in range(repeats):
            mx.nd.FullyConnected(data, weight, num_hidden=1728, no_bias=True, out=output)
        mx.nd.waitall()

    return multiply, repeats * 2 * 640 * 576 * 1728


def efficiency(setting: Setting) -> Iterator[Row]:
    """Counts the matrix products that the equations need for real nodes, three times over for the backward pass."""
    graphs = [graph for name in BIO for graph in read_graphs(setting.data / name)]

    def sample(pipeline: Pipeline) -> tuple[list[Any], Sequence[str]]:
        batches, types = _batches(setting, graphs, pipeline)
        batches.sort(key=lambda batch: batch.bucket_key.nodes)
        step = len(batches) // SAMPLED_BATCHES
        return batches[step // 2 :: step][:SAMPLED_BATCHES], types

    batches, types = sample(Pipeline())
    passes = Passes(_ggnn(types), batches)
    cases = [("GGNN, 576 x 8 layers", passes, passes.nodes * (8 * 3 * len(types) * 576**2 + 544 * 576))]

    wide = GraphTransformerConfig(num_embed=512, num_hidden=512, num_layers=6, edge_types=types)
    passes = Passes(GraphTransformer(wide), batches)
    work = 6 * (passes.nodes * 12 * 512**2 + passes.pairs * 2 * 512)
    cases.append(("graph transformer, 512 x 6 layers", passes, work))

    batches, types = sample(Pipeline("labelled", levi=False))
    for name, weighted in (("graph-state LSTM, 300 x 9 steps", False), ("the same, with edge weights", True)):
        config = GraphLstmConfig(num_embed=300, num_hidden=300, num_layers=9, edge_types=types, edge_weights=weighted)
        passes = Passes(GraphLstm(config), batches)
        work = passes.nodes * ((9 + 1) * 8 * 300**2 + 300**2)  # the states at each step; the inputs only once
        cases.append((name, passes, work))

    multiply, operations = _fully_connected()
    peak_seconds, *seconds = side_by_side([multiply, *(passes for _, passes, _ in cases)], setting.rounds)
    peak = operations / peak_seconds
    for (name, _, work), taken in zip(cases, seconds, strict=True):
        rate = 3 * 2 * work / taken
        beside = f"{rate / 1e9:.0f} of {peak / 1e9:.0f} GFLOP/s"
        yield Row(f"{name}: share of the {device().device_type.upper()}'s matrix rate", f"{rate / peak:.0%}", beside)
    plain, with_weights = (taken / SAMPLED_BATCHES for taken in seconds[-2:])
    beside = f"{1000 * with_weights:.1f} and {1000 * plain:.1f} ms a batch"
    yield Row("the graph-state LSTM's time with edge weights, against without", f"{with_weights / plain:.1f}x", beside)


def scaling(setting: Setting) -> Iterator[Row]:
    """Synthetic random trees, whose Levi graphs have 49 and 499 nodes."""
    random = np.random.default_rng(0)

    def passes(size: int) -> Passes:
        trees = [
            Graph(["a"] * size, [(int(random.integers(v)), v, "x") for v in range(1, size)], text="a")
            for _ in range(BATCH)
        ]
        batches, types = _batches(setting, trees, Pipeline())
        return Passes(_ggnn(types), batches)

    small, large = passes(25), passes(250)
    few, many = side_by_side([small, large], setting.rounds)
    yield Row("GGNN time, 50 to 500 nodes", f"{many / few:.1f}x", f"{few:.3g} s and {many:.3g} s")
    few, many = small.megabytes(), large.megabytes()
    yield Row("GGNN memory, 50 to 500 nodes", f"{many / few:.1f}x", f"{few} MB and {many} MB")
