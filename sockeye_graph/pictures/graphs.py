"""A graph before and after its transforms, side by side, as DOT or through Graphviz as SVG."""

from collections.abc import Iterator
from pathlib import Path

from ..codec.pipeline import Example
from ..errors import SetupError
from ..graphs.drawing import STYLE, quoted, statements
from ..graphs.graph import DEFAULT, LEFT, NEXT, PREVIOUS, REVERSE, RIGHT, SELF, Graph
from ..system.files import open_output

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = {DEFAULT: "#000000", REVERSE: "#D55E00", SELF: "#009E73", LEFT: "#0072B2", RIGHT: "#CC79A7"}
_DRAWN_AS = {"d": DEFAULT, "r": REVERSE, "s": SELF, NEXT: RIGHT, PREVIOUS: LEFT}


def draw(graph: Graph, example: Example, path: Path) -> None:
    text = to_dot(graph, example)
    if path.suffix == ".svg":
        import graphviz

        try:
            text = graphviz.Source(text).pipe(format="svg").decode()
        except graphviz.ExecutableNotFound:
            raise SetupError("SVG needs Graphviz's `dot` (apt install graphviz); --draw-format dot does not") from None
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_output(path) as output:
        output.write(text)


def to_dot(graph: Graph, example: Example) -> str:
    lines = [
        "digraph {",
        *STYLE,
        'subgraph cluster_before { label="as read"',
        *statements(graph.nodes, graph.edges),
        "}",
        "subgraph cluster_after {",
        *_encoder_view(example),
        "}",
        "}",
    ]
    return "\n".join(lines) + "\n"


def _encoder_view(example: Example) -> Iterator[str]:
    for node, label in enumerate(example.nodes):
        style = ', fillcolor="#FFF6DD"' if node in example.markers else ""
        yield f"b{node} [label={quoted(label)}{style}]"
    kinds = set()
    for a, b, label in example.edges:
        kind = REVERSE if label.endswith(REVERSE) else _DRAWN_AS.get(label, label)
        text = "" if kind in _COLOURS else f", label={quoted(label)}"
        kind = kind if kind in _COLOURS else DEFAULT
        kinds.add(kind)
        # Only default edges set the ranks, so that the root stays on top.
        yield f'b{a} -> b{b} [color="{_COLOURS[kind]}", constraint={str(kind == DEFAULT).lower()}{text}]'
    if not example.edges:  # a sequence
        yield from (f'b{node - 1} -> b{node} [color="#BBBBBB"]' for node in range(1, len(example.nodes)))
    legend = "".join(
        f' &#160;<font color="{colour}">{kind}</font>' for kind, colour in _COLOURS.items() if kind in kinds
    )
    yield f"label=<as the encoder sees it{'<br/>edges:' + legend if legend else ''}>"
