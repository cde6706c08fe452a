"""A batch of graphs as symbols, and passing messages along its edges."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import count

from ..codec.packing import unpack
from ..system.runtime import mx
from .layers import Symbol, constant

# Up to this many rows (nodes x slots), one small matrix product sums neighbours fastest. Above it the product's
# quadratic cost shows, and messages are gathered and scattered, in time linear in the edges.
DENSE_ROWS, DENSE_ROWS_ON_GPUS = 320, 4096

Aggregator = Callable[[Symbol], Symbol]


class GraphBatch:
    """The structure of a batch of graphs, each padded to `num_nodes`.

    Attributes:
        lengths: (batch,) the number of real nodes.
        positions: (batch, nodes) the distance from the root plus 1, or 0 for a node that it does not reach.
        senders, receivers, types: (batch, edges). Padding has the type -1, and a type unseen in training
            has `num_edge_types`.
    """

    def __init__(
        self,
        structure: Symbol,
        lengths: Symbol,
        num_nodes: int,
        num_edge_types: int,
        real_nodes: int = 0,
        on_gpu: bool = False,
    ) -> None:
        """`real_nodes` is a bound on the sum of `lengths`, or 0 if none is known. `on_gpu` picks the faster form."""
        self._real_nodes, self.on_gpu = real_nodes, on_gpu
        self.lengths = mx.sym.BlockGrad(lengths)
        self.num_nodes = num_nodes
        self.num_edge_types = num_edge_types
        self.positions, self._diameters, self.senders, self.receivers, self.types = map(
            mx.sym.BlockGrad, unpack(structure, num_nodes)
        )
        self._rows = mx.sym.contrib.arange_like(self.lengths, axis=0).reshape((-1, 1))
        self._shapes: dict[tuple[int, ...], Symbol] = {}
        self._uses = count()

    def compact(self, padded: Symbol) -> Symbol:
        """From (batch, nodes, size) to three axes with less padding, for layers that treat each node alone."""
        return mx.sym.take(padded.reshape((-3, 0)), self._constant(self._places[0])) if self._real_nodes else padded

    def spread(self, compacted: Symbol) -> Symbol:
        """The reverse. Padding gets the values of other nodes."""
        if not self._real_nodes:
            return compacted
        return mx.sym.take(compacted.reshape((-3, 0)), self._constant(self._places[1]))

    @cached_property
    def _places(self) -> tuple[Symbol, Symbol]:
        """Each compact row's place among the padded ones, and the reverse."""
        lengths, rows = self.lengths.reshape((-1, 1)), mx.sym.arange(self._real_nodes).reshape((1, -1))
        ends = mx.sym.cumsum(lengths, axis=0)
        skipped = mx.sym.broadcast_mul(mx.sym.broadcast_greater_equal(rows, ends), self.num_nodes - lengths)
        nodes = mx.sym.arange(self.num_nodes).reshape((1, -1))
        return rows + skipped.sum(axis=0, keepdims=True), mx.sym.broadcast_add(ends - lengths, nodes)

    def _constant(self, indices: Symbol) -> Symbol:
        """As `constant`, for indices that are built anew for each use, and which MXNet would merge."""
        return mx.sym.BlockGrad(indices, attr={"__use__": str(next(self._uses))})

    def neighbour_mean(self, states: Symbol, size: int) -> Symbol:
        """Sums each node's incoming neighbours for each edge type, and divides by its number of incoming edges.

        From (batch, nodes, size) to (batch, nodes, num_edge_types * size).
        """
        return self._typed_aggregator(size)(states)

    def neighbour_softmax(self, scores: Symbol) -> Symbol:
        """Turns scores[b, v, u] into weights that sum to 1 over the nodes u with an edge to v. The others get 0.

        Both are (batch, nodes, nodes). A node with no such edge gets zeros.
        """
        is_neighbour = self._incoming()
        return mx.sym.softmax(scores + (is_neighbour - 1) * 1e9) * is_neighbour

    @cached_property
    def _incoming(self) -> Callable[[], Symbol]:
        return constant(self.adjacency([True] * self.num_edge_types).transpose((0, 2, 1)))

    def type_shares(self) -> Symbol:
        """(batch, nodes, num_edge_types): the share of each type among a node's incoming edges."""
        slots, weights = self._typed_slots
        shares = self.scatter(weights, slots, self.num_nodes * self.num_edge_types)
        return mx.sym.BlockGrad(shares.reshape((0, self.num_nodes, -1)))

    def adjacency(self, counts: Sequence[bool]) -> Symbol:
        """(batch, senders, receivers): 1 where there is an edge whose type `counts`."""
        nodes = self.num_nodes
        chosen = [self.types == type for type, is_chosen in enumerate(counts) if is_chosen]
        weights = mx.sym.add_n(*chosen) if chosen else mx.sym.zeros_like(self.types)
        matrix = self.scatter(weights, self.senders * nodes + self.receivers, nodes * nodes)
        return mx.sym.BlockGrad((matrix > 0).reshape((0, nodes, nodes)))

    @cached_property
    def _typed_slots(self) -> tuple[Symbol, Symbol]:
        """Edges of an unknown type have no weights to pass through, and are left out like padding."""
        known = (self.types >= 0) * (self.types < self.num_edge_types)
        degrees = self.scatter(known, self.receivers, self.num_nodes)
        weights = known / mx.sym.maximum(self.gather(degrees, self.receivers, self.num_nodes), 1)
        return mx.sym.BlockGrad(self.receivers * self.num_edge_types + self.types * known), mx.sym.BlockGrad(weights)

    @cached_property
    def _typed_aggregator(self) -> Callable[[int], Aggregator]:
        slots, weights = self._typed_slots
        return cache(
            lambda size: self.aggregator(self.senders, slots, weights, self.num_edge_types, size, is_fixed=True)
        )

    def aggregator(
        self, senders: Symbol, slots: Symbol, weights: Symbol, slots_per_node: int, size: int, is_fixed: bool = False
    ) -> Aggregator:
        """Returns a function from (batch, nodes, size) to (batch, nodes, slots_per_node * size).

        Each edge adds its sender's state, times its weight, to its slot: receiver * slots_per_node + k.
        Weights that are fixed need no gradient.
        """
        nodes, rows = self.num_nodes, self.num_nodes * slots_per_node
        if rows <= (DENSE_ROWS_ON_GPUS if self.on_gpu else DENSE_ROWS):
            matrix = self.scatter(weights, slots * nodes + senders, rows * nodes).reshape((0, rows, nodes))
            use = constant(matrix) if is_fixed else lambda: matrix
            return lambda states: mx.sym.batch_dot(use(), states).reshape((0, nodes, -1))
        scale = weights.reshape((-1, 1, 1))

        def aggregate(states: Symbol) -> Symbol:
            messages = self.gather(states, senders, nodes)
            # Unlike `*`, a product of 1 x 1 matrices does not keep every message in memory for the backward pass.
            weighted = mx.sym.batch_dot(scale, messages.reshape((-1, 1, size)))
            return self.scatter(weighted, slots, rows, size).reshape((0, nodes, -1))

        return aggregate

    def gather(self, table: Symbol, indices: Symbol, rows: int) -> Symbol:
        """out[b, e] = table[b, indices[b, e]], for a table of shape (batch, rows, ...)."""
        places = self._constant(mx.sym.broadcast_add(indices, self._rows * rows))
        if self.on_gpu:  # where the gradient of `take` goes through the edges one by one
            return mx.sym.gather_nd(table.reshape((-3, -2)), mx.sym.BlockGrad(places.expand_dims(0)))
        return mx.sym.take(table.reshape((-3, -2)), places)

    def scatter(self, values: Symbol, indices: Symbol, *shape: int) -> Symbol:
        """Adds values[b, e] to out[b, indices[b, e]], where out has the shape (batch, *shape).

        `values` may have its first two axes merged.
        """
        places = mx.sym.BlockGrad(mx.sym.stack(mx.sym.broadcast_like(self._rows, indices), indices).reshape((2, -1)))
        values = values.reshape((-1, *shape[1:]))
        # MXNet's one scatter that adds is the gradient of gather_nd. It has a gradient and a CUDA kernel of its
        # own. It wants its shape up front, so the unknown batch size is inferred from a tensor of the same shape.
        sums = mx.sym._internal._backward_gather_nd(values, places, shape=(-1, *shape))
        if shape not in self._shapes:
            like = self.lengths.reshape((-1, *[1] * len(shape))).broadcast_to((0, *shape))
            self._shapes[shape] = mx.sym.BlockGrad(like)
        return mx.sym._internal._identity_with_attr_like_rhs(sums, self._shapes[shape])

    def deeper_than(self, layers: int) -> Symbol:
        """(batch, nodes, 1): whether the graph's diameter exceeds `layers`."""
        return mx.sym.BlockGrad((self._diameters > layers).expand_dims(2))
