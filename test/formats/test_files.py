"""What holds for every format: encodings, line ends, pairing with targets, and safe output."""

import errno
import gzip
import tempfile
import unicodedata
from pathlib import Path

import portalocker
import pytest
from support.commands import error_of, prepare, run
from support.samples import SAMPLES

from sockeye_graph.system.files import PARTIAL_SUFFIX, open_output

VARIANTS = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian, gzip": lambda text: gzip.compress(("\ufeff" + text).encode("utf-16-be")),
    "no final newline": str.rstrip,
    "blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n\t\n\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", SAMPLES)
def test_variants_read_as_the_clean_file(write, name, variant):
    clean = prepare(write(SAMPLES[name], "clean"))
    assert len(clean) == 2
    assert prepare(write(VARIANTS[variant](SAMPLES[name]), "misleading.json")) == clean


def test_bad_bytes_are_placed(write):
    path = write(b"(a / a)\n(b / caf\xe9)\n")
    assert f"{path}:2: the text is not valid UTF-8" in error_of("prepare", "-s", path)
    assert "not UTF-8" in error_of("prepare", "-s", write("(a / a)".encode("utf-16-le")))
    assert "gzip" in error_of("prepare", "-s", write(gzip.compress(b"(a / a)\n" * 50)[:-9]))
    assert "No such file" in error_of("prepare", "-s", path.with_name("absent"))


@pytest.mark.parametrize("odd", ["\t", "\r", "\u2028", "\xa0", "\x0c", "\x85"])
def test_odd_spaces_never_shift_the_pairing(write, odd):
    graphs = prepare(write("(a / a)\n(b / b)"), "-t", write(f"x{odd}y\nz\n", "targets"))
    assert [graph["target"] for graph in graphs] == ["x y", "z"]


@pytest.mark.parametrize("lines", [1, 3])
def test_unequal_counts_give_both(write, lines):
    message = error_of("prepare", "-s", write("(a / a)\n(b / b)"), "-t", write("x\n" * lines, "targets"))
    assert "2 graphs" in message and f"{lines} lines" in message


def test_empty_lines_at_the_end_do_not_count(write):
    assert len(prepare(write(SAMPLES["jsonl"] + "\n"), "-t", write("x\ny\n\n\n\n", "targets"))) == 2


def test_a_skipped_graph_takes_its_target_with_it(write):
    graphs = prepare(write("(a / a)\n(b)\n(c / c)"), "-t", write("x\ny\nz\n", "targets"), "--skip-invalid")
    assert [graph and graph["target"] for graph in graphs] == ["x", None, "z"]


def test_output_appears_whole_or_not_at_all(write, tmp_path):
    output = write("precious", "output")
    error_of("prepare", "-s", write("(a / a)\n(b"), "-o", output)
    assert output.read_text() == "precious"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["input", "output"]
    run("prepare", "-s", write("(a / a)"), "-o", tmp_path / "output.gz")
    assert b'"nodes": ["a"]' in gzip.decompress((tmp_path / "output.gz").read_bytes())


def test_a_second_writer_is_refused_and_the_first_is_unharmed(write, tmp_path):
    output = write("old", "output")
    with open_output(output) as first:
        print("first", file=first, flush=True)
        assert f"{output}: is already being written" in error_of("prepare", "-s", write("(a / a)"), "-o", output)
        assert output.read_text() == "old"
    assert output.read_text() == "first\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["input", "output"]


def test_a_writer_that_finishes_just_as_another_starts_keeps_its_file(write, tmp_path, monkeypatch):
    output, partial = tmp_path / "output", write("first", f"output{PARTIAL_SUFFIX}")
    monkeypatch.setattr(portalocker, "lock", lambda *_: partial.replace(output))
    assert "already being written" in error_of("prepare", "-s", write("(a / a)"), "-o", output)
    assert output.read_text() == "first"


def test_what_a_killed_writer_left_is_taken_over(write, tmp_path):
    write("left over " * 100, f"output{PARTIAL_SUFFIX}")
    run("prepare", "-s", write("(a / a)"), "-o", tmp_path / "output")
    assert (tmp_path / "output").read_text() == run("prepare", "-s", tmp_path / "input").out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["input", "output"]


def test_output_needs_no_locks(write, tmp_path, monkeypatch):
    def unsupported(*_):
        raise portalocker.LockException(OSError(errno.ENOSYS, "Function not implemented"))

    monkeypatch.setattr(portalocker, "lock", unsupported)
    run("prepare", "-s", write("(a / a)"), "-o", tmp_path / "output")
    assert '"nodes": ["a"]' in (tmp_path / "output").read_text()


def test_several_files_and_folders_are_one_corpus(tmp_path):
    for name in ("b/2", "b/1/x", "a", "c", "b/.hidden", "b/README.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f'(x / "{name}")')
    graphs = prepare(tmp_path / "c", tmp_path / "b", "-s", tmp_path / "a")
    assert [graph["nodes"] for graph in graphs] == [["c"], ["b/1/x"], ["b/2"], ["a"]]
    (tmp_path / "b/2").write_text("(x")
    assert f"{tmp_path}/b/2:1" in error_of("prepare", "-s", tmp_path)


def test_an_input_is_never_overwritten(write, tmp_path):
    source = write("(a / a)")
    (tmp_path / "link").symlink_to(source)
    for output in (source, tmp_path / "link"):
        assert "would overwrite an input" in error_of("prepare", "-s", tmp_path, "-o", output, status=2)
    assert source.read_text() == "(a / a)"


def test_an_overwritten_file_keeps_its_mode(write):
    output = write("old", "output")
    output.chmod(0o600)
    run("prepare", "-s", write("(a / a)"), "-o", output)
    assert output.stat().st_mode & 0o777 == 0o600 and output.read_text() != "old"


def test_shared_memory_is_written_like_any_folder(write):
    with tempfile.NamedTemporaryFile(dir="/dev/shm", buffering=0) as output:
        output.write(b"precious")
        error_of("prepare", "-s", write("(a / a)\n(b"), "-o", output.name)
        assert Path(output.name).read_text() == "precious"
