"""sockeye-graph-word"""

import logging

from ..counting import plural
from ..facts.wording.applying import Wording, drafted_with_suggestions
from ..formats.corpus import Corpus
from ..system.files import open_output
from ..system.progress import progress_bar
from .command import Arguments, command
from .flags.groups import check_reading
from .flags.wording import parse

logger = logging.getLogger(__name__)


@command
def main(argv: Arguments) -> None:
    settings = parse(argv)
    old = Wording.load(settings.wording) if settings.wording else None
    corpus = Corpus(settings.input, settings.reading)
    check_reading(vars(settings.reading) | {"language": None}, corpus)
    wording = drafted_with_suggestions(progress_bar("reading", unit="rows", iterable=corpus), settings.reading, old)
    with open_output(settings.output) as output:
        output.write(wording.text)
    for note in wording.notes:
        logger.warning("%s", note)
    looks = f", above all the {plural(len(wording.notes), 'place')} marked look" if wording.notes else ""
    logger.info("Nothing has checked the draft's words. Read it%s.", looks)
