"""Kills training just before each of its changes to a file in turn, and runs it again to its end.

Usage: kills.py FOLDER PART PARTS FLAGS...; prints a JSON list with one outcome for each kill. Runs are forked
from this process, which has loaded MXNet, so that each takes a fraction of a second.
"""

import hashlib
import json
import os
import signal
import sys
from itertools import count
from pathlib import Path

import sockeye_graph.decoders.registration
import sockeye_graph.training.session  # noqa: F401
from sockeye_graph.cli.train import main

EVENTS = {"open", "os.rename", "os.symlink", "os.mkdir"}


def train(output, flags, kill_at=None):
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    operations = count()

    def watch(event, arguments):
        if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return  # reading changes nothing
        # shutil.rmtree names files relative to an open folder.
        is_ours = event in ("os.remove", "os.rmdir") or (event in EVENTS and str(output) in str(arguments))
        if is_ours and next(operations) == kill_at:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    os._exit(main([*flags, "-o", str(output), "--quiet"]))


def digest(output):
    return hashlib.sha256((output / "params.best").read_bytes()).hexdigest()


if __name__ == "__main__":
    folder, part, parts, *flags = sys.argv[1:]
    assert train(Path(folder, "undisturbed"), flags) == 0
    outcomes = []
    for operation in count(int(part), int(parts)):
        output = Path(folder, f"killed-{operation}")
        if train(output, flags, operation) != -signal.SIGKILL:
            break
        same = train(output, flags) == 0 and digest(output) == digest(Path(folder, "undisturbed"))
        outcomes.append("identical" if same else f"differs after operation {operation}")
    print(json.dumps(outcomes))
