"""How many threads MXNet gets, and keeping them awake between its operators."""

import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .runtime import environment, mx

_SOFT_PAUSE = 1  # OpenMP's omp_pause_soft


@contextmanager
def planned_threads(is_large: bool) -> Iterator[None]:
    """Gives a large model every core, where MXNet would take half. A small one gains next to nothing from a second.

    The user's OMP_NUM_THREADS stands, and so does the choice of an MXNet that is already loaded.
    """
    is_open = "mxnet" not in sys.modules and not os.environ.get("OMP_NUM_THREADS")
    with environment({"OMP_NUM_THREADS": str(usable_cores() if is_large else 1)} if is_open else {}):
        yield


def usable_cores() -> int:
    """Within the affinity mask and any container's quota."""
    import psutil
    from joblib import cpu_count

    allowed = min([cpu_count(), *_nested_quotas()])
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


def _nested_quotas(groups: Path = Path("/proc/self/cgroup"), root: Path = Path("/sys/fs/cgroup")) -> Iterator[int]:
    """joblib reads only the top of the cgroup tree, and systemd and Slurm set their limits further down."""
    with suppress(OSError):
        for own_group in re.findall(r"^0::/(.+)", groups.read_text(), re.MULTILINE):
            for group in (Path(own_group), *Path(own_group).parents):
                with suppress(OSError, ValueError):
                    quota, period = (root / group / "cpu.max").read_text().split()
                    yield math.ceil(int(quota) / int(period))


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
