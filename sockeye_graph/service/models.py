"""The service's model. It is loaded when a request first needs it, by the one thread that uses it."""

from collections.abc import Sequence
from concurrent.futures import TimeoutError as WaitedError
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import util
from threading import Event
from typing import Any, Protocol

from fastapi import HTTPException

from ..errors import SetupError
from ..facts.checks.checker import Allowances, judge_texts
from ..facts.generation.generator import Generator
from ..facts.ready import READY, located
from ..formats.base import ReadSettings
from ..graphs.graph import Graph
from ..model.folder import ModelFolder, open_ensemble
from ..search.settings import SearchSettings
from ..system.devices import DeviceSettings
from ..system.threads import planned_threads
from .asking import StoppedError
from .queue import Queue, QueueFullError, Work, size_of

ROOM = 5000  # graphs and facts


class ServiceSettings(Protocol):
    models: Sequence[str]
    search: SearchSettings
    devices: DeviceSettings
    reading: ReadSettings

    def reading_for(self, folder: ModelFolder) -> ReadSettings: ...


@dataclass(frozen=True)
class _Checking:
    """Requests with the same allowances are equal work, and so share a batch."""

    models: "Models"
    allowances: Allowances

    def __call__(self, graphs: list[Graph]) -> Sequence[Any]:
        return judge_texts(graphs, self.models.generator.judge, self.allowances)


class Models:
    """
    Attributes:
        writes: Whether the model writes each text that comes with no wording, as it does if it was named.
    """

    def __init__(self, settings: ServiceSettings, stack: ExitStack) -> None:
        self.settings, self._stack, self.writes = settings, stack, bool(settings.models)
        self.folders = open_ensemble(map(located, settings.models or [READY]))
        self.reading = settings.reading_for(self.folders[0])
        self._queue = Queue(ROOM)

    @cached_property
    def generator(self) -> Generator:
        with planned_threads(self.folders[0].is_large):
            return Generator.load(self.folders, self.settings.devices, self.settings.search, self._stack)

    def _translate(self, graphs: list[Graph]) -> Sequence[Any]:
        return self.generator.translate(graphs)

    def _wait_for(self, work: Work, graphs: list[Graph], stopped: Event) -> Sequence[Any]:
        if size_of(graphs) > ROOM:
            raise HTTPException(413, f"a model takes at most {ROOM:,} graphs and facts in one request")
        try:
            future = self._queue.submit(work, graphs)
        except QueueFullError:
            raise HTTPException(503, "the queue is full", {"Retry-After": "5"}) from None
        while not stopped.is_set():
            try:
                return future.result(0.1)
            except WaitedError:
                continue
        future.cancel()
        raise StoppedError

    def translate(self, graphs: list[Graph], stopped: Event) -> Sequence[Any]:
        return self._wait_for(self._translate, graphs, stopped)

    def check(self, graphs: list[Graph], allowances: Allowances, stopped: Event) -> Sequence[Any]:
        """Checks texts, by values alone where no model can be had. Each verdict says which checks ran."""
        allowances = replace(allowances, statistics=self.folders[0].codec.statistics) if self.writes else allowances
        if self.settings.search.checker == "" or not util.find_spec("mxnet"):
            return judge_texts(graphs, None, allowances)
        try:
            return self._wait_for(_Checking(self, allowances), graphs, stopped)
        except SetupError:
            if self.writes:
                raise
            return judge_texts(graphs, None, allowances)
