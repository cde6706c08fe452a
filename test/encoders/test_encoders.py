"""Each encoder against its float64 reference, on a GPU where there is one."""

import json
from contextlib import ExitStack

import numpy as np
import pytest
from support.commands import slow
from support.reference import REFERENCES, ggnn

from sockeye_graph.codec.packing import Numbered, num_columns, pack
from sockeye_graph.decoders import registration  # noqa: F401
from sockeye_graph.encoders import batch, neighbours
from sockeye_graph.encoders.registry import GRAPH_ENCODERS, GraphEncoderRecord
from sockeye_graph.graphs.transforms.distance import diameter
from sockeye_graph.system import gpus
from sockeye_graph.system.devices import DeviceSettings, choose_devices

import mxnet as mx  # isort: skip
from sockeye.encoder import get_encoder  # isort: skip

EMBED, TYPES = 5, 3
SIZES = {
    "num_embed": EMBED,
    "edge_types": ["default", "reverse", "next piece"],
    "num_hidden": 4,
    "num_layers": 3,
    "position_embed": 2,
    "num_positions": 4,
    "edge_embed": 3,
    "rnn_num_hidden": 6,
    "heads": 2,
    "feed_forward": 6,
    "max_path": 3,
    "max_offset": 2,
}
CASES = {
    "ggnn": {"name": "ggnn"},
    "ggnn, tanh, deep": {"name": "ggnn", "activation": "tanh", "num_layers": 9},
    "graph-lstm": {"name": "graph-lstm"},
    "graph-lstm, weighted, deep": {"name": "graph-lstm", "edge_weights": True, "num_layers": 9},
    "graph-seq": {"name": "graph-seq", "edge_weights": True},
    "graph-seq, plain": {"name": "graph-seq", "highway_layers": 0, "num_layers": 2},
    "graph-seq-split": {"name": "graph-seq-split", "edge_weights": True},
    "graph-transformer": {"name": "graph-transformer", "num_layers": 2},
}


pytestmark = pytest.mark.gpu


@pytest.fixture(autouse=True, params=["dense", "scattered", "dense, for a GPU", *slow("scattered, for a GPU")])
def form(request, monkeypatch):
    for module, name in ((batch, "DENSE_ROWS"), (batch, "DENSE_ROWS_ON_GPUS"), (neighbours, "DENSE_ROWS")):
        monkeypatch.setattr(module, name, 10**6 if "dense" in request.param else 0)
    monkeypatch.setattr(gpus, "is_gpu", lambda _: "GPU" in request.param)


def random_graph(random, size):
    """It has cycles, parallel edges, an unknown edge type, unreached nodes and depths past the table."""
    edges = random.integers(0, [size, size, TYPES + 1], (3 * size, 3))
    edges = edges[edges[:, 2] != 2]  # that type joins a label's pieces, so its edges form a chain
    edges = np.array([*edges, *edges[:1], *((piece, piece + 1, 2) for piece in range(size - 3))]).reshape(-1, 3)
    longest = diameter(size, edges.tolist(), 9)
    return random.normal(size=(size, EMBED)), Numbered(np.ones(size), random.integers(-1, 7, size), edges, longest)


class Harness:
    def __init__(self, name, **settings):
        config = GRAPH_ENCODERS[name].Config
        options = {key: value for key, value in (SIZES | settings).items() if key in config.__dataclass_fields__}
        self.name, self.config, self.record = name, config(**options), GraphEncoderRecord.of(name, **options)
        self.random = np.random.default_rng(0)
        self.parameters = {}
        self.context = choose_devices(DeviceSettings(disable_device_locking=True), ExitStack())[0]

    def symbol(self, nodes, real_nodes=0):
        inputs = mx.sym.var("x"), mx.sym.var("lengths"), nodes, mx.sym.var("structure")
        return get_encoder(self.record).encode(*inputs, real_nodes=real_nodes, on_gpu=gpus.is_gpu(self.context))[0]

    def run(self, graphs, nodes=None, spare_edges=0, real_nodes=0):
        nodes = nodes or max(len(x) for x, _ in graphs)
        columns = num_columns(nodes, max(len(graph.edges) for _, graph in graphs) + spare_edges, True)
        inputs = {
            "structure": pack([graph for _, graph in graphs], (len(graphs), nodes, columns))[:, :, 1:],
            "lengths": np.array([len(x) for x, _ in graphs]),
            "x": np.stack([np.pad(x, ((0, nodes - len(x)), (0, 0)), constant_values=7) for x, _ in graphs]),
        }
        symbol = self.symbol(nodes, real_nodes)
        wanted = {name: "null" if name in ("structure", "lengths") else "write" for name in symbol.list_arguments()}
        self.executor = symbol.simple_bind(self.context, wanted, **{name: inputs[name].shape for name in inputs})
        for name, array in self.executor.arg_dict.items():
            short = name.removeprefix("encoder_graph_")
            array[:] = (
                inputs[name]
                if name in inputs
                else self.parameters.setdefault(short, self.random.normal(0, 0.5, array.shape))
            )
        states = self.executor.forward(is_train=True)[0].asnumpy()
        return [states[row, : len(x)] for row, (x, _) in enumerate(graphs)]

    def reference(self, x, graph, **changed):
        return REFERENCES[self.name](self.parameters | changed, self.config, x, graph.edges.tolist(), graph.positions)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=2e-4, atol=2e-5)


