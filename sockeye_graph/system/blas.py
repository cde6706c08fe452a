"""A newer OpenBLAS for MXNet's CPU build.

The one in MXNet's wheel takes processors that it does not know, such as Ice Lake, for a Pentium 4. Attention's small
products are then four times as slow.
"""

import ctypes
from contextlib import suppress
from functools import cache
from importlib import util
from pathlib import Path
from tempfile import TemporaryDirectory

_BUNDLED, _NEWER = "libopenblas.so.0", "lib/libopenblas_python.so"


@cache
def load_with_newer_blas() -> None:
    """Loads MXNet's library, for `import mxnet` to find loaded.

    It looks for OpenBLAS beside itself, so it is opened from a folder of links. Loading the newer one globally
    would be shorter, but would replace PyTorch's BLAS too.
    """
    mxnet, package = _folder("mxnet"), _folder("scipy_openblas32")
    if not mxnet or not package:
        return
    with suppress(OSError), TemporaryDirectory() as links:  # `import mxnet` meets the error again, if it is MXNet's
        # Its threads would compete with OpenMP's, and the products are too small to share out.
        ctypes.CDLL(str(package / _NEWER)).openblas_set_num_threads(1)
        for library in mxnet.glob("lib*.so*"):
            Path(links, library.name).symlink_to(package / _NEWER if library.name == _BUNDLED else library)
        ctypes.CDLL(f"{links}/libmxnet.so")


def _folder(package: str) -> Path | None:
    spec = util.find_spec(package)
    return Path(spec.origin).parent if spec and spec.origin else None
