"""Mapping a function over a long stream on all cores, in order and in bounded memory."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from .threads import usable_cores

T = TypeVar("T")
R = TypeVar("R")

ALONE = 2000  # items before any process is started
_CHUNK = 250


def map_in_order(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """As `map`, also in that an error in reading `items` comes after the results of all items before it."""
    items, done = iter(items), 0
    for done, item in enumerate(islice(items, ALONE), 1):  # noqa: B007
        yield function(item)
    if done == ALONE:
        cores = usable_cores()
        yield from _in_processes(function, items, cores) if cores > 1 else map(function, items)


def _in_processes(function: Callable[[T], R], items: Iterator[T], cores: int) -> Iterator[R]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pending: deque[Any] = deque()
    with ProcessPoolExecutor(cores, get_context("fork"), _follow_parent) as pool:
        for chunk, error in _chunks(items):
            pending.append(pool.submit(_apply, function, chunk))
            while len(pending) > (0 if error else 2 * cores):
                yield from pending.popleft().result()
            if error:
                raise error
        while pending:
            yield from pending.popleft().result()


def _chunks(items: Iterator[T]) -> Iterator[tuple[list[T], Exception | None]]:
    while True:
        chunk: list[T] = []
        try:
            chunk.extend(islice(items, _CHUNK))
        except Exception as error:
            yield chunk, error
        if not chunk:
            return
        yield chunk, None


def _apply(function: Callable[[T], R], chunk: list[T]) -> list[R]:
    return list(map(function, chunk))


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends when that does, however it ends."""
    from multiprocessing import parent_process

    def end_with(parent: Any) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with, args=(parent_process(),), daemon=True).start()
