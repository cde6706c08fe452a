"""sockeye-graph-translate with no model: a wording is applied, and drafted first if none is given."""

import json
import logging
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice
from typing import IO, Any

from ..errors import InputError, Origin, WordingError
from ..formats.corpus import Corpus
from ..formats.tables.records import Row
from ..inference.worded import Application, Wording, drafted, translation_of
from ..options.groups import check_reading
from ..options.translation import TranslateSettings
from ..system.files import open_output
from ..wording.realizer import Worded
from .batches import is_table, progress, up_to_a_graph
from .command import set_verbosity
from .tables import result_table, split

logger = logging.getLogger(__name__)

_BATCH = 500  # rows, that are put on disk together
Write = Callable[[int, Any, Worded | InputError | None], object]


def translate(settings: TranslateSettings) -> None:
    set_verbosity(settings.quiet)
    settings.inputs.protect(settings.output)
    wording = Wording.load(settings.wording) if settings.wording else None
    corpus = Corpus(settings.source or "-", settings.reading, edges=settings.source_graphs)
    check_reading(vars(settings.reading), corpus)
    with ExitStack() as stack:
        items: Iterator[Any] = iter(corpus)
        if not wording:
            from ..inference.proposing import Proposer

            spool = _Spool(stack.enter_context(tempfile.TemporaryFile()))
            wording = drafted(
                spool.keep(progress(settings, "reading", items)),
                settings.reading,
                None,
                Proposer(devices=settings.devices),
            )
            items = iter(spool)
        run, first = Application(wording, settings.reading, corpus.name), up_to_a_graph(items)
        write = _table(settings, corpus, stack) if is_table(settings, corpus, first) else _lines(settings, stack)
        for number, item in enumerate(progress(settings, "writing", chain(first, items)), 1):
            try:
                result = corpus.gaps.pop(number, None) if item is None else run(item)
            except WordingError:
                raise
            except InputError as error:
                error.is_skippable = type(item) is Row
                if not (settings.reading.skip_invalid and error.is_skippable):
                    raise
                logger.warning("%s; skipped", result := error)
            write(number, item, result)
    run.finish()
    remedy = (
        f"they are those of {settings.wording}"
        if settings.wording
        else "sockeye-graph-word gives this draft, to read and correct"
    )
    logger.log(logging.WARNING if run.needs_a_look else logging.INFO, "%s", run.summary(remedy))


def _table(settings: TranslateSettings, corpus: Corpus, stack: ExitStack) -> Write:
    add = stack.enter_context(result_table(str(settings.output), corpus.has_one_header))

    def write(number: int, item: Any, result: Worded | InputError | None) -> None:
        if not isinstance(result, Worded):
            add(*split(item.record if item else result.record if result else ()), "", result.cause if result else "")
        elif type(item) is Row:
            add(item.schema.names, item.cells, result.text, "; ".join(result.doubts()) if result.plan.odd else "")
        else:
            add(*split(item.record), result.text, "; ".join(result.doubts()))

    return write


def _lines(settings: TranslateSettings, stack: ExitStack) -> Write:
    output = stack.enter_context(open_output(settings.output))

    def as_json(number: int, item: Any, result: Worded | InputError | None) -> None:
        fields = (
            {"translation": "", "score": None} if not isinstance(result, Worded) else translation_of(result).to_json()
        )
        print(json.dumps(fields | {"sentence_id": number}, ensure_ascii=False, sort_keys=True), file=output)

    if settings.output_type == "json":
        return as_json
    return lambda number, item, result: output.write(f"{result.text}\n" if isinstance(result, Worded) else "\n")


class _Spool:
    """Keeps what drafting has read, since a pipe cannot be read twice and RDF is slow to."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._schemas: dict[int, Any] = {}

    def keep(self, items: Iterable[Any]) -> Iterator[Any]:
        items = iter(items)
        while batch := list(islice(items, _BATCH)):
            pickle.dump(list(map(self._packed, batch)), self._file)
            yield from batch

    def _packed(self, item: Any) -> Any:
        if type(item) is not Row:
            return item
        self._schemas[id(item.schema)] = item.schema
        return [tuple(item.origin), id(item.schema), item.cells]

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        with suppress(EOFError):
            while True:
                for each in pickle.load(self._file):
                    yield Row(Origin(*each[0]), self._schemas[each[1]], each[2]) if type(each) is list else each
