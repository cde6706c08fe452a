"""Runs jobs until none is left, beside any other machines that share the work folder.

Whoever does a job holds its lock. So a kill frees it, and a job that is locked elsewhere is simply waited for.
"""

import json
import logging
import os
import re
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import Any, NamedTuple

from ..errors import SockeyeGraphError
from ..system.locks import try_lock
from ..system.progress import progress_bar
from ..training.history import read_history
from .jobs import Job

logger = logging.getLogger(__name__)

BUSY = 75  # the exit status of a job that someone else has taken
_PAUSE = 0.2  # seconds
_COUNTS = re.compile(r"(?:, )?\d[\d,]* \w+")  # which differ between jobs that give the same warning


class Slot(NamedTuple):
    """Room for one job: its threads, and its options for devices."""

    threads: int
    devices: Mapping[str, Any]


class Scheduler:
    """With one slot, jobs run in this process.

    Args:
        perform: Does a job on some devices, writes to its log, and returns an exit status.
        command: A program that does the same with the job and the devices on its standard input, as JSON.
    """

    def __init__(
        self, jobs: Sequence[Job], slots: Sequence[Slot], perform: Callable[[Job, Any], int], command: Sequence[str]
    ) -> None:
        self._perform, self._command, self._is_alone = perform, command, len(slots) == 1
        self._pending = [job for job in jobs if not job.is_done]
        self._free = list(slots)
        self._running: dict[str, tuple[Job, Slot, subprocess.Popen[bytes]]] = {}
        self._failures: dict[str, str] = {}
        self._warned: set[str] = set()
        self._bar = progress_bar("experiment", "jobs", total=len(jobs), initial=len(jobs) - len(self._pending))

    def run(self) -> dict[str, str]:
        """Returns why each job failed that did."""
        try:
            while self._pending or self._running:
                self._collect()
                if not sum(map(self._try, list(self._pending))):
                    self._show_progress()
                    time.sleep(_PAUSE)
        finally:
            for _, _, process in self._running.values():
                process.kill()  # training is safe to kill at any moment
                process.wait()
            self._bar.close()
        return self._failures

    def _try(self, job: Job) -> bool:
        """Starts the job if it can. Returns whether anything happened."""
        unfinished = {*self._running, *(other.name for other in self._pending)} - {job.name}
        if not self._free or not unfinished.isdisjoint(job.models) or _is_locked(job):
            return False
        self._pending.remove(job)
        if failed := [name for name in job.models if name in self._failures]:
            self._failures[job.name] = f"{failed[0]} failed"
        elif job.is_done:
            self._bar.update()
        elif self._is_alone:
            self._bar.set_postfix_str(job.name)
            self._ended(job, self._perform(job, self._free[0].devices))
        else:
            self._start(job, self._free.pop())
        return True

    def _start(self, job: Job, slot: Slot) -> None:
        environment = {"OMP_NUM_THREADS": str(slot.threads), **os.environ}
        with job.path("log").open("ab") as log:
            process = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=environment)
        self._running[job.name] = job, slot, process
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(json.dumps([asdict(job), slot.devices]).encode())

    def _collect(self) -> None:
        for job, slot, process in list(self._running.values()):
            if process.poll() is not None:
                del self._running[job.name]
                self._free.append(slot)
                self._ended(job, process.returncode)

    def _ended(self, job: Job, status: int) -> None:
        if status == BUSY:
            self._pending.append(job)
            return
        lines = job.path("log").read_text(errors="replace").strip().splitlines() or [""]
        for line in lines:
            if line.startswith("warning: ") and (kind := _COUNTS.sub("", line)) not in self._warned:
                self._warned.add(kind)
                logger.warning("%s (first in %s)", line.removeprefix("warning: ").rstrip("."), job.name)
        if status:
            cause = f"it was killed by signal {-status}" if status < 0 else lines[-1].removeprefix("error: ")
            self._failures[job.name] = cause
            logger.warning("%s failed: %s (see %s)", job.name, cause, job.path("log"))
        else:
            logger.info("%s is done.", job.name)
        self._bar.update()

    def _show_progress(self) -> None:
        with suppress(SockeyeGraphError):  # a job may be writing its history just now
            states = [
                f"{name} at checkpoint {len(read_history(job.path()))}" for name, (job, *_) in self._running.items()
            ]
            self._bar.set_postfix_str(", ".join(states) or "waiting for jobs that run elsewhere")


def _is_locked(job: Job) -> bool:
    job.path().parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        return not try_lock(job.path("lock"), stack)
