"""The transformer's layers, as T5 and BART have them.

    attend(x, y) = Wo concat over heads of softmax(scale (Wq x)(Wk y)ᵀ + bias) Wv y
    feed(x)      = Wouter f(Winner x),   or gated:   Wouter (gelu(Wgate x) * Winner x)

T5 adds each part as x + part(norm(x)), with a norm that has no mean, and f is the ReLU. BART has the original form:
norm(x + part(x)), with a bias after every W, and f is the GELU.
"""

from dataclasses import dataclass
from functools import cached_property

from ..pretrained.low_rank import DOWN, UP
from ..system.runtime import mx
from .batch import GraphBatch
from .layers import Layers, Symbol, activate, drop, look_up, multiply

MASKED = -1e9
# The inputs of a search's step that group its hypotheses by graph: the rows of each graph, filled up to a matrix
# with any others, and each row's place in that matrix.
GROUPING = ("rows_by_graph", "places_by_row")


@dataclass(frozen=True)
class Stack:
    layers: Layers
    width: int
    heads: int
    head_size: int
    feed_forward: int
    is_gated: bool = False
    scale: float = 1.0
    epsilon: float = 1e-6
    dropout: float = 0.0  # of what each part adds
    attention_dropout: float = 0.0
    inner_dropout: float = 0.0
    low_rank: int = 0
    rank_gain: float = 1.0  # of the first values of A
    is_original: bool = False  # BART's form
    on_gpu: bool = False

    def project(self, name: str, states: Symbol, inputs: int, outputs: int) -> Symbol:
        """W x, and with a low rank, W x + B A x."""
        result = (self.layers.linear if self.is_original else self.layers.project)(name, states, inputs, outputs)
        if not self.low_rank:
            return result
        start = mx.init.Normal(self.rank_gain * inputs**-0.5)
        down = self.layers.parameter(f"{name}{DOWN}_weight", self.low_rank, inputs, init=start)
        up = self.layers.parameter(f"{name}{UP}_weight", outputs, self.low_rank, init=mx.init.Zero())
        return result + multiply(multiply(states, down, self.low_rank), up, outputs)

    def normalize(self, name: str, states: Symbol) -> Symbol:
        """What a part reads of the states."""
        return (
            states if self.is_original else self.layers.normalize(name, states, self.width, self.epsilon, self.on_gpu)
        )

    def add(self, name: str, states: Symbol, part: Symbol) -> Symbol:
        states = states + drop(part, self.dropout)
        return self.layers.layer_norm(name, states, self.width, self.epsilon) if self.is_original else states

    def to_heads(self, name: str, states: Symbol) -> Symbol:
        return self.project(name, states, self.width, self.heads * self.head_size)

    def split(self, states: Symbol) -> Symbol:
        """From (batch, length, heads * size) to (batch, heads, length, size)."""
        return states.reshape((0, 0, self.heads, self.head_size)).transpose((0, 2, 1, 3))

    def attend(self, bias: Symbol | None, queries: Symbol, keys: Symbol, values: Symbol) -> tuple[Symbol, Symbol]:
        """All four are (batch, heads, ...). Returns (batch, length, heads * size), and the weights."""
        scores = mx.sym.batch_dot(queries if self.scale == 1 else queries * self.scale, keys, transpose_b=True)
        weights = mx.sym.softmax(scores if bias is None else scores + bias)
        mixed = mx.sym.batch_dot(drop(weights, self.attention_dropout), values)
        return mixed.transpose((0, 2, 1, 3)).reshape((0, 0, -3)), weights

    def source_mask(self, lengths: Symbol, nodes: int) -> Symbol:
        """(batch, heads, 1, nodes)"""
        return ((1 - real_keys(lengths, nodes)) * MASKED).expand_dims(1).broadcast_axes(axis=1, size=self.heads)

    def by_graph(self, rows: Symbol) -> Symbol:
        """In a step of a search: from (hypotheses, size) to (graphs, the most hypotheses that one has, size)."""
        return rows.take(self._grouping[0])

    def by_hypothesis(self, grouped: Symbol) -> Symbol:
        """The reverse."""
        return grouped.reshape((-3, 0)).take(self._grouping[1])

    @cached_property
    def _grouping(self) -> list[Symbol]:
        return [mx.sym.Variable(name) for name in GROUPING]

    def add_heads(self, name: str, states: Symbol, mixed: Symbol) -> Symbol:
        added = self.project(f"{name}_output", mixed, self.heads * self.head_size, self.width)
        return self.add(name, states, added)

    def encoder_layer(self, layer: int, states: Symbol, bias: Symbol, graphs: GraphBatch) -> Symbol:
        """Applies self-attention and the feed-forward part to compact states."""
        name = f"{layer}_self"
        normal = self.normalize(name, states)
        parts = (graphs.spread(self.to_heads(f"{name}_{part}", normal)) for part in ("query", "key", "value"))
        mixed, _ = self.attend(bias, *map(self.split, parts))
        return self.add_feed(f"{layer}_feed", self.add_heads(name, states, graphs.compact(mixed)))

    def add_feed(self, name: str, states: Symbol) -> Symbol:
        normal, project = self.normalize(name, states), self.project
        inner = project(f"{name}_inner", normal, self.width, self.feed_forward)
        if self.is_gated:
            inner = inner * _gelu(project(f"{name}_gate", normal, self.width, self.feed_forward))
        else:
            inner = mx.sym.LeakyReLU(inner, act_type="gelu") if self.is_original else activate(inner, "relu")
        outer = project(f"{name}_outer", drop(inner, self.inner_dropout), self.feed_forward, self.width)
        return self.add(name, states, outer)

    def bias(self, table: Symbol, rows: int, classes: Symbol, allowed: Symbol, queries: int) -> Symbol:
        """Looks each pair's class up in `table`, (rows, heads).

        `classes` and `allowed` are broadcast to (batch, queries, keys). Returns (batch, heads, queries, keys).
        A search's step, which needs no gradient, gives 0 for the number of queries.
        """
        table = mx.sym.concat(table, mx.sym.full((1, self.heads), MASKED), dim=0)
        classes, height = mx.sym.broadcast_mul(classes - rows, allowed) + rows, rows + 1
        if queries and self.on_gpu:  # one thread sums a row's gradient, so each query gets rows of its own
            classes = mx.sym.broadcast_add(classes, mx.sym.arange(0, queries * height, height).reshape((1, -1, 1)))
            table, height = table.expand_dims(0).broadcast_to((queries, 0, 0)).reshape((-3, 0)), queries * height
        return look_up(table, classes, height, self.heads).transpose((0, 3, 1, 2))


def _gelu(data: Symbol) -> Symbol:
    """The approximation by tanh that T5 was trained with, as 0.5 (1 + tanh(y)) = sigmoid(2 y)."""
    return data * activate(data * (data * data * 0.0713548163 + 1.5957691216), "sigmoid")


def real_keys(lengths: Symbol, num_keys: int) -> Symbol:
    """(batch, 1, keys): 1 where a key is no padding."""
    return mx.sym.broadcast_lesser(mx.sym.arange(num_keys).reshape((1, 1, -1)), lengths.reshape((-1, 1, 1)))


def offsets(length: int) -> Symbol:
    """(1, queries, keys): the key's position less the query's."""
    places = mx.sym.arange(length)
    return mx.sym.broadcast_sub(places.reshape((1, 1, -1)), places.reshape((1, -1, 1)))


def counting(rows: Symbol, length: int) -> Symbol:
    """(batch, length): 0, 1, 2 and so on, for each of `rows`."""
    return mx.sym.broadcast_add(mx.sym.zeros_like(rows).reshape((-1, 1)), mx.sym.arange(length).reshape((1, -1)))
