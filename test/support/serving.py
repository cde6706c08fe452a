"""sockeye-graph-serve, as a process on a loopback port of its own."""

import json
import os
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from .commands import ROOT, installed

MODEL = ROOT / "test/models/unfinished-2/graph-transformer"


@contextmanager
def serving(*flags, **variables):
    command, env = installed("serve", "--port", 0, *flags), os.environ | variables
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            process.port = int(next(line for line in process.stderr if "Serving on" in line).rpartition(":")[2])
            yield process
        finally:
            process.kill()


def send(server, path, body=None, **headers):
    """The connection, whose reply has not been read."""
    connection = HTTPConnection("127.0.0.1", server.port, timeout=120)
    content = body if body is None or isinstance(body, str) else json.dumps(body)
    connection.request("GET" if body is None else "POST", path, content, {"Content-Type": "application/json"} | headers)
    return connection


def ask(server, path, body=None, **headers):
    with closing(send(server, path, body, **headers)) as connection:
        response = connection.getresponse()
        content = response.read()
        return response.status, json.loads(content) if response.getheader(
            "Content-Type"
        ) == "application/json" else content
