"""Loads MXNet, or says why it cannot be loaded. Each package that needs MXNet calls `load_mxnet` first."""

import ctypes
import os
import sys
from contextlib import suppress
from importlib import import_module, util
from pathlib import Path

from .errors import SetupError

CPU_BUILD, GPU_BUILD = "mxnet", "mxnet-cu112"
USE_CPU_BUILD = "install the CPU build in a new environment (`make install`, or `pip install .`)"


def load_mxnet() -> None:
    if "mxnet" in sys.modules:
        return
    import_module("sockeye")  # restores the NumPy alias that MXNet needs
    builds = installed_builds()
    if len(builds) > 1:
        raise SetupError(
            f"both {CPU_BUILD} and {GPU_BUILD} are installed, and they overwrite each other's files; "
            f"run `pip uninstall {CPU_BUILD} {GPU_BUILD}`, then install sockeye-graph again"
        )
    os.environ.setdefault("MXNET_SUBGRAPH_VERBOSE", "0")
    # By default OpenMP's threads spin for so long that another busy program slows training fortyfold.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    if GPU_BUILD in builds:
        _preload_cuda_libraries()
    try:
        import_module("mxnet")
    except OSError as error:
        raise SetupError(explain_load_failure(str(error))) from None


def plan_threads(is_large: bool) -> None:
    """Gives a large model every core, where MXNet would take half. A small one gains next to nothing from a second.

    The user's OMP_NUM_THREADS stands, and so does the choice of an MXNet that is already loaded.
    """
    if "mxnet" not in sys.modules:
        os.environ.setdefault("OMP_NUM_THREADS", str(_usable_cores() if is_large else 1))


def installed_builds() -> list[str]:
    from importlib import metadata

    builds = []
    for name in (CPU_BUILD, GPU_BUILD):
        with suppress(metadata.PackageNotFoundError):
            metadata.version(name)
            builds.append(name)
    return builds


def explain_load_failure(message: str) -> str:
    if "libcuda.so" in message:
        return (
            f"{GPU_BUILD} needs the NVIDIA driver, and libcuda.so.1 is missing; install the driver, or {USE_CPU_BUILD}"
        )
    if "libgomp" in message or "libquadmath" in message:
        return f"MXNet needs two system libraries; on Debian or Ubuntu: apt install libgomp1 libquadmath0 ({message})"
    return f"MXNet cannot be loaded ({message}); install sockeye-graph again in a new environment"


def _usable_cores() -> int:
    import psutil

    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's quota
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        allowed = min(allowed, max(1, int(quota) // int(period)))
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


def _preload_cuda_libraries() -> None:
    """Loads the libraries of the nvidia-*-cu11 wheels by their full paths, so that MXNet finds them loaded."""
    spec = util.find_spec("nvidia")
    folders = spec.submodule_search_locations if spec else None
    pending = sorted(path for folder in folders or () for path in Path(folder).glob("*/lib/lib*.so.*"))
    while pending:  # they depend on each other, so go round until no more will load
        failed = []
        for path in pending:
            try:
                ctypes.CDLL(str(path))
            except OSError:
                failed.append(path)
        pending = failed if len(failed) < len(pending) else []
