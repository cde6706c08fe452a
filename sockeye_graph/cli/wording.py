"""sockeye-graph-translate with no model: a wording is applied, and drafted first if none is given."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import Any

from ..errors import InputError, Origin
from ..facts.tables.records import Row
from ..facts.tables.writing import result_table
from ..facts.wording.applying import Application, Wording, add_row, drafted, translation_of
from ..facts.wording.realizer import Worded
from ..formats.corpus import Corpus
from ..system.files import open_output
from ..system.spool import Spool
from .batches import is_table, progress, up_to_a_graph
from .flags.groups import check_reading
from .flags.translation import TranslateSettings

logger = logging.getLogger(__name__)

_BATCH = 500  # rows, that are put on disk together
Write = Callable[[int, Any, Worded | InputError | None], object]


def translate(settings: TranslateSettings) -> None:
    settings.inputs.protect(settings.output)
    wording = Wording.load(settings.wording) if settings.wording else None
    corpus = Corpus(settings.source or "-", settings.reading, edges=settings.source_graphs)
    check_reading(vars(settings.reading), corpus)
    with ExitStack() as stack:
        items: Iterator[Any] = iter(corpus)
        if not wording:
            spool = _Kept(stack.enter_context(Spool()))
            wording = drafted(spool.keep(progress(settings, "reading", items)), settings.reading)
            items = iter(spool)
        run, first = Application(wording, settings.reading, corpus.name), up_to_a_graph(items)
        write = _table(settings, corpus, stack) if is_table(settings, corpus, first) else _lines(settings, stack)
        for number, (item, result) in enumerate(
            run.over(progress(settings, "writing", chain(first, items)), corpus.gaps), 1
        ):
            write(number, item, result)
    remedy = (
        f"they are those of {settings.wording}"
        if settings.wording
        else "sockeye-graph-word gives this draft, to read and correct"
    )
    logger.log(logging.WARNING if run.looks else logging.INFO, "%s", run.summary(remedy))


def _table(settings: TranslateSettings, corpus: Corpus, stack: ExitStack) -> Write:
    add = stack.enter_context(result_table(str(settings.output), corpus))

    return lambda number, item, result: add_row(add, item, result)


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


class _Kept:
    """What drafting has read, since a pipe cannot be read twice and RDF is slow to."""

    def __init__(self, spool: Spool) -> None:
        self._spool, self._schemas = spool, dict[int, Any]()

    def keep(self, items: Iterable[Any]) -> Iterator[Any]:
        items = iter(items)
        while batch := list(islice(items, _BATCH)):
            self._spool.append(list(map(self._packed, batch)))
            yield from batch

    def _packed(self, item: Any) -> Any:
        if type(item) is not Row:
            return item
        self._schemas[id(item.schema)] = item.schema
        return [tuple(item.origin), id(item.schema), item.cells]

    def __iter__(self) -> Iterator[Any]:
        for item in chain.from_iterable(self._spool):
            yield Row(Origin(*item[0]), self._schemas[item[1]], item[2]) if type(item) is list else item
