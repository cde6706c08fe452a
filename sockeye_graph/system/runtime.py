"""Loads MXNet, or says why it cannot be loaded."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module, util
from pathlib import Path
from typing import Any

from ..errors import SetupError
from . import gpus
from .blas import load_with_newer_blas

CPU_BUILD, GPU_BUILD = "mxnet", "mxnet-cu112"
USE_CPU_BUILD = "install the CPU build in a new environment (`make install`, or `pip install .`)"


class _OnFirstUse:
    """Stands for the module `mxnet`, so that a file can be imported for its flags and config without loading it."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        load_mxnet()
        return getattr(sys.modules["mxnet"], name)


mx = _OnFirstUse()


@contextmanager
def environment(values: Mapping[str, str]) -> Iterator[None]:
    """Sets variables for a while, so that the caller's later children do not inherit them."""
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


@contextmanager
def _while_loading() -> Iterator[None]:
    """What OpenMP and MXNet read once, as they are loaded."""
    # By default OpenMP's threads spin for so long that another busy program slows training fortyfold.
    values = {"GOMP_SPINCOUNT": os.environ.get("GOMP_SPINCOUNT", "3000")}
    if "," in (threads := os.environ.get("OMP_NUM_THREADS", "")):  # a count for each level, of which MXNet has one
        values["OMP_NUM_THREADS"] = threads.partition(",")[0]
    with environment(values):
        yield


@contextmanager
def _importing_quickly() -> Iterator[None]:
    """Half of MXNet's import would go to collecting no garbage, and to scipy.stats, which only its quantiser uses."""
    is_hidden, was_collecting = "scipy.stats" not in sys.modules, gc.isenabled()
    sys.modules.setdefault("scipy.stats", None)  # type: ignore[arg-type]
    gc.disable()
    try:
        yield
    finally:
        if is_hidden:
            del sys.modules["scipy.stats"]
        if was_collecting:
            gc.enable()


def require_mxnet() -> None:
    """It is quick, so that no download and no long preparation comes before the error."""
    if not sys.modules.get("mxnet") and not util.find_spec("mxnet"):
        raise SetupError(
            "a model needs MXNet, which is installed only on Linux with Python 3.10 to 3.12; "
            "a wording, `sockeye-graph-check --no-checker`, preparing and evaluating work without it"
        )


def load_mxnet() -> None:
    if sys.modules.get("mxnet"):
        return
    require_mxnet()
    make_importable()
    try:
        with _while_loading(), _importing_quickly():
            import_module("mxnet")
    except (OSError, ImportError) as error:
        raise SetupError(explain_load_failure(str(error))) from None


@_while_loading()
def make_importable() -> None:
    """All that must come before `import mxnet`."""
    import_module("sockeye")  # restores the NumPy alias that MXNet needs
    builds = installed_builds()
    if len(builds) > 1:
        raise SetupError(
            f"both {CPU_BUILD} and {GPU_BUILD} are installed, and they overwrite each other's files; "
            f"run `pip uninstall {CPU_BUILD} {GPU_BUILD}`, then install sockeye-graph again"
        )
    os.environ.setdefault("MXNET_SUBGRAPH_VERBOSE", "0")
    # oneDNN keeps a kernel for every shape that it meets, and by default for ever.
    os.environ.setdefault("MXNET_MKLDNN_CACHE_NUM", "4096")
    os.environ.setdefault("MXNET_CUDNN_LIB_CHECKING", "0")  # any cuDNN 8 serves, but MXNet warns of all but its own
    if CPU_BUILD not in builds:
        gpus.apply_settings()
    if GPU_BUILD in builds:
        _preload_cuda_libraries()
    elif CPU_BUILD in builds:
        load_with_newer_blas()


def last_line(error: BaseException) -> str:
    """Of one of MXNet's errors, which give their cause after a trace."""
    return str(error).strip().splitlines()[-1][-300:]


def is_out_of_memory(error: BaseException) -> bool:
    signs = ("Failed to allocate", "bad_alloc", "out of memory", "cudaMalloc")
    return isinstance(error, MemoryError) or (isinstance(error, RuntimeError) and any(s in str(error) for s in signs))


@contextmanager
def memory_advice(advice: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if is_out_of_memory(error):
            raise SetupError(f"out of memory; {advice}") from None
        raise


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


@cache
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