@pytest.mark.parametrize("case", CASES)
def test_matches_the_equations(case):
    harness = Harness(**CASES[case])
    graphs = [random_graph(harness.random, size) for size in (7, 1, 4)]
    for states, (x, graph) in zip(harness.run(graphs), graphs, strict=True):
        assert_close(states, harness.reference(x, graph))


@pytest.mark.parametrize("case", CASES)
def test_gradients_match_finite_differences(case):
    harness = Harness(**CASES[case])
    x, graph = random_graph(harness.random, 5)
    weights = harness.random.normal(size=harness.run([(x, graph)], nodes=6)[0].shape)
    harness.executor.backward(mx.nd.array(np.pad(weights, ((0, 1), (0, 0)))[None], harness.context))
    for name, value in {"x": x, **harness.parameters}.items():
        step = 1e-6 * harness.random.normal(size=value.shape)
        above, below = (
            harness.reference(moved, graph) if name == "x" else harness.reference(x, graph, **{name: moved})
            for moved in (value + step, value - step)
        )
        gradient = harness.executor.grad_dict["x" if name == "x" else f"encoder_graph_{name}"].asnumpy()
        gradient = gradient[0, :5] if name == "x" else gradient
        assert np.abs(gradient).max() > 0, f"{name} would never be trained"
        expected = ((above - below) * weights).sum() / 2e-6
        assert (gradient * step).sum() / 1e-6 == pytest.approx(expected, rel=2e-3, abs=1e-4), name


@pytest.mark.parametrize("case", CASES)
def test_padding_and_batch_change_nothing(case):
    harness = Harness(**CASES[case])
    graph, other = random_graph(harness.random, 4), random_graph(harness.random, 9)
    assert_close(harness.run([other, graph], nodes=13, spare_edges=20)[1], harness.run([graph])[0])
    assert_close(harness.run([other, graph], nodes=13, real_nodes=15)[1], harness.run([graph])[0])


@pytest.mark.parametrize("case", [case for case in CASES if "seq" not in case])
def test_node_order_changes_nothing(case):
    harness = Harness(**CASES[case])
    x, graph = random_graph(harness.random, 6)
    order = harness.random.permutation(6)
    edges = np.column_stack([np.argsort(order)[graph.edges[:, :2]], graph.edges[:, 2]])[::-1]
    shuffled = graph._replace(positions=graph.positions[order], edges=edges)
    assert_close(harness.run([(x[order], shuffled)])[0], harness.run([(x, graph)])[0][order])


def test_each_graph_gets_as_many_layers_as_its_diameter():
    harness = Harness(name="ggnn", depth="diameter", num_layers=4)
    graphs = []
    for size in (1, 3, 8):
        edges = [(v, v, 2) for v in range(size)] + [
            edge for v in range(1, size) for edge in ((v - 1, v, 0), (v, v - 1, 1))
        ]
        chain = Numbered(np.ones(size), np.arange(size), np.array(edges), diameter(size, edges, 9))
        graphs.append((harness.random.normal(size=(size, EMBED)), chain))
    for states, (x, graph), layers in zip(harness.run(graphs), graphs, (1, 2, 4), strict=True):
        assert_close(states, ggnn(harness.parameters, harness.config, x, graph.edges.tolist(), graph.positions, layers))


# mxnet-cu112 1.9.1 has a GPU kernel for each of these. Run test_gpu_build.py before adding another.
HAVE_CUDA_KERNELS = """Activation BlockGrad Concat FullyConnected Reshape SequenceReverse SliceChannel SwapAxis
    _backward_gather_nd _contrib_arange_like _div_scalar _greater_equal_scalar _greater_scalar
    _identity_with_attr_like_rhs _lesser_scalar _maximum_scalar _minus_scalar _mul_scalar _plus_scalar _rminus_scalar
    _zeros batch_dot broadcast_add broadcast_like broadcast_mul broadcast_to elemwise_add elemwise_div elemwise_mul
    elemwise_sub exp expand_dims slice slice_axis stack take transpose zeros_like L2Normalization _arange _equal_scalar
    _eye _full _greater_equal _np_cumsum add_n broadcast_greater_equal broadcast_lesser broadcast_maximum broadcast_sub
    clip reshape_like softmax sum where Embedding gather_nd one_hot rsqrt square"""


@pytest.mark.parametrize("case", CASES)
def test_only_operators_with_cuda_kernels_are_used(case):
    nodes = json.loads(Harness(**CASES[case], depth="diameter").symbol(5, 8).tojson())["nodes"]
    assert {node["op"] for node in nodes} - {"null"} <= set(HAVE_CUDA_KERNELS.split())
