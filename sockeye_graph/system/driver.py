"""What the NVIDIA driver says, asked without MXNet."""

import ctypes
from typing import Any
from uuid import UUID

_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76  # from CUdevice_attribute


def _driver() -> Any:
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None


def cuda_version() -> tuple[int, int] | None:
    """The newest CUDA that the driver supports."""
    driver, version = _driver(), ctypes.c_int()
    if driver is None or driver.cuDriverGetVersion(ctypes.byref(version)):
        return None
    return version.value // 1000, version.value % 1000 // 10


def compute_capabilities() -> list[tuple[int, int]]:
    """The compute capability of each visible GPU. With no driver there are none."""
    driver, count = _driver(), ctypes.c_int()
    if driver is None or driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)):
        return []
    visible_gpus = []
    for index in range(count.value):
        device, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
        driver.cuDeviceGet(ctypes.byref(device), index)
        driver.cuDeviceGetAttribute(ctypes.byref(major), _CAPABILITY_MAJOR, device)
        driver.cuDeviceGetAttribute(ctypes.byref(minor), _CAPABILITY_MINOR, device)
        visible_gpus.append((major.value, minor.value))
    return visible_gpus


def gpu_uuid(index: int) -> str | None:
    """The name that a visible GPU has for every job, and for a MIG instance its own. None if the driver gives none."""
    driver, device, name = _driver(), ctypes.c_int(), ctypes.create_string_buffer(16)
    ask = getattr(driver, "cuDeviceGetUuid_v2", None) or getattr(driver, "cuDeviceGetUuid", None)
    if not ask or driver.cuInit(0) or driver.cuDeviceGet(ctypes.byref(device), index) or ask(name, device):
        return None
    return f"GPU-{UUID(bytes=name.raw)}"
