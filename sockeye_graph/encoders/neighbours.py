"""The sums over a node's incoming and outgoing neighbours, plain or weighted, for the graph-state LSTM."""

from ..system.runtime import mx
from .batch import DENSE_ROWS, Aggregator, GraphBatch
from .layers import Symbol, activate, constant, multiply

# The squashing lets the node's own state matter, which would cancel out of a linear score, and keeps exp safe.
SCORE_BOUND = 4.0


class Neighbours:
    """Each edge twice: into slot 0 of the node it enters, and into slot 1 of the node it leaves.

    An aggregator goes from (batch, nodes, size) to [incoming; outgoing] sums, (batch, nodes, 2 * size).
    """

    def __init__(self, graphs: GraphBatch) -> None:
        def both(incoming: Symbol, outgoing: Symbol) -> Symbol:
            return mx.sym.BlockGrad(mx.sym.concat(incoming, outgoing, dim=1))

        self.graphs = graphs
        self.others = both(graphs.senders, graphs.receivers)
        self.slots = both(2 * graphs.receivers, 2 * graphs.senders + 1)
        self.other_slots = both(2 * graphs.senders, 2 * graphs.receivers + 1)
        self.label_slots = both(2 * graphs.types, 2 * graphs.types + 1)
        self.labels = both(graphs.types, graphs.types)
        self.real = mx.sym.BlockGrad(self.labels >= 0)

    def plain_sum(self, size: int) -> Aggregator:
        return self.graphs.aggregator(self.others, self.slots, self.real, 2, size, is_fixed=True)

    def weighted_sum(self, for_other: Symbol, for_own: Symbol, by_label: Symbol, size: int) -> Aggregator:
        """The first two are (2, size), and give a state's score in each direction. `by_label` is (batch, 2 * edges)."""
        graphs, rows = self.graphs, 2 * self.graphs.num_nodes
        if graphs.on_gpu and graphs.num_nodes <= DENSE_ROWS:
            return self._by_products(mx.sym.concat(for_other, for_own, dim=0), by_label)

        def aggregate(states: Symbol) -> Symbol:
            other, of_itself = (
                graphs.gather(multiply(states, weight, 2).reshape((0, -1)), slots, rows)
                for weight, slots in ((for_other, self.other_slots), (for_own, self.slots))
            )
            weights = _unnormalized((other + of_itself + by_label) / SCORE_BOUND) * self.real
            totals = graphs.gather(graphs.scatter(weights, self.slots, rows), self.slots, rows)
            weights = weights / (totals + (1 - self.real))
            return graphs.aggregator(self.others, self.slots, weights, 2, size)(states)

        return aggregate

    def _by_products(self, scorers: Symbol, by_label: Symbol) -> Aggregator:
        """The same in fewer operators. A matrix with a row for each edge gathers, and its transpose sums."""
        nodes, product = self.graphs.num_nodes, mx.sym.batch_dot
        ends = (end_slots.one_hot(2 * nodes).reshape((0, 0, nodes, 2)) for end_slots in (self.other_slots, self.slots))
        scored = constant(mx.sym.concat(*ends, dim=3).reshape((0, 0, -1)))
        groups = ((self.slots + 1) * self.real).one_hot(2 * nodes + 1)  # padding has the first to itself
        slots, grouped = constant(groups.slice_axis(axis=2, begin=1, end=None)), constant(groups)
        others = constant(self.others.one_hot(nodes))
        scorers, by_label = scorers / SCORE_BOUND, by_label.expand_dims(2) / SCORE_BOUND

        def aggregate(states: Symbol) -> Symbol:
            weights = _unnormalized(product(scored(), multiply(states, scorers, 4).reshape((0, -1, 1))) + by_label)
            weights = weights / product(grouped(), product(grouped(), weights, transpose_a=True))
            matrix = product(slots(), mx.sym.broadcast_mul(others(), weights), transpose_a=True)
            return product(matrix, states).reshape((0, nodes, -1))

        return aggregate


def _unnormalized(scores: Symbol) -> Symbol:
    return mx.sym.exp(SCORE_BOUND * activate(scores, "tanh"))
