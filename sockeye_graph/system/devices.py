"""Chooses the CPU or GPUs to run on. What a build of MXNet can do is asked and tried, never told from its name."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from ..counting import plural
from ..errors import OptionError, SetupError
from .driver import compute_capabilities
from .gpu_locks import lock_gpus
from .gpus import apply_settings
from .runtime import CPU_BUILD, installed_builds, last_line, mx
from .subnormals import flush_subnormals

logger = logging.getLogger(__name__)

ANY_GPU = (-1,)  # Sockeye's default for --device-ids
_STDERR = 2
_OWN_MXNET = "docs/hardware.md says how to use an MXNet that was built for it"


@dataclass(frozen=True)
class DeviceSettings:
    """The fields are named after their flags. A negative id stands for that many devices."""

    device_ids: Sequence[int] = ANY_GPU
    use_cpu: bool = False
    disable_device_locking: bool = False
    lock_dir: str = "/tmp"
    lock_timeout: int = 60

    def __post_init__(self) -> None:
        if len(self.named) != len(set(self.named)):
            raise OptionError("--device-ids names a device twice")

    @property
    def named(self) -> list[int]:
        return [id for id in self.device_ids if id >= 0]

    @property
    def count(self) -> int:
        return sum(-id if id < 0 else 1 for id in self.device_ids)

    def may_take_a_gpu(self) -> bool:
        """Whether a GPU may be used, as far as can be told without loading MXNet."""
        return not self.use_cpu and CPU_BUILD not in installed_builds() and bool(compute_capabilities())


def choose_devices(settings: DeviceSettings, stack: ExitStack) -> list[object]:
    """Returns MXNet contexts, whose locks `stack` holds. With `use_cpu`, several ids give as many CPU contexts."""
    if settings.use_cpu:
        return _processors(settings.count)
    visible_gpus = compute_capabilities()
    if not (visible_gpus and is_cuda_build()):
        reason = "No GPU was found"
        if visible_gpus:
            way_out = "`make install-gpu` installs one that has" if visible_gpus[0] < (9, 0) else _OWN_MXNET
            reason = (
                f"This MXNet has no CUDA support (the GPU has compute capability {_dotted(visible_gpus[0])}; {way_out})"
            )
        if tuple(settings.device_ids) != ANY_GPU:
            raise SetupError(f"{reason}, so --device-ids cannot be met; add --use-cpu, or leave it out")
        logger.info("%s; using the CPU.", reason)
        return _processors(1)

    apply_settings()  # for a program that has imported MXNet by itself
    named = settings.named
    if settings.count > len(visible_gpus) or any(id >= len(visible_gpus) for id in named):
        asked, visible = " ".join(map(str, settings.device_ids)), plural(len(visible_gpus), "visible GPU")
        raise OptionError(f"--device-ids {asked} cannot be met: this machine has {visible}, numbered from 0")
    others = [id for id in range(len(visible_gpus)) if id not in named]
    wanted = settings.count - len(named)
    if settings.disable_device_locking:
        ids = named + others[:wanted]
    else:
        ids = lock_gpus(named, others, wanted, settings.lock_dir, settings.lock_timeout, stack)
    for id in ids:
        if failure := try_device(mx.gpu(id)):
            raise SetupError(
                f"GPU {id}, of compute capability {_dotted(visible_gpus[id])}, cannot run this MXNet ({failure}); "
                f"choose another with --device-ids, or add --use-cpu. mxnet-cu112 runs on 5.0 to 8.9; "
                f"for a newer GPU, {_OWN_MXNET}"
            )
    return [mx.gpu(id) for id in ids]


def _processors(count: int) -> list[object]:
    contexts = [mx.cpu(index) for index in range(count)]
    flush_subnormals(contexts)
    return contexts


def is_cuda_build() -> bool:
    return bool(mx.runtime.Features().is_enabled("CUDA"))


def try_device(context: object) -> str | None:
    """Runs one of MXNet's own kernels and one of cuBLAS's, and returns what went wrong."""
    try:
        with _muted():
            ones = mx.nd.ones((2, 2), context)
            mx.nd.dot(ones + ones, ones).asnumpy()
    except mx.MXNetError as error:
        return last_line(error)
    return None


@contextmanager
def _muted() -> Iterator[None]:
    """Hides the line with which MXNet names its memory pool at a GPU's first array. No setting turns that off."""
    usual = os.dup(_STDERR)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), _STDERR)
    try:
        yield
    finally:
        os.dup2(usual, _STDERR)
        os.close(usual)


def _dotted(capability: tuple[int, int]) -> str:
    return "{}.{}".format(*capability)
