"""The API. The page is in test_page.py."""

import gzip
import json
import signal
import socket
import threading
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.commands import error_of, run
from support.serving import MODEL, ask, send, serving

from sockeye_graph import Graph, InputError
from sockeye_graph.facts.checks.checker import Allowances
from sockeye_graph.service.models import _Checking
from sockeye_graph.service.queue import Queue, QueueFullError

GRAPH = {"id": "ur", "triples": [["Ur", "mayor", "Ola"], ["Ur", "area", 5]]}
TABLE = "name,mayor,founded\nUr,Ola Velmor,1921\nTarnwick,Ida Brann,\n"
WORDING = 'wording: 1\nphrases:\n  mayor: "is led by {}"\n  founded: "dates from {}"\n'
PEOPLE = """@prefix : <http://example.org/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
:a foaf:name "Ada Lund" ; foaf:age 30 . :b foaf:name "Bo Ek" ; foaf:age 41 . :c foaf:name "Cy Holm" ."""


@pytest.fixture(scope="module")
def server():
    with serving("-m", MODEL) as process:
        yield process


def texts(server, **body):
    status, reply = ask(server, "/translate", body)
    assert status == 200, reply
    return [result["translation"] for result in reply["results"]]


def half_sent(server):
    client = socket.create_connection(("127.0.0.1", server.port))
    client.sendall(
        b"POST /word HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n{"
    )
    return client


def test_it_gives_the_commands_results(server, write):
    [printed] = run("translate", "-m", MODEL, "-i", write(json.dumps(GRAPH)), "--output-type", "json").objects
    assert ask(server, "/translate", {"graphs": [GRAPH]}) == (200, {"results": [printed], "warnings": []})
    warnings = ask(server, "/translate", {"input": "id,name,area\n7,Ur,N/A"})[1]["warnings"]
    assert warnings == ["<input>: left out 1 column that is no fact (id); 1 missing value (N/A)"]
    assert "3.10" in str(ask(server, "/translate", '{"graphs": [{"name": "Ur", "version": 3.10}]}'))


def test_a_wording_is_drafted_and_applied_as_by_the_commands(server, write, tmp_path):
    table, drafted = write(TABLE, "towns.csv"), tmp_path / "towns.yaml"
    run("word", "-i", table, "-o", drafted)
    assert ask(server, "/word", {"input": TABLE, "model": False})[1]["wording"] == drafted.read_text()
    printed = run("translate", "-i", table, "--wording", write(WORDING, "own.yaml")).lines
    assert texts(server, input=TABLE, wording=WORDING) == printed and "is led by Ida Brann" in printed[1]
    assert texts(server, file=b64encode(gzip.compress(TABLE.encode())).decode(), wording=WORDING) == printed
    assert "1921" not in texts(server, input=TABLE, wording=WORDING, skip_columns=["founded"])[0]
    lines = ask(server, "/translate", {"input": TABLE, "wording": WORDING, "output": "stream"})[1].splitlines()
    assert json.loads(lines[0])["texts"] == printed and "notes" in json.loads(lines[1])


def test_a_mistake_in_the_wording_has_its_line(server):
    status, reply = ask(server, "/translate", {"input": TABLE, "wording": WORDING.replace("by {}", "by {")})
    assert (status, reply["about"], reply["line"]) == (422, "wording", 3)


def test_rdf_is_one_text_unless_asked_and_no_subject_goes_unmentioned(server):
    assert len(texts(server, input=PEOPLE, wording="wording: 1")) == 1
    reply = ask(server, "/translate", {"input": PEOPLE, "wording": "wording: 1", "per_subject": True})[1]
    assert len(reply["results"]) == 2 and "Cy Holm" in str(reply["warnings"])


def test_the_other_routes(server):
    [verdict] = ask(server, "/check", {"graphs": [GRAPH | {"text": "Ola is the mayor of Ur."}]})[1]["results"]
    assert [fact["doubtful"] for fact in verdict["facts"]] == [False, True]
    summary = {"graphs": [GRAPH], "texts": ["Ola is the mayor of Ur, in Asia."], "allow_omissions": True}
    assert [ask(server, "/check", summary | more)[1]["results"][0]["ok"] for more in ({}, {"allow": ["Asia"]})] == [
        False,
        True,
    ]
    assert ask(server, "/health") == (200, {"status": "ok"})
    assert {"/word", "/translate", "/check", "/health"} == set(ask(server, "/openapi.json")[1]["paths"])


def test_a_bad_graph_is_named_and_harms_no_other(server):
    bodies = [{"graphs": [GRAPH, {"id": "bad", "triples": [["a"]]}] if n == 3 else [GRAPH]} for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda body: ask(server, "/translate", body), bodies))
    assert [status for status, _ in answers] == [200] * 3 + [422] + [200] * 4 and "graph bad" in answers[3][1]["detail"]


