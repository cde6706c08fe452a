"""sockeye-graph-check"""

import json
import logging
from contextlib import ExitStack
from itertools import islice

from ..facts.checks.checker import Allowances, judge_for, judge_texts, require_checkable, statistics_of
from ..facts.results import Tally
from ..facts.wording.applying import Wording
from ..formats.corpus import Corpus
from ..system.progress import progress_bar
from ..system.threads import planned_threads
from .command import Arguments, command
from .flags.checking import parse

logger = logging.getLogger(__name__)

_CHUNK = 64
_FINDINGS = 3  # the exit status; 1 and 2 are for errors


@command
def main(argv: Arguments) -> int:
    settings = parse(argv)
    wording = Wording.load(settings.wording) if settings.wording else None
    allowances = Allowances(settings.allow_omissions, settings.allow or (), wording, statistics_of(settings.model))
    graphs = list(
        Corpus(settings.source, wording.reading(settings.reading) if wording else settings.reading, settings.input)
    )
    for graph in filter(None, graphs):
        require_checkable(graph)
    tally = Tally()
    with planned_threads(is_large=True), ExitStack() as stack:
        judge = judge_for(filter(None, graphs), settings.checker, settings.devices, stack)
        numbered = enumerate(progress_bar("checking", unit="texts", iterable=graphs), 1)
        while chunk := list(islice(numbered, _CHUNK)):
            verdicts = iter(judge_texts([graph for _, graph in chunk if graph], judge, allowances))
            for number, graph in chunk:
                if not graph:
                    print(end="null\n" if settings.json else "")
                    continue
                tally.add(verdict := next(verdicts))
                if settings.json:
                    print(json.dumps(verdict.to_json(), ensure_ascii=False))
                elif not verdict.ok:
                    name = f"{number} ({verdict.id})" if verdict.id else number
                    lines = (
                        f"text {name} is {verdict.verdict}, score {verdict.score:.2f}: {verdict.text}",
                        *verdict.reasons(),
                    )
                    print(*("".join(c if c.isprintable() else " " for c in line) for line in lines), sep="\n  - ")
    logger.info("%s", tally.line(with_literal=False))
    return _FINDINGS if settings.exit_code and tally.counts["failing"] else 0
