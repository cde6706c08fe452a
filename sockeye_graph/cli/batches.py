"""What translating and scoring share: reading ahead in chunks, and loading the models only once input is sound."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import TypeVar

from ..graph import Graph
from ..inference.generating import Generator
from ..model.folder import ModelFolder, open_ensemble
from ..options.translation import TranslateSettings
from ..system.files import Inputs
from ..system.threads import planned_threads
from .command import set_verbosity

T = TypeVar("T")
_MOST_EDGES = 10_000


def open_models(settings: TranslateSettings, *outputs: str | None) -> list[ModelFolder]:
    set_verbosity(settings.quiet, settings.sockeye_loglevel)
    folders = open_ensemble(settings.models)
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
    ahead = iter(graphs)
    chunk = _chunk(ahead, chunk_size)
    with planned_threads(folders[0].is_large or bool(settings.search.checker)), ExitStack() as stack:
        generator = Generator.load(folders, settings.devices, settings.search, stack)
        while chunk:
            results = iter(work(generator, [graph for graph in chunk if graph]))
            yield from (next(results) if graph else None for graph in chunk)
            chunk = _chunk(ahead, chunk_size)
        generator.ensemble.warn_of_unknown()


def _chunk(graphs: Iterator[Graph | None], size: int) -> list[Graph | None]:
    """Fewer where they are large."""
    chunk, edges = [], 0
    for graph in islice(graphs, size):
        chunk.append(graph)
        if (edges := edges + (len(graph.edges) if graph else 0)) > _MOST_EDGES:
            break
    return chunk
