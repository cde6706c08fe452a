"""A graph as it was read, in Graphviz's language."""

from collections.abc import Sequence
from importlib.util import find_spec
from shutil import which

from ..system.labels import in_picture

STYLE = (
    'graph [fontname="Helvetica", color="#BBBBBB", style=rounded, ranksep=0.35, nodesep=0.45]',
    'node [fontname="Helvetica", shape=box, style="rounded,filled", fillcolor="#EAF2FA", height=0.3]',
    'edge [fontname="Helvetica", fontsize=11, arrowsize=0.7]',
)
_MOST_EDGES = 500  # beyond which laying a graph out would hold up a notebook


def statements(nodes: Sequence[str], edges: Sequence[tuple[int, int, str]]) -> list[str]:
    lines = [f"a{node} [label={quoted(label)}]" for node, label in enumerate(nodes)]
    return lines + [f"a{a} -> a{b} [label={quoted(label)}]" for a, b, label in edges]


def to_svg(nodes: Sequence[str], edges: Sequence[tuple[int, int, str]]) -> str | None:
    """None without Graphviz, or for a large graph."""
    if max(len(nodes), len(edges)) > _MOST_EDGES or not (find_spec("graphviz") and which("dot")):
        return None
    import graphviz

    return graphviz.Source("\n".join(["digraph {", *STYLE, *statements(nodes, edges), "}"])).pipe(format="svg").decode()


def quoted(label: str) -> str:
    """Graphviz reads backslash escapes and HTML entities even inside quotes."""
    return '"{}"'.format(in_picture(label).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;"))
