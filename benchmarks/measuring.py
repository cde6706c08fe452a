"""What all benchmarks share."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from sockeye_graph.system.devices import DeviceSettings, choose_devices

PRINCE = "amr-little-prince/amr-bank-struct-v1.6-{}.txt.gz"
SILVER = "amr-silver/{}.amr.gz"
WEBNLG = "webnlg-2017/{}"
BIO = [f"amr-bio/alignment-release-{part}.txt.gz" for part in ("training-bio.first610", "dev-bio", "test-bio")]


class Row(NamedTuple):
    what: str
    measured: str
    beside: str = ""


class Setting(NamedTuple):
    data: Path
    scratch: Path
    rounds: int
    peers: str  # the Python that has PyTorch
    t5: str  # T5-small, as a name or a folder


@cache
def device() -> Any:
    """A GPU if there is one. It is not locked, as the contenders share it."""
    return choose_devices(DeviceSettings(disable_device_locking=True), ExitStack())[0]


def has_gpu() -> bool:
    return DeviceSettings().may_take_a_gpu()


def side_by_side(tasks: Sequence[Callable[[], object]], rounds: int, warm_up: bool = True) -> list[float]:
    """The median seconds of each task. They take turns, so that a slow spell of the machine hits all alike."""
    seconds: list[list[float]] = [[] for _ in tasks]
    for _ in range(rounds + warm_up):
        for task, times in zip(tasks, seconds, strict=True):
            start = time.perf_counter()
            task()
            times.append(time.perf_counter() - start)
    return [median(times[warm_up:]) for times in seconds]


def contest(commands: Sequence[Sequence[object]], rounds: int) -> list[tuple[float, Any]]:
    """Each command is a Python, a script in contenders/, and its arguments. Returns each one's seconds and answer.

    They start one after another, so that one may read what an earlier one wrote.
    """
    answers: dict[int, Any] = {}

    def turn(process: Any) -> None:
        print(file=process.stdin, flush=True)
        if not (line := process.stdout.readline()):
            raise RuntimeError(f"{process.args} ended with {process.wait()}")
        answers[process.pid] = json.loads(line)

    with ExitStack() as stack:
        processes = []
        for python, script, *arguments in commands:
            line = list(map(str, [python, Path(__file__).with_name("contenders") / str(script), *arguments]))
            process = subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            processes.append(stack.enter_context(process))
            turn(process)
        seconds = side_by_side([partial(turn, process) for process in processes], rounds, warm_up=False)
    return [(taken, answers[process.pid]) for taken, process in zip(seconds, processes, strict=True)]


def run_command(name: str, *arguments: object, status: int = 0) -> tuple[float, float]:
    """Runs an installed command, and returns its seconds and its peak resident memory in GB."""
    start = time.perf_counter()
    script = Path(sys.executable).with_name(f"sockeye-graph-{name}")
    errors = subprocess.DEVNULL if status else None
    process = subprocess.Popen([script, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors)
    peak = 0
    while True:  # polled, since the child's own ru_maxrss starts from this process's peak
        with suppress(OSError, IndexError):
            peak = max(peak, int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]))
        with suppress(subprocess.TimeoutExpired):
            if process.wait(timeout=0.02) != status:
                raise RuntimeError(f"{script} ended with {process.returncode}")
            return time.perf_counter() - start, peak * 1024 / 1e9
