"""Our own flags, in the groups that the commands share."""

from argparse import BooleanOptionalAction, Namespace
from typing import Any

from ..corpus import Reading
from ..formats import READERS
from ..formats.limits import Limits
from .parser import Parser, at_least, probability

DEFAULT = " Default: %(default)s."


def add_reading(parser: Parser, *edge_flags: str) -> Any:
    group = parser.add_argument_group("Reading graphs")
    add = group.add_argument
    add("--source-format", choices=list(READERS), help="By default the format is told from the content.")
    add(*edge_flags, metavar="FILE", help="The edges, for an edge list in two files.")
    add("--parser", metavar="SPACY_MODEL", help="Parse each line of plain text as one dependency tree.")
    add("--pretokenized", action=BooleanOptionalAction, help="With a parser: split words at white space only.")
    add("--skip-invalid", action="store_true", help="Warn of a bad graph and go on, instead of stopping.")
    add_limits(add)
    return group


def add_limits(add: Any) -> None:
    for name, unit in (("nodes", "nodes"), ("edges", "edges"), ("nesting", "levels of nesting")):
        default = getattr(Limits, f"max_{name}")
        add(f"--max-{name}", type=at_least(1), default=default, metavar="N", help=f"Refuse more {unit}." + DEFAULT)


def limits_from(args: Namespace) -> Limits:
    return Limits(args.max_nodes, args.max_edges, args.max_nesting)


def reading_from(args: Namespace, expect_text: bool = False) -> Reading:
    limits = limits_from(args)
    expect_text = args.source_format == "text" or not args.source_format and (expect_text or bool(args.parser))
    return Reading(args.source_format, args.skip_invalid, args.parser, bool(args.pretokenized), expect_text, limits)


def add_preprocessing(parser: Parser) -> None:
    add = parser.add_argument_group("Graph preprocessing (saved with the model)").add_argument
    add("--levi", action=BooleanOptionalAction, help="Turn edge labels into nodes. Default: on for ggnn.")
    add("--sequential-edges", action=BooleanOptionalAction, help="Join neighbouring words by left and right edges.")
    add(
        "--anonymize",
        action=BooleanOptionalAction,
        help="Replace names, quantities and dates by placeholders, and restore them on output. Default: on for AMR.",
    )
    add(
        "--linearize",
        choices=["scoped", "plain"],
        help="How a sequence encoder reads a graph: with brackets or without. Default: scoped; for trees, words alone.",
    )
    add("--lowercase", action=BooleanOptionalAction, help="Lower-case words and targets.")
    add("--graph-noise", type=probability, default=0.0, metavar="P", help="Move this share of edges at random.")
    add("--sequence-noise", type=probability, default=0.0, metavar="P", help="Shuffle this share of nodes.")


def add_graph_encoder(group: Any) -> None:
    def size(flag: str, default: int, help: str, lowest: int = 1) -> None:
        group.add_argument(flag, type=at_least(lowest), default=default, metavar="N", help=help + DEFAULT)

    add = group.add_argument
    size("--graph-num-hidden", 512, "Size of a node's state.")
    size("--graph-position-embed", 32, "ggnn: size of the embedding of a node's distance from the root; 0 for none.", 0)
    size("--graph-num-positions", 50, "ggnn: distances from here on share one embedding.")
    add("--graph-activation", choices=["relu", "tanh"], default="relu", help="ggnn: the non-linearity." + DEFAULT)
    add(
        "--graph-depth",
        choices=["fixed", "diameter"],
        default="fixed",
        help="ggnn: `diameter` gives each graph as many layers as its diameter, up to --num-layers." + DEFAULT,
    )
    size("--graph-edge-embed", 100, "graph-lstm and graph-seq: size of an edge label's embedding.")
    add(
        "--edge-weights",
        action=BooleanOptionalAction,
        help="graph-lstm and graph-seq: weigh neighbours by a learned score. Default: on for graph-seq.",
    )
    size("--highway-layers", 3, "graph-seq: highway layers over the node embeddings.", 0)


def add_target_text(parser: Parser) -> None:
    add = parser.add_argument_group("Target text (saved with the model)").add_argument
    add(
        "--copy",
        action=BooleanOptionalAction,
        help="Let the decoder point at a node and write its label. Default: on for AMR, off in the papers' presets.",
    )
    add("--target-bpe", type=at_least(0), default=0, metavar="N", help="Learn N BPE merges on the training targets.")
    add_decoding_choices(add, "Default: on.")
    add("--beam-size", type=at_least(1), default=5, metavar="N", help="The beam to translate with." + DEFAULT)


def add_decoding_choices(add: Any, default: str) -> None:
    add("--replace-unk", action=BooleanOptionalAction, help=f"Replace <unk> by the most attended node. {default}")
    add("--join-bpe", action=BooleanOptionalAction, help='Targets come split with "@@ "; join them on output.')
