import platform

import numpy as np
import psutil
import pytest

from sockeye_graph.system.heap import HeapTrimmer


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_freed_blocks_between_living_ones_are_handed_back():
    trim = HeapTrimmer()
    blocks = [np.ones(100_000, np.uint8) for _ in range(5000)]
    blocks = blocks[::50]
    before = psutil.Process().memory_info().rss
    trim()
    assert psutil.Process().memory_info().rss < before - 200e6 and all(block.all() for block in blocks)
