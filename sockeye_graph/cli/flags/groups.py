"""Our own flags, in the groups that the commands share, and the settings that they give."""

import json
from argparse import BooleanOptionalAction, Namespace
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from ...errors import InputError, OptionError, Origin
from ...facts.tables.files import TABLES
from ...formats.base import ReadSettings
from ...formats.corpus import Corpus
from ...formats.paths import list_files
from ...formats.registry import FORMATS
from ...graphs.limits import Limits
from ...pretrained.t5 import SMALL
from ...system.devices import DeviceSettings
from ...system.files import Inputs
from .parser import Parser
from .values import at_least, probability, real_number

T = TypeVar("T")

DEFAULT = " Default: %(default)s."
SEVERAL = " Several files and folders are read as one."


def settings_from(kind: type[T], args: Namespace, **others: Any) -> T:
    """Fills a dataclass whose fields are named after flags."""
    names = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in vars(args).items() if name in names} | others)


def inputs_from(args: Namespace, *names: str) -> Inputs:
    """The files that the named options give, of which only one can be standard input."""
    files = [file for name in names for file in list_files(getattr(args, name, None))]
    if files.count("-") > 1:
        raise OptionError("only one file can be standard input")
    return Inputs(files)


def read_vocabulary(path: str | None, parse: Callable[[bytes], Any]) -> Any:
    try:
        return parse(Path(path).read_bytes()) if path else None
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise InputError(f"is no usable vocabulary ({error})", Origin(str(path))) from None


def edge_types_from(args: Namespace) -> list[str]:
    return read_vocabulary(getattr(args, "edge_vocab", None), lambda content: list(json.loads(content).keys())) or []


def add_reading(parser: Parser, *edge_flags: str, parses: bool = True) -> Any:
    group = parser.add_argument_group("Reading graphs")
    add = group.add_argument
    add("--source-format", choices=list(FORMATS), help="By default the format is told from the content.")
    if edge_flags:
        parser.collect(add(*edge_flags, help="The edges, for an edge list in two files.").dest)
    add("--language", metavar="CODE", help="Which texts to take from WebNLG, or which labels from RDF.")
    add("--sentence-key", metavar="KEY", help="The key of the text in AMR or JSON, if it is no usual one.")
    add("--subject-column", metavar="NAME", help="Of a table. Default: the one that names its rows, if any does.")
    add("--text-column", metavar="NAME", help="The column of a table that holds its texts. Default: text.")
    add("--sheet", metavar="NAME", help="Of a workbook. Default: the first that is visible.")
    add("--columns", help="Read only these columns of a table, or keys of records.")
    add("--skip-columns", help="Do not read these.")
    parser.collect("columns", "skip_columns", metavar="NAME")
    add("--per-subject", action="store_true", help="Make a graph of each subject of an RDF file, not one of all.")
    if parses:
        add("--parser", metavar="SPACY_MODEL", help="Parse each line of plain text as one dependency tree.")
        add("--pretokenized", action=BooleanOptionalAction, help="With a parser: split words at white space only.")
        add("--skip-invalid", action="store_true", help="Warn of a bad graph and go on, instead of stopping.")
    for name, unit in (("nodes", "nodes"), ("edges", "edges"), ("nesting", "levels of nesting")):
        default = getattr(Limits, f"max_{name}")
        add(f"--max-{name}", type=at_least(1), default=default, metavar="N", help=f"Refuse more {unit}." + DEFAULT)
    return group


def reading_from(args: Namespace, expect_text: bool = False, **others: Any) -> ReadSettings:
    values = vars(args) | others
    is_text = (
        not FORMATS[args.source_format].kind.has_edges if args.source_format else expect_text or values.get("parser")
    )
    derived = {
        "tables": TABLES,
        "limits": settings_from(Limits, args),
        "expect_text": bool(is_text),
        "pretokenized": bool(values.get("pretokenized")),
        "sentence_key": args.sentence_key and args.sentence_key.lstrip(":"),
    }
    return settings_from(ReadSettings, Namespace(**values), **derived)


def check_reading(given: Mapping[str, Any], *corpora: Corpus) -> None:
    for name in sorted({flag for row in FORMATS.values() for flag in row.flags}):
        if given.get(name) and not any(corpus.heeds(name) for corpus in corpora):
            formats = " or ".join(row.name for row in FORMATS.values() if name in row.flags)
            raise OptionError(f"--{name.replace('_', '-')} needs input in the format {formats}")


def add_locking(parser: Parser) -> None:
    parser.add_argument(
        "--lock-timeout",
        type=at_least(0),
        default=DeviceSettings.lock_timeout,
        metavar="SECONDS",
        help="How long to wait for a GPU that another job has locked." + DEFAULT,
    )


def add_preprocessing(parser: Parser) -> None:
    add = parser.add_argument_group("Graph preprocessing (saved with the model)").add_argument
    add(
        "--levi",
        action=BooleanOptionalAction,
        help="Turn edge labels into nodes. Default: on, but for the graph LSTMs.",
    )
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
    add("--node-factors", help="Also embed these of each node: a tree's lemma, upos and feats, or a JSON graph's own.")
    parser.collect("node_factors", metavar="NAME")
    add("--graph-noise", type=probability, default=0.0, metavar="P", help="Move this share of edges at random.")
    add("--sequence-noise", type=probability, default=0.0, metavar="P", help="Shuffle this share of nodes.")
    add("--target-bpe", type=at_least(0), default=0, metavar="N", help="Learn N BPE merges on the training targets.")
    add(
        "--subword-nodes",
        action=BooleanOptionalAction,
        help="Give each piece of a label a node, with the BPE of the targets. Default: on for triples.",
    )
    add(
        "--placeholders",
        action=BooleanOptionalAction,
        help="Give each label a token that the decoder writes in the place of its spelling. Default: on for triples.",
    )


def add_search(add: Any, default: str) -> None:
    """The flags that training saves as a model's defaults, and that translating overrides."""
    add("--replace-unk", action=BooleanOptionalAction, help=f"Replace <unk> by the most attended node. {default}")
    add("--join-bpe", action=BooleanOptionalAction, help='Targets come split with "@@ "; join them on output.')
    add(
        "--no-repeat-ngram",
        type=at_least(0),
        metavar="N",
        help=f"Never write the same N tokens in a row twice, but within a name. 0 allows it. {default}",
    )
    add(
        "--coverage-penalty",
        type=real_number(lowest=0),
        metavar="X",
        help=f"The cost, in log probability, of ending with a label unwritten. {default}",
    )


def add_checker(add: Any, default: str | None) -> None:
    said = default or "the model's own, after --low-rank"
    help = f"The T5 that checks the meaning of English text, such as {SMALL}. Default: {said}."
    add("--checker", metavar="NAME", default=default, help=help)
    add("--no-checker", dest="checker", action="store_const", const="", help="Check only values, which needs no model.")
