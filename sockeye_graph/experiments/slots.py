"""How many jobs run at once, and where."""

from contextlib import ExitStack, suppress

from ..errors import SetupError
from ..system.devices import ANY_GPU, DeviceSettings
from ..system.driver import compute_capabilities
from ..system.gpu_locks import lock_gpus
from ..system.threads import usable_cores
from .scheduler import Slot


def slots_for(devices: DeviceSettings, wanted: int | None, pending: int, memory: int, stack: ExitStack) -> list[Slot]:
    """A slot for each free GPU, or else for each core, unless a number is `wanted`. Several may then share a GPU.

    Args:
        memory: What one job may need, in bytes.
        stack: It holds the GPUs' locks, which keep out other programs and not our own jobs.
    """
    import psutil

    cores = usable_cores()
    gpus = _locked_gpus(devices, min(wanted or pending, pending), stack) if devices.may_take_a_gpu() else []
    count = max(1, min(pending, wanted or min(len(gpus) or cores, psutil.virtual_memory().available // memory)))
    on_gpus = [{"device_ids": [id], "disable_device_locking": True} for id in gpus]
    places = on_gpus or [
        {"use_cpu": True} if tuple(devices.device_ids) == ANY_GPU else {"device_ids": devices.device_ids}
    ]
    return [Slot(max(1, cores // count), places[number % len(places)]) for number in range(count)]


def _locked_gpus(devices: DeviceSettings, most: int, stack: ExitStack) -> list[int]:
    """Those that are named, or else all that are free. It waits for one if none is."""
    visible = devices.named or range(len(compute_capabilities()))
    if devices.disable_device_locking:
        return list(visible)
    ids = lock_gpus([], visible, 1, devices.lock_dir, devices.lock_timeout, stack)
    for id in visible:
        if id not in ids and len(ids) < most:
            with suppress(SetupError):
                ids += lock_gpus([id], [], 0, devices.lock_dir, 0, stack)
    return ids
