"""What is done otherwise for a GPU.

A CPU's time goes into arithmetic, and a card's into starting operators and waiting for them. So a card gets fewer and
larger operators, at the price of padding and of products with matrices that are mostly zeros.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# MXNet and cuBLAS read these from the environment, where the user's own values stand.
_SETTINGS = {
    "NVIDIA_TF32_OVERRIDE": "0",  # products with a mantissa of 10 bits change some texts
    "MXNET_GPU_PARALLEL_RAND_COPY": "1",  # several are dealt out in the order of binding, which resuming changes
    "MXNET_GPU_WORKER_NTHREADS": "1",  # a step is one chain of operators
    "MXNET_GPU_MEM_POOL_TYPE": "Round",  # the plain pool reuses only blocks of exactly the same size
    "MXNET_EXEC_BULK_EXEC_MAX_NODE_TRAIN": "10000",  # the engine waits for the card after this many operators
    "MXNET_USE_FUSION": "0",  # each process would compile kernels anew, and drivers before 520 cannot load them
}

_is_for_card = ContextVar("is_for_card", default=False)


def apply_settings() -> None:
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)


def is_card(context: Any) -> bool:
    return bool(context.device_type == "gpu")


@contextmanager
def building_for(context: Any) -> Iterator[None]:
    """Symbols that are built meanwhile take the form that suits that device. Both forms run on either."""
    token = _is_for_card.set(is_card(context))
    try:
        yield
    finally:
        _is_for_card.reset(token)


def is_building_for_card() -> bool:
    return _is_for_card.get()
