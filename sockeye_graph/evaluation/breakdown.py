"""Groups graphs by size, depth and re-entrancy."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from ..graph import Amr, Graph, ReadyGraph
from ..pipeline import downward_edges
from ..transforms.distance import distances, roots
from ..transforms.simplify import simplify

# The upper end of each range; one more range takes the rest.
RANGES = {"size": (5, 10, 20, 30, 50), "depth": (2, 4, 6, 9), "reentrancies": (0, 1, 2, 4)}


def measure(graph: Graph) -> dict[str, int]:
    """Nodes, the greatest distance from the root, and edges into nodes that already have a parent.

    The graph is taken as it is read, less any :wiki links, and without the Levi step.

    >>> measure(Graph(["want", "boy", "go"], [(0, 1, ":ARG0"), (0, 2, ":ARG1"), (2, 1, ":ARG0")]))
    {'size': 3, 'depth': 1, 'reentrancies': 1}
    """
    if isinstance(graph, Amr):
        graph = simplify(graph)
    edges = downward_edges(graph) if isinstance(graph, ReadyGraph) else graph.edges
    parents = Counter(b for _, b, _ in edges)
    if graph.root is not None:
        parents[graph.root] += 1
    return {
        "size": len(graph.nodes),
        "depth": max(distances(len(graph.nodes), edges, roots(graph, edges))),
        "reentrancies": sum(count - 1 for count in parents.values()),
    }


def group(graphs: Sequence[Graph | None]) -> dict[str, dict[str, list[int]]]:
    """For each property, the indices of the graphs in each range that has any."""
    measured = [(index, measure(graph)) for index, graph in enumerate(graphs) if graph]
    groups = {}
    for name, ends in RANGES.items():
        starts = [int(name == "size"), *(end + 1 for end in ends)]
        labels = [str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=False)] + [f"{starts[-1]}+"]
        members: dict[str, list[int]] = {label: [] for label in labels}
        for index, values in measured:
            members[labels[bisect_left(ends, values[name])]].append(index)
        groups[name] = {label: indices for label, indices in members.items() if indices}
    return groups
