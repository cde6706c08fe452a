"""Having MXNet's threads take numbers below 1e-38 for zero.

Intel's processors are some thirty times slower on those. Training is full of them: Adam's averages decay to that size
for every word that has not come up lately, and rounding then keeps them there.
"""

import ctypes
import platform
from collections.abc import Sequence
from typing import Any

from .runtime import mx

_Environment = ctypes.c_uint32 * 8  # glibc's fenv_t on x86-64, which ends with the register MXCSR
_FLUSH = 0x8040  # its bits for subnormal results and operands


def flush_subnormals(contexts: Sequence[Any]) -> None:
    """Starts each context's thread, which inherits the setting. One that runs already stays as it is, as does ours."""
    if (platform.machine(), platform.libc_ver()[0]) != ("x86_64", "glibc"):
        return
    libm, ours = ctypes.CDLL("libm.so.6"), _Environment()
    libm.fegetenv(ours)
    libm.fesetenv(_Environment(*ours[:-1], ours[-1] | _FLUSH))
    try:
        for context in contexts:
            mx.nd.zeros(1, context).wait_to_read()
    finally:
        libm.fesetenv(ours)
