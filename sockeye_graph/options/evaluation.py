"""The options of sockeye-graph-evaluate."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import OptionError
from ..evaluation.protocols import PROTOCOLS, TOKENIZERS
from ..formats.row import ReadSettings
from . import groups, rules
from .parser import Parser


@dataclass(frozen=True)
class EvaluateSettings:
    """The fields are named after their flags."""

    references: Sequence[str]
    hypotheses: Sequence[str]
    source: Sequence[str] | None
    source_graphs: Sequence[str] | None
    reading: ReadSettings
    lowercase: bool
    tokenize: str
    protocol: str | None
    seen_categories: Sequence[str] | None
    json: bool


def build_parser() -> Parser:
    parser = Parser(
        "evaluate",
        "Score systems with BLEU and chrF++, and test each against the first.",
        "%(prog)s -r REF [REF ...] -i HYP [HYP ...] [options]",
    )
    add = parser.add_argument
    add(
        "--references",
        "-r",
        help="Plain text, or graphs with their sentences. Each file or folder is one reference set.",
    )
    add("--hypotheses", "-i", default=["-"], help="A file or a folder for each system. Default: standard input.")
    add("--source", "-s", help="Also score by the properties of these graphs." + groups.SEVERAL)
    add("--lowercase", action="store_true", help="Ignore case.")
    add("--tokenize", choices=TOKENIZERS, default="13a", help="For BLEU." + groups.DEFAULT)
    add("--protocol", choices=list(PROTOCOLS), help="Score as a benchmark does, with its seen and unseen categories.")
    add("--seen-categories", help="With --protocol: the categories of training. Default: those of WebNLG 2017.")
    add("--json", action="store_true", help="Print JSON instead of tables.")
    parser.collect("references", "hypotheses", "source")
    parser.collect("seen_categories", metavar="NAME")
    groups.add_reading(parser, "--source-graphs", parses=False)
    return parser


def parse(argv: Sequence[str] | None) -> EvaluateSettings:
    parser = build_parser()
    args, chosen = parser.parse(argv, "references")
    if (args.source_graphs or args.source_format) and not args.source:
        raise OptionError("--source-graphs and --source-format do not apply: they need --source")
    needs = [
        (not args.protocol, "tokenize", "no --protocol, which has its own"),
        (bool(args.protocol), "seen_categories", "--protocol"),
    ]
    rules.enforce(parser, args, chosen, needs)
    groups.inputs_from(args, "references", "hypotheses", "source", "source_graphs")
    return groups.settings_from(EvaluateSettings, args, reading=groups.reading_from(args))
