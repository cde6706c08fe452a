"""AMR simplification (Beck et al. 2018, Appendix A)."""

import re

from ..amr import Amr
from .distance import UNREACHED, distances

_SENSE = re.compile(r"((?<=.)-|(?<=[^0-9])\.)[0-9]{2,3}$")  # want-01, or want.01


def simplify(amr: Amr, keep_case: bool = False) -> Amr:
    """Removes senses and :wiki links, and lower-cases concepts and constants unless told not to."""
    links = {b for _, b, role in amr.edges if role == ":wiki"}
    if links:
        edges = [edge for edge in amr.edges if edge[2] != ":wiki"]
        amr = amr.without(links if links.issubset(amr.constants) else _cut_off(amr, edges), edges)
    constants = amr.constants
    nodes = [
        _SENSE.sub("", label) if label[-1:].isdigit() and node not in constants else label
        for node, label in enumerate(amr.nodes)
    ]
    return amr.changed(nodes=nodes if keep_case else list(map(str.lower, nodes)))


def _cut_off(amr: Amr, edges: list[tuple[int, int, str]]) -> set[int]:
    depths = distances(len(amr.nodes), edges, [0])
    return {node for node, depth in enumerate(depths) if depth == UNREACHED}
