"""How many threads MXNet gets, and keeping them awake between its operators."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .runtime import mx

_SOFT_PAUSE = 1  # OpenMP's omp_pause_soft


def plan_threads(is_large: bool) -> None:
    """Gives a large model every core, where MXNet would take half. A small one gains next to nothing from a second.

    The user's OMP_NUM_THREADS stands, and so does the choice of an MXNet that is already loaded.
    """
    if "mxnet" not in sys.modules:
        os.environ.setdefault("OMP_NUM_THREADS", str(usable_cores() if is_large else 1))


def usable_cores() -> int:
    import psutil

    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's quota
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        allowed = min(allowed, max(1, int(quota) // int(period)))
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


@contextmanager
def one_thread_pool() -> Iterator[None]:
    """Leaves OpenMP to MXNet's engine, and ends the pool that the calling thread started for copying arrays.

    With two pools libgomp counts more threads than cores, so they go to sleep after every operator. Waking them
    takes as long as a small operator does.
    """
    library = mx.base._LIB
    if not hasattr(library, "omp_pause_resource_all") or os.environ.get("MXNET_ENGINE_TYPE") == "NaiveEngine":
        yield  # the naive engine computes in the calling thread
        return
    before = library.omp_get_max_threads()
    library.omp_set_num_threads(1)
    library.omp_pause_resource_all(_SOFT_PAUSE)
    try:
        yield
    finally:
        library.omp_set_num_threads(before)
