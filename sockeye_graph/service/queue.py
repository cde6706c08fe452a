"""Requests that wait for the model. A batch takes from the smallest ones first, so that none holds up another."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..graphs.graph import Graph

Work = Callable[[list[Graph]], Sequence[Any]]

_BATCH = 100  # graphs and edges, counted together; but at least one graph
_PATIENCE, _LONGEST_PAUSE = 0.1, 0.2  # for the clients of a batch to ask again: a share of its time, and seconds


class QueueFullError(Exception):
    pass


def size_of(graphs: Sequence[Graph]) -> int:
    return sum(1 + len(graph.edges) for graph in graphs)


@dataclass(eq=False)
class _Job:
    work: Work
    graphs: list[Graph]
    future: "Future[Sequence[Any]]" = field(default_factory=Future)
    results: list[Any] = field(default_factory=list)
    turns_missed: int = 0

    @property
    def waiting(self) -> list[Graph]:
        return self.graphs[len(self.results) :]


class Queue:
    """Cancelling a request's future drops what is left of it."""

    def __init__(self, room: int) -> None:
        """`room` is for graphs and their edges, counted together."""
        self.room, self._changed = room, threading.Condition()
        self._jobs: list[_Job] = []
        threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, work: Work, graphs: list[Graph]) -> "Future[Sequence[Any]]":
        job = _Job(work, graphs)
        with self._changed:
            if sum(size_of(waiting.waiting) for waiting in (*self._jobs, job) if not waiting.future.done()) > self.room:
                raise QueueFullError
            self._jobs.append(job)
            self._changed.notify()
        return job.future

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs)
                batch = self._next_batch()
            start = time.monotonic()
            _run(batch)
            with self._changed:
                before, self._jobs = len(self._jobs), [job for job in self._jobs if not job.future.done()]
                # Without this pause, busy clients split into two groups that take turns, in batches of half the size.
                pause = min(_PATIENCE * (time.monotonic() - start), _LONGEST_PAUSE)
                self._changed.wait_for(lambda before=before: len(self._jobs) >= before, pause)  # type: ignore[misc]

    def _next_batch(self) -> list[tuple[_Job, list[Graph]]]:
        """A request that has missed many turns goes first, so that a stream of small ones cannot starve it."""
        jobs = sorted(
            (job for job in self._jobs if not job.future.done()),
            key=lambda job: (job.turns_missed < 4, len(job.waiting)),
        )
        batch, room = [], _BATCH
        for job in jobs:
            job.turns_missed += 1
            if room <= 0 or job.work != jobs[0].work:
                continue
            taken = []
            for graph in job.waiting:
                taken.append(graph)
                if (room := room - size_of([graph])) <= 0:
                    break
            batch.append((job, taken))
            job.turns_missed = 0
        return batch


def _run(batch: list[tuple[_Job, list[Graph]]]) -> None:
    """If a batch fails, each request is tried alone, so that only the one at fault fails."""
    try:
        results = iter(batch[0][0].work([graph for _, graphs in batch for graph in graphs]) if batch else ())
    except Exception as error:
        if len(batch) == 1:
            with suppress(InvalidStateError):
                batch[0][0].future.set_exception(error)
        for part in batch if len(batch) > 1 else ():
            _run([part])
        return
    for job, graphs in batch:
        job.results += [next(results) for _ in graphs]
        if not job.waiting:
            with suppress(InvalidStateError):  # it was cancelled
                job.future.set_result(job.results)
