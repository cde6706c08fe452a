"""What translating and scoring share: reading ahead in chunks, and loading the models only once input is sound."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import Any, TypeVar

from ..corpus import Corpus
from ..model_folder import ModelFolder
from ..pipeline import Example

T = TypeVar("T")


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

    from ..inference.translator import load_ensemble

    with ExitStack() as stack:
        ensemble = load_ensemble(args, folders, stack)
        while chunk:
            results = iter(work(ensemble, [example for example in chunk if example]))
            yield from ((example, next(results)) if example else None for example in chunk)
            chunk = list(islice(examples, chunk_size))
        ensemble.warn_of_unknown()
