"""What is done otherwise for a GPU.

A CPU's time goes into arithmetic, and a GPU's into starting operators and waiting for them. So a GPU gets fewer and
larger operators, at the price of padding and of products with matrices that are mostly zeros.
"""

import os
from typing import Any

# MXNet and cuBLAS read these from the environment, where the user's own values stand.
_SETTINGS = {
    "NVIDIA_TF32_OVERRIDE": "0",  # products with a mantissa of 10 bits change some texts
    "MXNET_GPU_PARALLEL_RAND_COPY": "1",  # several are dealt out in the order of binding, which resuming changes
    "MXNET_GPU_WORKER_NTHREADS": "1",  # a step is one chain of operators
    "MXNET_GPU_MEM_POOL_TYPE": "Round",  # the plain pool reuses only blocks of exactly the same size
    "MXNET_EXEC_BULK_EXEC_MAX_NODE_TRAIN": "10000",  # the engine waits for the GPU after this many operators
    "MXNET_USE_FUSION": "0",  # each process would compile kernels anew, and drivers before 520 cannot load them
}


def apply_settings() -> None:
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)


def is_gpu(context: Any) -> bool:
    return bool(context.device_type == "gpu")
