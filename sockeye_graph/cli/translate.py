"""sockeye-graph-translate"""

from ..errors import InputError
from .command import Arguments, advise, command, set_verbosity
from .flags.translation import parse_translate


@command
def main(argv: Arguments) -> None:
    settings = parse_translate(argv)
    set_verbosity(settings.quiet, settings.sockeye_loglevel)
    try:
        if settings.models:
            from .generating import translate
        else:
            from .wording import translate
        translate(settings)
    except InputError as error:
        if error.is_skippable:
            advise(error, "--skip-invalid goes on without it")
        raise
