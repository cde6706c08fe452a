"""Requests that wait for the model, which takes all that have come in as one batch."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from ..graph import Graph

Work = Callable[[list[Graph]], Sequence[Any]]

_BATCH = 64  # graphs, beyond which later requests wait for the next turn
_PATIENCE, _LONGEST_PAUSE = 0.1, 0.2  # for the clients of a batch to ask again: a share of its time, and seconds


class QueueFullError(Exception):
    pass


class _Job(NamedTuple):
    work: Work
    graphs: list[Graph]
    future: "Future[Sequence[Any]]"

    @property
    def size(self) -> int:
        return sum(1 + len(graph.edges) for graph in self.graphs)


class Queue:
    def __init__(self, room: int) -> None:
        """`room` is for graphs and their edges, counted together."""
        self._room, self._changed = room, threading.Condition()
        self._jobs: deque[_Job] = deque()
        threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, work: Work, graphs: list[Graph]) -> "Future[Sequence[Any]]":
        job = _Job(work, graphs, Future())
        with self._changed:
            if self._jobs and sum(each.size for each in (*self._jobs, job)) > self._room:
                raise QueueFullError
            self._jobs.append(job)
            self._changed.notify()
        return job.future

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs)
                batch = [self._jobs.popleft()]
                while self._jobs and self._jobs[0].work == batch[0].work and sum(len(j.graphs) for j in batch) < _BATCH:
                    batch.append(self._jobs.popleft())
            start = time.monotonic()
            _run([job for job in batch if job.future.set_running_or_notify_cancel()])
            self._gather(len(batch), _PATIENCE * (time.monotonic() - start))

    def _gather(self, answered: int, seconds: float) -> None:
        """Without this pause, busy clients split into two groups that take turns, in batches of half the size."""
        with self._changed:
            expected = min(len(self._jobs) + answered, _BATCH)
            self._changed.wait_for(lambda: len(self._jobs) >= expected, min(seconds, _LONGEST_PAUSE))


def _run(batch: list[_Job]) -> None:
    """If a batch fails, each request is tried alone, so that only the one at fault fails."""
    try:
        results = iter(batch[0].work([graph for job in batch for graph in job.graphs]) if batch else ())
    except Exception as error:
        if len(batch) == 1:
            batch[0].future.set_exception(error)
        for job in batch if len(batch) > 1 else ():
            _run([job])
        return
    for job in batch:
        job.future.set_result([next(results) for _ in job.graphs])
