"""The options of sockeye-graph-evaluate."""

from argparse import BooleanOptionalAction, Namespace
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import OptionError
from ...evaluation.protocols import PROTOCOLS, TOKENIZERS
from ...formats.base import ReadSettings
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
    tokenize: str | None
    protocol: str | None
    seen_categories: Sequence[str] | None
    ter: bool
    per_text: str | None
    json: bool


def build_parser() -> Parser:
    parser = Parser(
        "evaluate",
        "Score systems with BLEU, chrF++ and TER, and test each against the first.",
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
    add("--tokenize", choices=TOKENIZERS, help="For BLEU. Default: 13a; for text without spaces, zh or char.")
    add(
        "--protocol", choices=list(PROTOCOLS), help="Score as WebNLG 2017 or 2020 does, with its seen and unseen parts."
    )
    add("--seen-categories", help="With --protocol: the categories of training. Default: the benchmark's own.")
    add(
        "--ter", action=BooleanOptionalAction, default=True, help="Give TER, which takes most of the time. Default: on."
    )
    add("--per-text", metavar="FILE", help="Write each text with its scores, as CSV if so named and otherwise as TSV.")
    add("--json", action="store_true", help="Print JSON instead of tables.")
    parser.collect("references", "hypotheses", "source")
    parser.collect("seen_categories", metavar="NAME")
    groups.add_reading(parser, "--source-graphs", parses=False)
    return parser


def parse(argv: Sequence[str] | None) -> EvaluateSettings:
    parser = build_parser()
    args, chosen = parser.parse(argv, "references")
    if (args.source_graphs or args.source_format) and not args.source:
        raise OptionError("--source-graphs and --source-format need --source")
    check_scoring(parser, args, chosen)
    groups.inputs_from(args, "references", "hypotheses", "source", "source_graphs").protect(args.per_text)
    return groups.settings_from(EvaluateSettings, args, reading=groups.reading_from(args))


def check_scoring(parser: Parser, args: Namespace, chosen: set[str]) -> None:
    needs = [(bool(args.protocol), "seen_categories", "--protocol")]
    if args.protocol and "tokenize" in chosen:
        raise OptionError("--tokenize cannot be used with --protocol, which sets its own")
    if args.protocol and args.lowercase and not PROTOCOLS[args.protocol].lowercase:
        raise OptionError(f"--lowercase cannot be used with --protocol {args.protocol}, in which case counts")
    rules.enforce(parser, args, chosen, needs)
