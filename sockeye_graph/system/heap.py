"""Handing freed memory back to the system."""

import ctypes

import psutil

_SLACK = 64 * 2**20  # bytes


class HeapTrimmer:
    """Small blocks that stay, such as oneDNN's kernels, pin the freed arrays around them in glibc's heap. So without
    this, a process grows with every new size of input."""

    def __init__(self) -> None:
        self._trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
        self._resident = psutil.Process().memory_info().rss

    def __call__(self) -> None:
        """Trims only after growth, as pages that were handed back are slow to use again."""
        if self._trim and psutil.Process().memory_info().rss > self._resident + _SLACK:
            self._trim(0)
            self._resident = psutil.Process().memory_info().rss
