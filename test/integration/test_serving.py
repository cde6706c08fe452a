"""sockeye-graph-serve, as a process on a loopback port of its own."""

import json
import os
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest
from support.commands import ROOT, error_of, installed, run

from sockeye_graph import Graph, InputError
from sockeye_graph.service.queue import Queue, QueueFullError

MODEL = ROOT / "test/models/format-2/graph-transformer"
GRAPH = {"id": "ur", "triples": [["Ur", "mayor", "Ola"], ["Ur", "area", 5]]}


@contextmanager
def serving(**variables):
    command, env = installed("serve", "-m", MODEL, "--port", 0), os.environ | variables
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            process.port = int(next(line for line in process.stderr if "Serving on" in line).rpartition(":")[2])
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server():
    with serving() as process:
        yield process


def ask(server, path, body=None, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        content = body if body is None or isinstance(body, str) else json.dumps(body)
        connection.request(
            "GET" if body is None else "POST", path, content, {"Content-Type": "application/json"} | headers
        )
        response = connection.getresponse()
        return response.status, json.loads(response.read())


def test_it_gives_the_commands_results(server, write):
    [printed] = run("translate", "-m", MODEL, "-i", write(json.dumps(GRAPH)), "--output-type", "json").objects
    assert ask(server, "/translate", {"graphs": [GRAPH]}) == (200, {"results": [printed], "warnings": []})
    warnings = ask(server, "/translate", {"input": "id,name,area\n7,Ur,N/A"})[1]["warnings"]
    assert warnings == ["<input>: left out 1 column that is no fact (id); 1 missing value (N/A)"]
    assert (
        "3.10"
        in ask(server, "/translate", '{"graphs": [{"name": "Ur", "version": 3.10}]}')[1]["results"][0]["translation"]
    )


def test_the_other_routes(server):
    [verdict] = ask(server, "/check", {"graphs": [GRAPH | {"text": "Ola is the mayor of Ur."}]})[1]["results"]
    assert [fact["doubtful"] for fact in verdict["facts"]] == [False, True]
    assert ask(server, "/health") == (200, {"status": "ok"})
    assert {"/translate", "/check", "/health"} == set(ask(server, "/openapi.json")[1]["paths"])


def test_a_bad_graph_is_named_and_harms_no_other(server):
    bodies = [{"graphs": [GRAPH, {"id": "bad", "triples": [["a"]]}] if n == 3 else [GRAPH]} for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda body: ask(server, "/translate", body), bodies))
    assert [status for status, _ in answers] == [200] * 3 + [422] + [200] * 4 and "graph bad" in answers[3][1]["detail"]


def test_what_is_refused(server, write):
    assert ask(server, "/health", Host="example.org")[0] == 400
    assert ask(server, "/translate", "{}", **{"Content-Type": "text/plain"})[0] == 415
    assert ask(server, "/translate", "{}", **{"Content-Length": "2000000"})[0] == 413
    assert [ask(server, "/translate", body)[0] for body in ("{", [], {"graphs": [7]})] == [422] * 3
    assert "Ola" not in str(ask(server, "/translate", {"graphs": [str(write(json.dumps(GRAPH)))]}))


def test_another_address_needs_a_token(monkeypatch):
    monkeypatch.delenv("SOCKEYE_GRAPH_TOKEN", raising=False)
    assert "SOCKEYE_GRAPH_TOKEN" in error_of("serve", "-m", MODEL, "--host", "0.0.0.0", status=2)


def test_a_token_and_sigterm():
    with serving(SOCKEYE_GRAPH_TOKEN="secret") as process, ThreadPoolExecutor() as pool:
        assert ask(process, "/translate", {"graphs": [GRAPH]}, Authorization="Bearer wrong")[0] == 401
        answer = pool.submit(ask, process, "/translate", {"graphs": [GRAPH] * 150}, Authorization="Bearer secret")
        time.sleep(0.5)
        process.send_signal(signal.SIGTERM)
        assert len(answer.result()[1]["results"]) == 150 and process.wait(30) == 0


def test_waiting_requests_share_a_batch_until_the_queue_is_full():
    started, go, sizes = threading.Event(), threading.Event(), []

    def work(graphs):
        started.set(), go.wait(), sizes.append(len(graphs))
        if Graph(["bad"]) in graphs:
            raise InputError("bad")
        return graphs

    queue = Queue(room=3)
    queue.submit(work, [Graph(["first"])]), started.wait()
    one, bad, other = (queue.submit(work, [Graph([name])]) for name in ("one", "bad", "other"))
    with pytest.raises(QueueFullError):
        queue.submit(work, [Graph(["late"])])
    go.set()
    assert (one.result(), other.result()) == ([Graph(["one"])], [Graph(["other"])])
    assert isinstance(bad.exception(), InputError) and sizes == [1, 3, 1, 1, 1]


@pytest.mark.skipif(not shutil.which("chromium"), reason="it needs Chromium")
def test_the_page_shows_facts_and_keeps_text_as_text(server):
    from playwright.sync_api import sync_playwright

    markup = "<img src=x onerror=document.title=1>"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.port}/")
        page.fill("#input", f"name,motto,area\nUr 🙂,{markup},5")
        page.click("button")
        page.wait_for_selector("td")
        cells = page.locator("td").all_inner_texts()
        assert cells[0] == f"Ur 🙂 | motto | {markup}" and markup in cells[1] and cells[3].endswith("5literal")
        assert not page.locator("main img").count() and page.title() == "sockeye-graph"
        page.fill("#input", "name,area\n,5")
        page.click("button")
        page.wait_for_selector("#status:has-text('has no subject')")
