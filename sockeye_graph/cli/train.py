"""sockeye-graph-train"""

import sys
from argparse import Namespace
from pathlib import Path

from ..errors import OptionError
from ..system.devices import DeviceSettings
from .command import Arguments, advise, command, set_verbosity
from .flags.groups import settings_from
from .flags.resolving import preset_defaults
from .flags.training import from_options
from .flags.training_flags import build_parser


@command
def main(argv: Arguments) -> None:
    parser = build_parser()
    if "--help-all" in (sys.argv[1:] if argv is None else argv):
        parser.set_defaults(**preset_defaults(parser))
    given = parser.given(argv)
    if given.get("self_test"):
        for name in sorted(given.keys() - {"self_test", *DeviceSettings.__dataclass_fields__}):
            raise OptionError(f"{parser.flag(name)} cannot be used with --self-test, which takes only device flags")
        from .self_test import self_test

        return self_test(settings_from(DeviceSettings, Namespace(**given)))
    settings, corpora = from_options(parser, given)
    set_verbosity(settings.quiet)

    from ..training.run import run

    try:
        run(settings, corpora)
    except (KeyboardInterrupt, OSError) as error:
        if Path(settings.output).is_dir():
            without = " without --overwrite-output" if settings.overwrite_output else ""
            first = "once that is mended, " if isinstance(error, OSError) else ""
            advise(
                error, f"{first}run the same command{without} to resume from the last checkpoint in {settings.output}"
            )
        raise
