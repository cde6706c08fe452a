"""sockeye-graph-translate"""

from ..errors import InputError
from .command import Arguments, advise, command
from .flags.translation import parse_translate


@command
def main(argv: Arguments) -> None:
    settings = parse_translate(argv)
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
