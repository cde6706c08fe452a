"""What translating and scoring share: reading ahead in chunks, and loading the models only once input is sound."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any, TypeVar

from ..graph import Graph
from ..model.folder import ModelFolder, open_ensemble
from ..options.translation import TranslateSettings
from ..system.files import Inputs
from ..system.threads import planned_threads
from ..transforms.pipeline import Example
from .command import set_verbosity

T = TypeVar("T")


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
    work: Callable[[Any, list[Example]], list[T]],
) -> Iterator[tuple[Example, T] | None]:
    """Yields each example with the result of `work(ensemble, examples)`, and None for each empty place."""
    examples = (folders[0].info.pipeline(graph) if graph else None for graph in graphs)
    chunk = list(islice(examples, chunk_size))

    with planned_threads(folders[0].is_large), ExitStack() as stack:
        from ..inference.ensemble import Ensemble

        ensemble = Ensemble.load(folders, settings.devices, settings.search, stack)
        while chunk:
            results = iter(work(ensemble, [example for example in chunk if example]))
            yield from ((example, next(results)) if example else None for example in chunk)
            chunk = list(islice(examples, chunk_size))
        ensemble.warn_of_unknown()
