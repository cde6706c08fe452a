"""What ten times the input costs a trained model. The graphs are synthetic chains, and the models untrained."""

import json
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from .measuring import PRINCE, Row, Setting, run_command

CAP = 4 * 2**30  # bytes of address space for each command
LONG_LIVED = """
import sys, psutil, sockeye_graph
translator = sockeye_graph.Translator(sys.argv[1], max_output_length=10)
for size in range(2, 402):
    chain = sockeye_graph.Graph(["boy"] * size, [(n, n + 1, ":ARG0") for n in range(size - 1)])
    translator.translate([chain] * (1 + size % 3))
    if size % 100 == 1:
        print(round(psutil.Process().memory_info().rss / 1e6))
"""


def growth(setting: Setting) -> Iterator[Row]:
    def model(name: str, *flags: str) -> Path:
        bank, folder = setting.data / PRINCE.format("dev"), setting.scratch / name
        run_command("train", "-s", bank, "-vs", bank, "-o", folder, "--max-updates", 0, "--quiet", *flags)
        return folder

    def chain(nodes: int, words: int) -> Path:
        edges = [[n, n + 1, ":ARG0"] for n in range(nodes - 1)]
        path = setting.scratch / f"{nodes}-{words}"
        path.write_text(json.dumps({"nodes": ["boy"] * nodes, "edges": edges, "text": "the " * words}))
        return path

    default, transformer = model("default"), model("transformer", "--decoder", "transformer")
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (CAP, before[1]))
    try:
        runs = (run_command("translate", "-m", default, "-i", chain(n, 1), "--quiet") for n in (200, 2000))
        yield _tenfold("translating a chain of 2,000 nodes, against 200", *runs)
        runs = (run_command("score", "-m", transformer, "-s", chain(20, n), "--quiet") for n in (100, 1000))
        yield _tenfold("scoring 1,000 tokens with a transformer, against 100", *runs)
        sizes = subprocess.check_output([sys.executable, "-c", LONG_LIVED, default], text=True).split()
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
    yield Row("a `Translator` after 400 sizes of graph", f"{sizes[-1]} MB", f"{', '.join(sizes[:-1])} MB on the way")


def _tenfold(what: str, small: tuple[float, float], large: tuple[float, float]) -> Row:
    measured, beside = (f"{seconds:.1f} s and {memory * 1000:.0f} MB" for seconds, memory in (large, small))
    return Row(what, measured, beside)
