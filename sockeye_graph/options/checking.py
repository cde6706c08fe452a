"""The options of sockeye-graph-check."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import OptionError
from ..formats.base import ReadSettings
from ..pretrained.t5 import SMALL
from ..system.devices import ANY_GPU, DeviceSettings
from . import groups
from .parser import Parser


@dataclass(frozen=True)
class CheckSettings:
    """The fields are named after their flags."""

    source: Sequence[str]
    input: Sequence[str] | None
    reading: ReadSettings
    devices: DeviceSettings
    checker: str | None
    json: bool


def build_parser() -> Parser:
    parser = Parser(
        "check",
        "Judge whether texts state every fact of their triples and nothing else. It needs no references.",
        "%(prog)s -s GRAPHS [-i TEXTS] [options]",
    )
    add = parser.add_argument
    add("--source", "-s", help="Triples, in any format." + groups.SEVERAL)
    add("--input", "-i", help="A line of text for each graph. Default: the graphs' own.")
    groups.add_checker(add, SMALL)
    add("--json", action="store_true", help="Print a line of JSON for every text, instead of the failing ones.")
    parser.collect("source", "input")
    groups.add_reading(parser, parses=False)
    add("--use-cpu", action="store_true", help="Even if there is a GPU.")
    add("--device-ids", type=int, nargs=1, default=ANY_GPU, metavar="N", help="The GPU. Default: any that is free.")
    return parser


def parse(argv: Sequence[str] | None) -> CheckSettings:
    args, _ = build_parser().parse(argv, "source")
    groups.inputs_from(args, "source", "input")
    devices = groups.settings_from(DeviceSettings, args)
    if devices.count > 1:
        raise OptionError("--device-ids: checking uses one device")
    reading = groups.reading_from(args, needs_texts=not args.input)
    return groups.settings_from(CheckSettings, args, reading=reading, devices=devices, checker=args.checker or None)
