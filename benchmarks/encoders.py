"""The encoders' forward and backward pass: against the machine's best matrix product, and as graphs grow."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from typing import Any

import numpy as np

from sockeye_graph import Graph, GraphBatch, read_graphs
from sockeye_graph.data.store import Store, StoreWriter
from sockeye_graph.devices import ANY_GPU, choose_devices
from sockeye_graph.encoders.base import GraphEncoderConfig
from sockeye_graph.encoders.ggnn import Ggnn
from sockeye_graph.encoders.graph_lstm import GraphLstm
from sockeye_graph.pipeline import Pipeline
from sockeye_graph.subwords import Words
from sockeye_graph.training.iterator import Batching, GraphIterator
from sockeye_graph.vocabulary import edge_encoder

from .measuring import BIO, Row, Setting, side_by_side

import mxnet as mx  # isort: skip

BATCH, SAMPLED_BATCHES = 16, 4


class PlainGgnn(Ggnn):
    """The equations as one would first write them: a `dot` and a `batch_dot` for each edge type and gate."""

    def forward(self, embeddings: Any, graphs: GraphBatch) -> Any:
        size, nodes, types = self.config.num_hidden, graphs.num_nodes, range(self.config.num_edge_types)
        senders, receivers = (mx.sym.one_hot(ends, nodes) for ends in (graphs.senders, graphs.receivers))
        counts = [
            mx.sym.batch_dot(mx.sym.broadcast_mul(receivers, (graphs.types == t).expand_dims(2)), senders, True)
            for t in types
        ]
        degrees = mx.sym.maximum(mx.sym.add_n(*counts).sum(axis=2, keepdims=True), 1)
        adjacency = [mx.sym.BlockGrad(mx.sym.broadcast_div(count, degrees)) for count in counts]

        def messages(name: str, states: Any) -> Any:
            products = [mx.sym.dot(states, self.parameter(f"{name}_{t}_weight", size, size)) for t in types]
            biased = [mx.sym.broadcast_add(products[t], self.parameter(f"{name}_{t}_bias", 1, 1, size)) for t in types]
            return mx.sym.add_n(*map(mx.sym.batch_dot, adjacency, biased))

        states = self._initial_states(embeddings, graphs)
        for _ in range(self.config.num_layers):
            reset, update = mx.sym.sigmoid(messages("reset", states)), mx.sym.sigmoid(messages("update", states))
            states = (1 - update) * states + update * mx.sym.relu(messages("candidate", reset * states))
        return states


@cache
def _context() -> Any:
    return choose_devices(ANY_GPU, False, True, "", ExitStack())[0]


def _batches(setting: Setting, graphs: Iterable[Graph], pipeline: Pipeline) -> tuple[list[np.ndarray], int]:
    """Source tensors as training would make them, at the papers' bucket width, and the number of edge types."""
    writer = StoreWriter(setting.scratch / "encoders", False, 0)
    writer.write(map(pipeline, graphs))
    types = sorted(writer.edge_types)

    def ones(tokens: Iterable[str]) -> list[int]:
        return [1 for _ in tokens]

    writer.finish(ones, edge_encoder(types), ones, Words())
    store = Store(writer.path)
    iterator = GraphIterator(store, np.arange(len(store)), Batching(BATCH, False, 10, True, 0), seed=0)
    return [batch.data[0].asnumpy() for batch in iterator], len(types)


class Passes:
    """Forward and backward over some batches, when called."""

    def __init__(self, encoder: Any, sources: list[np.ndarray]) -> None:
        self.executors = []
        self.real_nodes = sum(int((source[:, :, 0] > 0).sum()) for source in sources)
        self.padding = 1 - self.real_nodes / sum(source[:, :, 0].size for source in sources)
        for source in sources:
            given = {"structure": source[:, :, 1:], "lengths": (source[:, :, 0] > 0).sum(axis=1)}
            symbol = encoder.encode(mx.sym.var("x"), mx.sym.var("lengths"), source.shape[1], mx.sym.var("structure"))[0]
            wanted = {name: "null" if name in given else "write" for name in symbol.list_arguments()}
            shapes = {name: given[name].shape for name in given if name in wanted}
            executor = symbol.simple_bind(_context(), wanted, x=(*source.shape[:2], encoder.config.num_embed), **shapes)
            for name, array in executor.arg_dict.items():
                array[:] = given[name] if name in given else mx.nd.random.normal(0, 0.03, array.shape)
            self.executors.append((executor, mx.nd.ones_like(executor.outputs[0])))

    def __call__(self) -> None:
        for executor, gradient in self.executors:
            executor.forward(is_train=True)
            executor.backward(gradient)
            mx.nd.waitall()

    def megabytes(self) -> int:
        """What MXNet plans for all intermediate results."""
        return sum(int(re.findall(r"Total (\d+) MB", executor.debug_str())[0]) for executor, _ in self.executors)


