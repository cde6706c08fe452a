"""Chooses the CPU or GPUs to run on."""

import ctypes
import logging
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from .errors import SetupError
from .runtime import GPU_BUILD, USE_CPU_BUILD, installed_builds

logger = logging.getLogger(__name__)

ANY_GPU = [-1]  # Sockeye's default for --device-ids
_SUPPORTED = range(5, 9)  # mxnet-cu112 holds machine code for sm_50 to sm_86, and no PTX
_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76  # from CUdevice_attribute


def count_devices(device_ids: Sequence[int]) -> int:
    """A negative id stands for that many devices."""
    return sum(-id if id < 0 else 1 for id in device_ids)


def choose_devices(
    device_ids: Sequence[int], use_cpu: bool, disable_device_locking: bool, lock_dir: str, exit_stack: ExitStack
) -> list[Any]:
    """Returns MXNet contexts. With `use_cpu`, several ids give as many CPU contexts."""
    import mxnet as mx
    from sockeye.utils import determine_context

    if use_cpu:
        return [mx.cpu(index) for index in range(count_devices(device_ids))]
    cards = compute_capabilities()
    usable = GPU_BUILD in installed_builds()
    if not (cards and usable):
        reason = "No GPU was found"
        if cards:
            way_out = _unsupported(cards[0]) or "`make install-gpu` installs the GPU build"
            reason = f"This MXNet is the CPU build ({way_out})"
        if list(device_ids) != ANY_GPU:
            raise SetupError(f"{reason}, so --device-ids cannot be met; add --use-cpu, or leave it out")
        logger.info("%s; using the CPU.", reason)
        return [mx.cpu()]
    contexts = determine_context(list(device_ids), False, disable_device_locking, lock_dir, exit_stack)
    for context in contexts:
        if problem := _unsupported(cards[context.device_id]):
            raise SetupError(
                f"GPU {context.device_id} cannot be used: {problem}; "
                f"choose another with --device-ids, add --use-cpu, or {USE_CPU_BUILD}"
            )
    return contexts


def _unsupported(capability: tuple[int, int]) -> str | None:
    major, minor = capability
    if major in _SUPPORTED:
        return None
    return f"the card has compute capability {major}.{minor}, and {GPU_BUILD} runs only on 5.0 to 8.9"


def compute_capabilities() -> list[tuple[int, int]]:
    """Asks the NVIDIA driver about each visible card. With no driver there are none."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return []
    count = ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)):
        return []
    cards = []
    for index in range(count.value):
        device, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
        driver.cuDeviceGet(ctypes.byref(device), index)
        driver.cuDeviceGetAttribute(ctypes.byref(major), _CAPABILITY_MAJOR, device)
        driver.cuDeviceGetAttribute(ctypes.byref(minor), _CAPABILITY_MINOR, device)
        cards.append((major.value, minor.value))
    return cards
