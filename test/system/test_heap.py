import platform
import subprocess
import sys

import pytest

PROGRAM = """
import numpy as np, psutil
from sockeye_graph.system.heap import HeapTrimmer

trim = HeapTrimmer()
blocks = [np.ones(100_000, np.uint8) for _ in range(5000)]
blocks = blocks[::50]
before = psutil.Process().memory_info().rss
trim()
print(before - psutil.Process().memory_info().rss, all(block.all() for block in blocks))
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_freed_blocks_between_living_ones_are_handed_back():
    # In a process of its own: in a heap with room left by other tests, the blocks would cause no growth.
    freed, intact = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split()
    assert int(freed) > 200e6 and intact == "True"
