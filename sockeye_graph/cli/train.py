"""sockeye-graph-train"""

import sys
from pathlib import Path

from ..options.training import build_parser, preset_defaults, resolve
from .command import Arguments, advise, command, set_verbosity


@command
def main(argv: Arguments) -> None:
    parser = build_parser()
    if {"-h", "--help"}.intersection(sys.argv[1:] if argv is None else argv):
        parser.set_defaults(**preset_defaults(parser))
    args, chosen = resolve(parser, parser.given(argv))
    set_verbosity(args.quiet)

    from ..run import run

    try:
        run(parser, args, chosen, {})
    except (KeyboardInterrupt, OSError) as error:
        if args.output and Path(args.output).is_dir():
            without = " without --overwrite-output" * args.overwrite_output
            first = "once that is mended, " * isinstance(error, OSError)
            advise(error, f"{first}run the same command{without} to resume from the last checkpoint in {args.output}")
        raise
