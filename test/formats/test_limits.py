import gzip
import json
import resource

import pytest
from support.commands import error_of, prepare, spawn
from support.samples import conll


def nested(depth):
    return "".join(f"(a{level} / a :x " for level in range(depth - 1)) + "(z / z" + ")" * depth


PAST = {
    "AMR nesting": (nested(201), "--max-nesting"),
    "AMR nesting over lines": (nested(201).replace(":x", "\n:x"), "--max-nesting"),
    "AMR variables": ("(a / a" + "".join(f"\n:x (b{n} / b)" for n in range(2000)) + ")", "--max-nodes"),
    "AMR constants": ("(a / a" + " :x 1" * 2000 + ")", "--max-nodes"),
    "AMR edges": ("(a / a" + " :x a" * 20001 + ")", "--max-edges"),
    "JSON nodes": (json.dumps({"nodes": ["a"] * 2001, "edges": []}), "--max-nodes"),
    "JSON edges": (json.dumps({"nodes": ["a"], "edges": [[0, 0, "x"]] * 20001}), "--max-edges"),
    "tree": (conll(*[("a", word, "x") for word in range(2001)]), "--max-nodes"),
    "edge list": ("a\t" + "(0,0,s) " * 20001, "--max-edges"),
}


@pytest.mark.parametrize("case", PAST)
def test_each_limit_names_the_flag_that_raises_it(write, case):
    text, flag = PAST[case]
    assert flag in error_of("prepare", "-s", write(text))
    assert len(prepare(write(text), flag, 30000)) == 1


def test_at_the_limit_and_far_beyond_pythons_recursion(write):
    assert max(prepare(write(nested(200)))[0]["positions"]) == 398
    assert len(prepare(write(nested(1500)), "--max-nesting", 1500, "--encoder", "rnn")) == 1


ENDLESS = {
    "brackets": (b"", b"("),
    "one line": (b"(a / ", b"a"),
    "open graph": (b"(a / a\n", b":x 1\n"),
    "JSON": (b'{"nodes": ', b"["),
    "tree": (b"", b"1\ta\t_\t_\t_\t_\t0\tx\t_\t_\n"),
}


@pytest.mark.parametrize("command", ["prepare", "train", "translate"])
@pytest.mark.parametrize("case", ENDLESS)
def test_gigabytes_are_refused_without_being_read(write, models, tmp_path, case, command):
    """3 GB of input, with a cap of 2 GB on memory, and one on processor time that reading it all would pass."""
    start, piece = ENDLESS[case]
    path = write(gzip.compress(start) + gzip.compress(piece * (10**7 // len(piece))) * 300)
    flags = {
        "prepare": ["-s"],
        "train": ["-o", tmp_path / "model", "-vs", path, "-s"],
        "translate": ["-m", models[0], "-i"],
    }

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    result = spawn(command, *flags[command], path, text=True, preexec_fn=cap)
    assert result.returncode == 1 and "limit" in result.stderr and len(result.stderr.splitlines()) == 1


def within(gigabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (int(gigabytes * 2**30),) * 2)


def chain(nodes, words=1):
    edges = [[n, n + 1, ":ARG0"] for n in range(nodes - 1)]
    return json.dumps({"nodes": ["boy"] * nodes, "edges": edges, "text": "the " * words})


def test_the_largest_graph_is_translated_in_little_memory(write, models):
    result = spawn("translate", "-m", models[0], "-i", write(chain(2000)), preexec_fn=within(2))
    assert result.returncode == 0 and result.stdout.count(b"\n") == 1


def test_running_out_of_memory_is_one_line(banks, tmp_path):
    flags = "-s", banks[1], "-vs", banks[1], "-o", tmp_path, "--graph-num-hidden", 20000, "--use-cpu", "--quiet"
    result = spawn("train", *flags, text=True, preexec_fn=within(3))
    assert (
        result.returncode == 1 and result.stderr.startswith("error: out of memory") and "\n" not in result.stderr[:-1]
    )
