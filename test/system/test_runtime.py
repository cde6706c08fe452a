"""Each case has a process of its own, as libraries are loaded only once."""

import os
import platform
import subprocess
import sys
from importlib import util

import pytest

from sockeye_graph.system.threads import _nested_quotas

BLAS = """
import ctypes, numpy as np
from sockeye_graph.system.runtime import mx

a = np.random.default_rng(0).normal(size=(8, 45, 32)).astype("float32")
product = mx.nd.batch_dot(mx.nd.array(a), mx.nd.array(a), transpose_b=True).asnumpy()
print(np.allclose(product, a @ a.transpose(0, 2, 1), atol=1e-4), hasattr(ctypes.CDLL(None), "sgemm_"))
print(open("/proc/self/maps").read())
"""

POOLS = """
import time, numpy as np, psutil
from sockeye_graph.system.runtime import mx
from sockeye_graph.system.threads import one_thread_pool

def threads_after_copying():
    (mx.nd.array(np.ones(1_000_000, "float32")) + 1).asnumpy()
    time.sleep(0.5)  # for a pool's threads to end
    return psutil.Process().num_threads()

before = threads_after_copying()
with one_thread_pool():
    inside = threads_after_copying()
print(before - inside, mx.base._LIB.omp_get_max_threads())
"""

SUBNORMALS = """
import contextlib, numpy as np
from sockeye_graph.system.devices import DeviceSettings, choose_devices
from sockeye_graph.system.runtime import mx

small = np.full(1_000_000, 1e-20, "float32")
for context in choose_devices(DeviceSettings([-2], use_cpu=True), contextlib.ExitStack()):
    print(np.count_nonzero(mx.nd.square(mx.nd.array(small, context)).asnumpy()))
print(np.count_nonzero(small**2))
"""


def output(program, **variables):
    return subprocess.check_output([sys.executable, "-c", program], text=True, env=os.environ | variables)


@pytest.mark.skipif(not util.find_spec("scipy_openblas32"), reason="needs the CPU build")
def test_mxnet_alone_gets_the_newer_blas():
    answers, libraries = output(BLAS).split("\n", 1)
    assert answers == "True False"
    assert "libopenblas_python.so" in libraries and "mxnet/libopenblas" not in libraries


@pytest.mark.parametrize("engine, ended", [("ThreadedEnginePerDevice", 2), ("NaiveEngine", 0)])
def test_the_callers_pool_ends_for_a_while_unless_it_computes(engine, ended):
    assert output(POOLS, OMP_NUM_THREADS="3", MXNET_ENGINE_TYPE=engine).split() == [str(ended), "3"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")
def test_all_of_mxnets_threads_flush_subnormal_numbers_and_the_callers_does_not():
    assert output(SUBNORMALS, OMP_NUM_THREADS="3", MXNET_USE_OPERATOR_TUNING="0").split() == ["0", "0", "1000000"]


def test_a_count_of_threads_for_each_level():
    code = """import os
from sockeye_graph.system.runtime import mx
print(mx.nd.ones(9).sum().asscalar(), os.environ["OMP_NUM_THREADS"])"""
    assert output(code, OMP_NUM_THREADS="2,2").split() == ["9.0", "2,2"]


def test_training_leaves_no_count_of_threads_behind(banks, tmp_path):
    code = f"""import os, sockeye_graph
del os.environ["OMP_NUM_THREADS"]
sockeye_graph.train({str(banks[1])!r}, {str(banks[1])!r}, {str(tmp_path)!r}, max_updates=1, use_cpu=True)
print([name for name in os.environ if "OMP_" in name])"""
    assert output(code).strip() == "[]"


def test_a_quota_further_down_the_cgroup_tree(write, tmp_path):
    (tmp_path / "jobs/mine").mkdir(parents=True)
    write("250000 100000\n", "jobs/cpu.max"), write("max 100000\n", "jobs/mine/cpu.max")
    assert list(_nested_quotas(write("0::/jobs/mine\n"), tmp_path)) == [3]
