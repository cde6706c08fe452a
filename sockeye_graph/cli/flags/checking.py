"""The options of sockeye-graph-check."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import OptionError
from ...formats.base import ReadSettings
from ...pretrained.t5 import SMALL
from ...system.devices import ANY_GPU, DeviceSettings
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
    allow_omissions: bool
    allow: Sequence[str] | None
    wording: str | None
    model: str | None
    exit_code: bool


def build_parser() -> Parser:
    parser = Parser(
        "check",
        "Judge whether texts state every fact of their graphs and nothing else. It needs no references.",
        "%(prog)s -s GRAPHS [-i TEXTS] [options]",
    )
    add = parser.add_argument
    add("--source", "-s", help="Triples, tables or AMR, in any format." + groups.SEVERAL)
    add("--input", "-i", help="A line of text for each graph. Default: the graphs' own.")
    groups.add_checker(add, SMALL)
    add("--json", action="store_true", help="Print a line of JSON for every text, instead of the failing ones.")
    add("--allow-omissions", action="store_true", help="A text may leave facts out, as a summary does.")
    add("--allow", help="Words and phrases that a house style adds.")
    add("--wording", metavar="FILE", help="Allow this wording's words, formats and skipped columns.")
    add(
        "--model",
        "-m",
        metavar="PATH",
        help="Allow this model's house style, and look for the names that it translates.",
    )
    add("--exit-code", action="store_true", help="Exit with status 3 if any text fails.")
    parser.collect("source", "input")
    parser.collect("allow", metavar="WORDS")
    groups.add_reading(parser, parses=False)
    add("--use-cpu", action="store_true", help="Even if there is a GPU.")
    add("--device-ids", type=int, nargs=1, default=ANY_GPU, metavar="N", help="The GPU. Default: any that is free.")
    add("--disable-device-locking", action="store_true", help="Use the GPU even if another job has locked it.")
    add("--lock-dir", default=DeviceSettings.lock_dir, help="The folder of all jobs' locks on GPUs." + groups.DEFAULT)
    groups.add_locking(parser)
    return parser


def parse(argv: Sequence[str] | None) -> CheckSettings:
    args, _ = build_parser().parse(argv, "source")
    groups.inputs_from(args, "source", "input")
    devices = groups.settings_from(DeviceSettings, args)
    if devices.count > 1:
        raise OptionError("--device-ids: checking uses one device")
    reading = groups.reading_from(args, needs_texts=not args.input)
    return groups.settings_from(CheckSettings, args, reading=reading, devices=devices, checker=args.checker or None)
