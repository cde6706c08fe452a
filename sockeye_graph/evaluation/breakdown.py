"""Groups graphs by size, depth, re-entrancy, number of triples and category."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..graphs.graph import Graph
from ..graphs.kinds import kind_of
from ..graphs.transforms.distance import distances

Groups = dict[str, list[int]]  # for each group that has any, the indices of its graphs

# The upper end of each range; one more range takes the rest.
RANGES = {
    "size": (5, 10, 20, 30, 50),
    "depth": (2, 4, 6, 9),
    "reentrancies": (0, 1, 2, 4),
    "triples": tuple(range(1, 8)),
}


def measure(graph: Graph) -> dict[str, int]:
    """Nodes, the greatest distance from the root, and edges into nodes that already have a parent.

    The graph is taken as it is read, less any :wiki links, and without the Levi step.

    >>> measure(Graph(["want", "boy", "go"], [(0, 1, ":ARG0"), (0, 2, ":ARG1"), (2, 1, ":ARG0")]))
    {'size': 3, 'depth': 1, 'reentrancies': 1}
    """
    kind = kind_of(graph)
    graph, _ = kind.normalize(graph)
    edges = graph.downward_edges()
    parents = Counter(b for _, b, _ in edges)
    if graph.root is not None:
        parents[graph.root] += 1
    return {
        **({"triples": len(edges)} if kind.has_facts else {}),
        "size": len(graph.nodes),
        "depth": max(distances(len(graph.nodes), edges, graph.roots(edges))),
        "reentrancies": sum(count - 1 for count in parents.values()),
    }


def group(graphs: Sequence[Graph | None]) -> dict[str, Groups]:
    measured = [(index, measure(graph)) for index, graph in enumerate(graphs) if graph]
    groups = {"category": by_name([graph.category if graph else None for graph in graphs])}
    for name, ends in RANGES.items():
        starts = [int(name in ("size", "triples")), *(end + 1 for end in ends)]
        labels = [str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=False)] + [f"{starts[-1]}+"]
        members: Groups = {label: [] for label in labels}
        for index, values in measured:
            if name in values:
                members[labels[bisect_left(ends, values[name])]].append(index)
        groups[name] = {label: indices for label, indices in members.items() if indices}
    return {name: members for name, members in groups.items() if members}


def by_name(names: Sequence[str | None]) -> Groups:
    groups = defaultdict(list)
    for index, name in enumerate(names):
        if name:
            groups[name].append(index)
    return dict(sorted(groups.items()))