def _fully_connected(repeats: int = 100) -> tuple[Callable[[], None], float]:
    data, weight = (mx.nd.random.normal(shape=shape, ctx=_context()) for shape in ((640, 576), (1728, 576)))
    output = mx.nd.empty((640, 1728), _context())

    def multiply() -> None:
        for _ in range(repeats):
            mx.nd.FullyConnected(data, weight, num_hidden=1728, no_bias=True, out=output)
        mx.nd.waitall()

    return multiply, repeats * 2 * 640 * 576 * 1728


def efficiency(setting: Setting) -> Iterator[Row]:
    """Counts the matrix products that the equations need for real nodes, three times over for the backward pass."""
    graphs = [graph for name in BIO for graph in read_graphs(setting.data / name)]

    def sample(pipeline: Pipeline) -> tuple[list[np.ndarray], int]:
        sources, types = _batches(setting, graphs, pipeline)
        sources.sort(key=lambda source: source.shape[1])
        step = len(sources) // SAMPLED_BATCHES
        return sources[step // 2 :: step][:SAMPLED_BATCHES], types

    sources, types = sample(Pipeline())
    config = GraphEncoderConfig("ggnn", 512, 576, 8, types)
    ggnn_work = 8 * 3 * types * 576**2 + (512 + 32) * 576
    cases = [
        ("GGNN, 576 x 8 layers", Passes(Ggnn(config), sources), ggnn_work, "70%"),
        ("the same, written plainly", Passes(PlainGgnn(config), sources), ggnn_work, ""),
    ]
    sources, types = sample(Pipeline("labelled", levi=False))
    lstm_work = (9 + 1) * 8 * 300**2 + 300**2  # the states at each step; the inputs only once
    for name, weighted, target in (
        ("graph-state LSTM, 300 x 9 steps", False, "55%"),
        ("the same, with edge weights", True, ""),
    ):
        config = GraphEncoderConfig("graph-lstm", 300, 300, 9, types, edge_weights=weighted)
        cases.append((name, Passes(GraphLstm(config), sources), lstm_work, target))

    multiply, operations = _fully_connected()
    peak_seconds, *seconds = side_by_side([multiply, *(passes for _, passes, _, _ in cases)], setting.rounds)
    peak = operations / peak_seconds
    for (name, passes, work, target), taken in zip(cases, seconds, strict=True):
        rate = 3 * 2 * work * passes.real_nodes / taken
        beside = f"{rate / 1e9:.0f} of {peak / 1e9:.0f} GFLOP/s, {passes.padding:.0%} padding"
        yield Row(f"{name} ({_context().device_type})", f"{rate / peak:.0%}", beside, target and f"at least {target}")


def scaling(setting: Setting) -> Iterator[Row]:
    """Synthetic random trees, whose Levi graphs have 49 and 499 nodes."""
    random = np.random.default_rng(0)

    def passes(size: int) -> Passes:
        trees = [
            Graph(["a"] * size, [(int(random.integers(v)), v, "x") for v in range(1, size)], text="a")
            for _ in range(BATCH)
        ]
        sources, types = _batches(setting, trees, Pipeline())
        return Passes(Ggnn(GraphEncoderConfig("ggnn", 512, 576, 8, types)), sources)

    small, large = passes(25), passes(250)
    few, many = side_by_side([small, large], setting.rounds)
    yield Row("GGNN time, 50 to 500 nodes", f"{many / few:.1f}x", f"{few:.2f} s and {many:.2f} s", "at most 12x")
    few, many = small.megabytes(), large.megabytes()
    yield Row("GGNN memory, 50 to 500 nodes", f"{many / few:.1f}x", f"{few} MB and {many} MB", "at most 12x")
