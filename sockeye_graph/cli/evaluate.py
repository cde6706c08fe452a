"""sockeye-graph-evaluate"""

import json

from ..corpus import Corpus, Reading
from ..errors import OptionError
from ..evaluation.sentences import read_references, read_sentences, require_equal_lengths
from ..formats import READERS
from ..options import groups
from ..options.parser import Parser
from .command import Arguments, command


def build_parser() -> Parser:
    parser = Parser(
        "evaluate",
        "Score systems with BLEU and chrF++, and test each against the first.",
        "%(prog)s -r REF [REF ...] -i HYP [HYP ...] [options]",
    )
    add = parser.add_argument
    add("--references", "-r", nargs="+", metavar="REF", help="Plain text, or graphs with their sentences.")
    add(
        "--hypotheses",
        "-i",
        nargs="+",
        metavar="HYP",
        default=["-"],
        help="One file a system. Default: standard input.",
    )
    add("--source", "-s", metavar="GRAPHS", help="Also score by the size, depth and re-entrancy of these graphs.")
    add("--source-graphs", metavar="FILE", help="The edges, for an edge list in two files.")
    add("--source-format", choices=list(READERS), help="By default the format is told from the content.")
    add("--lowercase", action="store_true", help="Ignore case.")
    add("--tokenize", choices=["13a", "intl", "none", "char", "zh"], default="13a", help="For BLEU." + groups.DEFAULT)
    add("--json", action="store_true", help="Print JSON instead of tables.")
    groups.add_limits(add)
    return parser


@command
def main(argv: Arguments) -> None:
    parser = build_parser()
    args = parser.parse_args(argv)
    parser.require(args, "references")
    if (args.source_graphs or args.source_format) and not args.source:
        raise OptionError("--source-graphs and --source-format do not apply: they need --source")
    limits = groups.limits_from(args)
    references = [(path, read_references(path, limits)) for path in args.references]
    systems = [(path, read_sentences(path)) for path in args.hypotheses]
    graphs = (
        list(Corpus(args.source, Reading(args.source_format, limits=limits), edges=args.source_graphs))
        if args.source
        else []
    )
    require_equal_lengths([*references, *systems, *([(args.source, graphs)] if args.source else [])])

    from ..evaluation.metrics import Metrics
    from ..evaluation.report import evaluate, to_text

    report = evaluate(
        Metrics([sentences for _, sentences in references], args.lowercase, args.tokenize), systems, graphs
    )
    print(json.dumps(report, indent=1, ensure_ascii=False) if args.json else to_text(report))
