"""The options of sockeye-graph-word."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import OptionError
from ...formats.base import ReadSettings
from ...system.files import Inputs
from . import groups
from .parser import Parser


@dataclass(frozen=True)
class WordSettings:
    """The fields are named after their flags."""

    input: Sequence[str]
    output: str | None
    wording: str | None
    reading: ReadSettings


def build_parser() -> Parser:
    parser = Parser(
        "word",
        "Draft a wording: a short file that says how each column or predicate is put into words. "
        "A row's text gives suggested sentences, as comments.",
        "%(prog)s [-i DATA] [-o FILE] [--wording OLD] [options]",
    )
    add = parser.add_argument
    add(
        "--input",
        "-i",
        default=["-"],
        help="A table, records, triples or RDF. Default: standard input." + groups.SEVERAL,
    )
    add("--output", "-o", metavar="FILE", help="Default: standard output. It may be the file of --wording.")
    add("--wording", metavar="OLD", help="Keep this file's lines, and add what the data needs.")
    parser.collect("input")
    group = groups.add_reading(parser, parses=False)
    group.add_argument("--skip-invalid", action="store_true", help="Warn of a bad row and go on, instead of stopping.")
    parser.adjust("language", help="The wording's, and that of the labels to take from RDF. Default: en.")
    return parser


def parse(argv: Sequence[str] | None) -> WordSettings:
    args, _ = build_parser().parse(argv)
    groups.inputs_from(args, "input", "wording")
    groups.inputs_from(args, "input").protect(args.output)
    if (
        args.output
        and os.path.isfile(args.output)
        and os.path.getsize(args.output)
        and not Inputs([args.wording]).find(args.output)
    ):
        raise OptionError(f"{args.output} may hold corrections; add to it with --wording {args.output}, or delete it")
    reading = groups.reading_from(args, as_rows=True, needs_texts=False)
    return groups.settings_from(WordSettings, args, reading=reading)
