"""The commands of a wording, and long jobs."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook
from support.commands import ROOT, error_of, run, spawn

from sockeye_graph.facts.generation.generator import Generator

MODEL = ROOT / "test/models/unfinished-2/graph-transformer"
TABLE = "id,name,mayor,rooms\n1,Ur,Ola,1\n2,=Orsk,007,20\n"


def test_the_draft_that_is_applied_is_the_one_that_is_written(write, tmp_path):
    table, wording = write(TABLE), tmp_path / "wording.yaml"
    run("word", "-i", table, "-o", wording)
    drafted, applied = run("translate", "-i", table), run("translate", "-i", table, "--wording", wording)
    assert drafted.lines == applied.lines and applied.lines[0] == "Ur has 1 room, and its mayor is Ola."
    assert "4 facts in 2 texts. No check reads" in applied.err and "doubtful" not in applied.err
    assert "may hold corrections" in error_of("word", "-i", table, "-o", wording, status=2)
    run("word", "-i", write("name,river\nUr,Osk\n"), "-o", wording, "--wording", wording)
    assert "river:" in wording.read_text() and "mayor:" in wording.read_text()


def test_json_has_a_models_fields_with_spans_and_sources(write):
    [ours, _], [models, _] = (
        run("translate", "-i", write(TABLE), "--output-type", "json", *m).objects for m in ([], ["-m", MODEL])
    )
    assert ours.keys() == models.keys() and ours["facts"][0].keys() == models["facts"][0].keys()
    assert (ours["id"], ours["checks"], ours["facts"][0]["source"]) == ("1", [], "frame")
    for result in (ours, models):
        assert result["translation"][slice(*result["facts"][0]["value_span"])] == "Ola"


def test_a_wording_needs_no_mxnet_and_no_hub(write):
    code = "import sys; from sockeye_graph.cli.translate import main; main(sys.argv[1:]); print(*sys.modules)"
    flags = "-i", write(TABLE), "--wording", write("skip: rooms", "wording")
    lines = subprocess.check_output([sys.executable, "-c", code, *flags], text=True).splitlines()
    assert lines[0] == "The mayor of Ur is Ola." and {"mxnet", "huggingface_hub", "inflect"}.isdisjoint(
        lines[-1].split()
    )


def test_a_flag_of_the_search_is_for_a_model(write):
    flags = "-i", write(TABLE), "--wording", write("wording: 1", "wording")
    assert "--beam-size is for a model" in error_of("translate", *flags, "--beam-size", 2, status=2)
    assert "need a model of their own" in error_of("translate", "-i", write("(a / b)"))


@pytest.mark.parametrize("has_wording", [False, True])
def test_every_row_of_a_long_table_comes_back(write, tmp_path, has_wording):
    table = write("name,rooms\n" + "".join(f"T{n},{n}\n" for n in range(2500)), "in.csv")
    run(
        "translate",
        "-i",
        table,
        "-o",
        tmp_path / "out.csv",
        *["--wording", write("wording: 1", "wording")] * has_wording,
    )
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[1:]
    assert [row[0] for row in rows] == [f"T{n}" for n in range(2500)] and all(row[0] in row[2] for row in rows)


def test_a_workbook_holds_text_as_text_and_the_same_bytes_each_time(write, tmp_path):
    for name in ("a.xlsx", "b.xlsx"):
        run("translate", "-i", write(TABLE), "-o", tmp_path / name)
    cells = list(load_workbook(tmp_path / "a.xlsx").active.iter_rows())[2]
    assert [(cell.value, cell.data_type) for cell in cells[:4]] == [(2, "n"), ("=Orsk", "s"), ("007", "s"), (20, "n")]
    assert cells[4].data_type == "s" and (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()


def test_bad_rows_stop_a_wording_or_keep_their_places(tmp_path):
    flags = "-i", ROOT / "test/cases/tables/bad-rows.csv", "-o", tmp_path / "out.csv"
    assert "--skip-invalid goes on" in error_of("translate", *flags) and not os.listdir(tmp_path)
    run("translate", *flags, "--skip-invalid")
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[1:]
    assert [(row[0], bool(row[4]), bool(row[5])) for row in rows[:5]] == [
        ("Lamp", True, False),
        *((name, False, True) for name in ("", "", "Desk", "Total")),
    ]


def test_a_bad_last_row_is_found_before_the_model_is_loaded(write, monkeypatch):
    monkeypatch.delattr(Generator, "load")
    message = error_of("translate", "-m", MODEL, "-i", write(TABLE + "3,,Ida,2\n"), "--chunk-size", 1)
    assert ":4 (graph 3)" in message and "--skip-invalid" in message


@pytest.mark.parametrize("name, flags", [("out.csv", []), ("out.txt", ["--sample", "--seed", 3, "--no-plan"])])
def test_a_stopped_job_goes_on_and_gives_the_same_bytes(write, tmp_path, monkeypatch, name, flags):
    table, calls, translate = (
        write("name,rooms\n" + "".join(f"Town {n},{n}\n" for n in range(6))),
        [],
        Generator.translate,
    )
    flags = "-m", MODEL, "-i", table, "--chunk-size", 2, *flags
    run("translate", *flags, "-o", tmp_path / f"whole-{name}")

    def stopping(generator, graphs):
        calls.append(graphs[0].nodes[0])
        if len(calls) == 3:
            raise KeyboardInterrupt
        return translate(generator, graphs)

    monkeypatch.setattr(Generator, "translate", stopping)
    run("translate", *flags, "-o", tmp_path / name, status=130)
    [journal] = tmp_path.glob(".*")
    assert not (tmp_path / name).exists() and journal.stat().st_mode & 0o077 == 0
    journal.write_bytes(journal.read_bytes() + b"cut short by a kill")
    assert "Went on" in run("translate", *flags, "-o", tmp_path / name).err
    assert calls == ["Town 0", "Town 2", "Town 4", "Town 4"] and not journal.exists()
    assert (tmp_path / name).read_bytes() == (tmp_path / f"whole-{name}").read_bytes()


def test_where_mxnet_does_not_install(write, tmp_path):
    if not (venv := os.environ.get("SOCKEYE_GRAPH_NEWER_VENV")):
        pytest.skip("SOCKEYE_GRAPH_NEWER_VENV is not set")

    def there(command, *flags):
        line = [Path(venv, "bin", f"sockeye-graph-{command}"), *flags]
        return subprocess.run(line, capture_output=True, text=True, cwd=tmp_path)

    table = write("name,mayor,dose\nUr,Ola,5\n")
    assert there("word", "-i", table, "-o", "wording").returncode == 0
    assert there("translate", "-i", table, "--wording", "wording", "-o", "texts").returncode == 0
    assert "1 right" in there("check", "-s", table, "-i", "texts", "--no-checker").stderr
    assert there("prepare", "-s", table).stdout == spawn("prepare", "-s", table, text=True).stdout
    assert "100.00" in there("evaluate", "-r", "texts", "-i", "texts").stdout
    for command, *flags in (("translate", "-m", "ready", "-i", table), ("train", "-s", table, "-vs", table, "-o", "m")):
        [line] = there(command, *flags).stderr.splitlines()
        assert "needs MXNet" in line


def test_an_empty_wording_file_is_refused(write):
    assert "is empty" in error_of("translate", "-i", write("name,area\nUr,5\n"), "--wording", write("\n", "a.yaml"))
