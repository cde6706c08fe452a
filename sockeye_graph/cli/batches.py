"""What translating and scoring share: reading ahead in chunks, and loading the models only once input is sound."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import Any, TypeVar

from sockeye import constants as C

from ..corpus import Corpus
from ..model_folder import ModelFolder
from ..pipeline import Example
from ..runtime import plan_threads

T = TypeVar("T")
_LARGE_MODEL_BYTES = 10_000_000


def process(
    args: Namespace,
    folders: Sequence[ModelFolder],
    corpus: Corpus,
    chunk_size: int,
    work: Callable[[Any, list[Example]], list[T]],
) -> Iterator[tuple[Example, T] | None]:
    """Yields each example with the result of `work(ensemble, examples)`, and None for each empty place."""
    examples = (folders[0].info.pipeline(graph) if graph else None for graph in corpus)
    chunk = list(islice(examples, chunk_size))

    parameters = folders[0].path / C.PARAMS_BEST_NAME
    plan_threads(is_large=parameters.exists() and parameters.stat().st_size >= _LARGE_MODEL_BYTES)
    from ..inference.translator import load_ensemble

    with ExitStack() as stack:
        ensemble = load_ensemble(args, folders, stack)
        while chunk:
            results = iter(work(ensemble, [example for example in chunk if example]))
            yield from ((example, next(results)) if example else None for example in chunk)
            chunk = list(islice(examples, chunk_size))
        ensemble.warn_of_unknown()
