"""What translating and scoring share: reading ahead in chunks, and loading the models only once input is sound."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from typing import Any, TypeVar

from ..facts.generation.generator import Generator
from ..facts.ready import located
from ..formats.corpus import Corpus
from ..formats.paths import list_files
from ..graphs.graph import Graph
from ..model.folder import ModelFolder, open_ensemble
from ..system.files import Inputs, is_replaceable
from ..system.progress import progress_bar
from ..system.threads import planned_threads
from .flags.translation import TranslateSettings

T = TypeVar("T")
_MOST_EDGES = 10_000


def open_models(settings: TranslateSettings, *outputs: str | None) -> list[ModelFolder]:
    folders = open_ensemble(map(located, settings.models))
    settings.inputs.protect(*outputs)
    Inputs(path for folder in folders for path in folder.paths()).protect(*outputs)
    return folders


def process(
    settings: TranslateSettings,
    folders: list[ModelFolder],
    graphs: Iterable[Graph | None],
    chunk_size: int,
    work: Callable[[Generator, list[Graph]], list[T]],
) -> Iterator[T | None]:
    """Yields the result of `work(generator, graphs)` for each graph, and None for each empty place."""
    with (
        planned_threads(any(folder.is_large for folder in folders) or bool(settings.search.checker)),
        ExitStack() as stack,
    ):
        pieces = chunks(graphs, chunk_size)
        first = list(islice(pieces, 1))
        generator = Generator.load(folders, settings.devices, settings.search, stack)
        for chunk in chain(first, pieces):
            results = iter(work(generator, [graph for graph in chunk if graph]))
            yield from (next(results) if graph else None for graph in chunk)
        generator.ensemble.warn_of_unknown()


def chunks(graphs: Iterable[Graph | None], size: int) -> Iterator[list[Graph | None]]:
    """Fewer where they are large."""
    chunk, edges = [], 0
    for graph in graphs:
        chunk.append(graph)
        if len(chunk) == size or (edges := edges + (len(graph.edges) if graph else 0)) > _MOST_EDGES:
            yield chunk
            chunk, edges = [], 0
    if chunk:
        yield chunk


def read_through(settings: TranslateSettings, folder: ModelFolder) -> int | None:
    """Finds a bad graph before the slow work, and counts the graphs, if the files can be read twice and quickly."""
    files = list_files([*(settings.source or "-"), *(settings.source_graphs or ())])
    if not all(file != "-" and is_replaceable(file) for file in files) or settings.reading_for(folder).parser:
        return None
    logger = logging.getLogger("sockeye_graph.formats")
    level = logger.level
    logger.setLevel(logging.ERROR)  # the second reading will warn
    try:
        return sum(1 for _ in progress(settings, "reading", settings.corpus_for(folder)))
    finally:
        logger.setLevel(level)


def up_to_a_graph(graphs: Iterator[T | None]) -> list[T | None]:
    taken = []
    for graph in graphs:
        taken.append(graph)
        if graph:
            break
    return taken


def is_table(settings: TranslateSettings, corpus: Corpus, first: Sequence[Any]) -> bool:
    """Rows come back as rows under a name that ends in .csv or .tsv, and any texts do in a workbook."""
    has_rows = any(row and row.record for row in (*first, *corpus.gaps.values()))
    return settings.reading.keeps_places and (has_rows or str(settings.output).lower().endswith(".xlsx"))


def progress(
    settings: TranslateSettings, what: str, iterable: Iterable[Any] | None = None, total: int | None = None
) -> Any:
    """Texts that go to a terminal show their own progress."""
    is_shown = what != "writing" or settings.output or not (sys.__stdout__ and sys.__stdout__.isatty())
    return progress_bar(what, unit="rows", is_wanted=bool(is_shown), iterable=iterable, total=total)