def test_what_is_refused(server, write):
    assert ask(server, "/health", Host="example.org")[0] == 400
    assert ask(server, "/translate", "{}", **{"Content-Type": "text/plain"})[0] == 415
    assert ask(server, "/translate", "{}", **{"Content-Length": "40000000"})[0] == 413
    assert ask(server, "/translate", {"input": "name,area\n" + "Ur,5\n" * 40_000})[0] == 413
    assert [ask(server, "/translate", body)[0] for body in ("{", [], {"graphs": [7]})] == [422] * 3
    assert "Ola" not in str(ask(server, "/translate", {"graphs": [str(write(json.dumps(GRAPH)))]}))


@pytest.mark.parametrize("route", ["/word", "/translate", "/check"])
def test_odd_input_is_answered_or_refused_with_its_cause(server, route):
    bodies = [
        {"graphs": [GRAPH | {"id": "\ud800", "text": "Ur"}]},
        {"graphs": [{"name": "Ur", "motto": "\ud800", "text": "Ur"}]},
        {"input": "name,motto,text\nUr,\ud800,Ur"},
        {"input": f"name,motto,text\nUr,{'a' * 140_000},Ur"},
        {"file": b64encode(b"PK\x03\x04 and no more").decode()},
        {"input": TABLE, "texts": [7, {}], "examples": {"9" * 5000: ""}, "subject": "absent"},
    ]
    for body in bodies:
        for more in ({}, {"wording": "wording: 1"}, {"wording": "wording: 1", "output": "xlsx"}):
            status, reply = ask(server, route, body | more)
            assert status == 200 or (status == 422 and reply["cause"] in reply["detail"]), str(body)[:99]
            assert status == 422 or "file" not in body


def test_another_address_needs_a_token(monkeypatch):
    monkeypatch.delenv("SOCKEYE_GRAPH_TOKEN", raising=False)
    assert "SOCKEYE_GRAPH_TOKEN" in error_of("serve", "-m", MODEL, "--host", "0.0.0.0", status=2)


def test_a_token_serves_any_host_and_a_wording_loads_no_model():
    with serving(SOCKEYE_GRAPH_TOKEN="secret") as process:
        body = {"input": TABLE, "wording": WORDING}
        assert ask(process, "/translate", body) == (401, {"detail": "the token is missing"})
        assert ask(process, "/translate", body, Authorization="Bearer no") == (401, {"detail": "the token is wrong"})
        assert ask(process, "/translate", body, Authorization="bearer secret", Host="texts.example.org")[0] == 200
        assert "libmxnet" not in Path(f"/proc/{process.pid}/maps").read_text()


@pytest.mark.slow
def test_hang_ups_are_quiet_and_sigterm_waits_for_work_but_not_for_a_stalled_upload():
    with serving("-m", MODEL) as process, ThreadPoolExecutor() as pool, half_sent(process):
        half_sent(process).close()
        for _ in range(3):  # the queue has no room for two of these, nor for the last request beside one
            connection = send(process, "/translate", {"graphs": [GRAPH] * 1660})
            time.sleep(0.5)
            connection.close()
        time.sleep(1)
        answer = pool.submit(texts, process, graphs=[GRAPH] * 30)
        time.sleep(0.3)
        process.send_signal(signal.SIGTERM)
        assert len(answer.result()) == 30 and process.wait(30) == 0
        assert "Traceback" not in process.stderr.read()


class Work:
    """Its first batch waits until `go` is set."""

    def __init__(self):
        self.started, self.go, self.batches = threading.Event(), threading.Event(), []

    def __call__(self, graphs):
        self.started.set(), self.go.wait(), self.batches.append([graph.nodes[0] for graph in graphs])
        if Graph(["bad"]) in graphs:
            raise InputError("bad")
        return graphs


def test_waiting_requests_share_a_batch_until_the_queue_is_full():
    work, queue = Work(), Queue(room=4)
    with pytest.raises(QueueFullError):
        queue.submit(work, [Graph(["large"])] * 5)
    queue.submit(work, [Graph(["first"])]), work.started.wait()
    one, bad, other = (queue.submit(work, [Graph([name])]) for name in ("one", "bad", "other"))
    with pytest.raises(QueueFullError):
        queue.submit(work, [Graph(["late"])])
    work.go.set()
    assert (one.result(), other.result()) == ([Graph(["one"])], [Graph(["other"])])
    assert isinstance(bad.exception(), InputError) and list(map(len, work.batches)) == [1, 3, 1, 1, 1]


def test_a_small_request_goes_between_a_large_ones_batches_and_a_cancelled_one_stops():
    work, queue = Work(), Queue(room=5000)
    dropped = queue.submit(work, [Graph(["dropped"])] * 1000)
    work.started.wait()
    large, small = queue.submit(work, [Graph(["large"])] * 1000), queue.submit(work, [Graph(["small"])])
    dropped.cancel(), work.go.set()
    assert (len(large.result()), len(small.result())) == (1000, 1)
    assert work.batches[1][0] == "small" and not any("dropped" in batch for batch in work.batches[1:])


def test_checks_with_the_same_allowances_are_equal_work():
    plain, same, other = (_Checking(None, Allowances(omissions, ["a"])) for omissions in (False, False, True))
    assert plain == same != other
