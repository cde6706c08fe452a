"""The ready model, whole knowledge graphs, and the HTTP service."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from sockeye_graph import Graph, read_graphs

from .measuring import WEBNLG, Row, Setting, run_command, side_by_side

SMALL_MODEL = "models/webnlg-2017-five-epochs.zip"
CLIENTS = 16


def first_text(setting: Setting) -> Iterator[Row]:
    (table := setting.scratch / "table.csv").write_text("name,category,weight\nTerra Lamp,desk lamp,0.6 kg\n")
    [seconds] = side_by_side([partial(run_command, "translate", "-m", "ready", "-i", table, "--quiet")], setting.rounds)
    yield Row("the ready model's first text, with T5 in the cache", f"{seconds:.1f} s")


def knowledge_graph(setting: Setting) -> Iterator[Row]:
    """Synthetic: 200,000 subjects with five triples each."""
    with (path := setting.scratch / "large.nt").open("w") as file:
        for number in range(200_000):
            values = f'"Town {number}"', f"<x:t{number // 7}>", f'"{number * 13}"', f'"mayor {number}"', '"1820"'
            names = "http://www.w3.org/2000/01/rdf-schema#label", "x:near", "x:population", "x:mayor", "x:founded"
            file.writelines(f"<x:t{number}> <{name}> {value} .\n" for name, value in zip(names, values, strict=True))
    seconds, memory = run_command("translate", "-i", path, "--per-subject", "--quiet")
    yield Row("1,000,000 triples by subject, to text by a draft", f"{seconds:.0f} s", f"{memory:.2f} GB")


@contextmanager
def _server(*flags: object) -> Iterator[tuple[Callable[[Graph], str], psutil.Process]]:
    command = [Path(sys.executable).with_name("sockeye-graph-serve"), *flags, "--port", 0]
    env = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}  # the command chooses
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True, env=env) as process:
        address = next(line for line in process.stderr or () if "Serving on" in line).split()[-1]
        opener = build_opener(ProxyHandler({}))

        def ask(graph: Graph) -> str:
            triples = [[graph.nodes[a], predicate, graph.nodes[b]] for a, b, predicate in graph.edges]
            body = json.dumps({"graphs": [{"triples": triples}]}).encode()
            with opener.open(Request(f"{address}/translate", body, {"Content-Type": "application/json"})) as reply:
                return json.load(reply)["results"][0]["translation"]

        try:
            yield ask, psutil.Process(process.pid)
        finally:
            process.kill()


def _timed(ask: Callable[[Graph], str], graphs: Sequence[Graph], clients: int) -> tuple[float, list[str]]:
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        texts = list(pool.map(ask, graphs))
    return len(graphs) / (time.perf_counter() - start), texts


def serving(setting: Setting) -> Iterator[Row]:
    """Each request is one dev graph of WebNLG with two triples. Each is measured once."""
    graphs = read_graphs(setting.data / WEBNLG.format("dev/2triples"))
    for name, flags in (
        ("a graph transformer", ("-m", setting.data / SMALL_MODEL)),
        ("the ready model", ("-m", "ready")),
    ):
        chosen = graphs[::5] if "ready" in flags else graphs
        with _server(*flags) as (ask, _):
            ask(graphs[1])
            (many, texts), (one, alone) = (_timed(ask, chosen, clients) for clients in (CLIENTS, 1))
        same = sum(a == b for a, b in zip(texts, alone, strict=True))
        beside = f"{many:.1f} and {one:.1f} requests/s; {same} of {len(texts)} texts the same"
        yield Row(f"serving {name} to {CLIENTS} clients, against one", f"{many / one:.1f}x", beside)


def serving_memory(setting: Setting) -> Iterator[Row]:
    graphs, sizes = cycle(read_graphs(setting.data / WEBNLG.format("dev/1triples"))), []
    with _server("-m", setting.data / SMALL_MODEL) as (ask, process):
        for _ in range(5):
            _timed(ask, list(islice(graphs, 2000)), CLIENTS)
            sizes.append(f"{process.memory_info().rss / 1e6:.0f}")
    yield Row("a server after 10,000 requests", f"{sizes[-1]} MB", f"{', '.join(sizes[:-1])} MB on the way")
