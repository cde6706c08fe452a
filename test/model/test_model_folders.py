import json
import os
import pickle
import shutil
from pathlib import Path

import pytest
from support.commands import ROOT, assert_decodes, error_of, run

from sockeye_graph import read_graphs
from sockeye_graph.encoders.registry import GRAPH_ENCODERS, SEQUENCE_ENCODERS
from sockeye_graph.facts.wording.rules import VERSION
from sockeye_graph.model.folder import CodecFiles
from sockeye_graph.model.info import FORMAT
from sockeye_graph.training.history import read_history

SAVED = sorted(path.parent for path in ROOT.glob("test/models/format-*/*/graph.json"))
FILES = ["graph.json", "config", "params.best", "vocab.src.0.json", "vocab.trg.0.json"]


@pytest.mark.parametrize("folder", SAVED, ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def test_models_of_every_released_format_give_their_output(folder):
    """These folders and their expected output must never be changed."""
    lines = run(
        "translate",
        "-m",
        folder,
        "-i",
        folder.parent / "input.amr",
        "--output-type",
        "translation_with_score",
    ).lines
    expected = (folder / "expected.txt").read_text().splitlines()
    for line, wanted in zip(lines, expected, strict=True):
        (score, text), (wanted_score, wanted_text) = line.split("\t"), wanted.split("\t")
        assert text == wanted_text and float(score) == pytest.approx(float(wanted_score), abs=0.002)


def test_the_current_format_has_a_model_for_each_encoder():
    names = {folder.name for folder in SAVED if folder.parent.name == f"format-{FORMAT}"}
    assert names == {*GRAPH_ENCODERS, *SEQUENCE_ENCODERS}
    assert any(ROOT.glob(f"test/models/unfinished-{FORMAT}/*.json"))


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_wordings_of_every_released_version_give_their_texts(version):
    folder = ROOT / f"test/models/wording-{version}"
    result = run("translate", "-i", folder / "input.csv", "--wording", folder / "lamps.yaml")
    assert result.lines == (folder / "expected.txt").read_text().splitlines()


@pytest.mark.parametrize("record", sorted(ROOT.glob("test/models/unfinished-*/*.json")), ids=lambda path: path.stem)
def test_unfinished_runs_of_every_released_format_go_on_as_they_did(record, tmp_path, monkeypatch):
    """The record has the validation perplexities that the release which began the run went on to."""
    monkeypatch.chdir(shutil.copytree(record.parent, tmp_path / "runs", symlinks=True))
    released = json.loads(record.read_text())
    assert "Resuming" in run("train", *released["flags"].split(), "-o", record.stem, "--max-updates", 6).err
    history = read_history(Path(record.stem))
    assert [row["perplexity-val"] for row in history] == pytest.approx(released["perplexities"], rel=1e-4)
    graphs = released["flags"].split()[released["flags"].split().index("-s") + 1]
    assert_decodes(len(read_graphs(graphs)), graphs, record.stem)
    assert not Path(record.stem, "prepared_data").exists()
    assert "Resuming" in run("train", *released["flags"].split(), "-o", record.stem, "--max-updates", 7).err


@pytest.fixture
def folder(models, tmp_path):
    return shutil.copytree(models[0], tmp_path / "copy")


@pytest.mark.parametrize("damage", ["missing", "half", "empty"])
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_named(folder, banks, name, damage):
    path = folder / name
    if damage == "missing":
        path.unlink()
    else:
        os.truncate(path, path.stat().st_size // 2 * (damage == "half"))
    assert str(path) in error_of("translate", "-m", folder, "-i", banks[1])


def edit_info(folder, **changes):
    path = folder / "graph.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("name", ["bpe.model", "vocab.src.0.json", "graph.json"])
def test_another_models_file_is_named(train, banks, write, tmp_path, name):
    train("--target-bpe", 9)
    train("--target-bpe", 5, "--lowercase", "-s", banks[1], output=tmp_path / "other")
    shutil.copy(tmp_path / "other" / name, tmp_path / "model")
    assert f"{name} is damaged, or does not belong" in error_of("translate", "-m", tmp_path / "model", "-i", banks[1])


@pytest.mark.parametrize("name", ["bpe.model", "vocab.src.0.json", "graph.json"])
def test_a_folder_without_a_manifest_is_held_to_its_parameters(tmp_path, name):
    released = ROOT / "test/models/format-1"
    folder = shutil.copytree(released / "graph-seq", tmp_path / "model")
    shutil.copy(ROOT / "test/models/unfinished-1" / ("ggnn" if name == "graph.json" else "graph-seq") / name, folder)
    assert "does not belong" in error_of("translate", "-m", folder, "-i", released / "input.amr")


def test_a_newer_format(folder, banks):
    edit_info(folder, format=99, novelty=True)
    assert "upgrade" in error_of("translate", "-m", folder, "-i", banks[1])


def test_the_config_runs_no_code(folder, banks, tmp_path):
    (folder / "config").write_text(f"!!python/object/apply:os.mkdir ['{tmp_path}/ran']")
    assert "damaged" in error_of("translate", "-m", folder, "-i", banks[1])
    assert not (tmp_path / "ran").exists()


def test_the_parsers_name_imports_nothing(folder, write):
    pytest.importorskip("spacy")
    edit_info(folder, parser="pytest", source_format="text")
    assert "not installed" in error_of("translate", "-m", folder, "-i", write("some words"))


@pytest.mark.parametrize("name", ["rng.pkl", "training.pkl", "scheduler.pkl", "mx_optimizer_last.pkl", "bucket.pkl"])
def test_resuming_runs_no_code(train, tmp_path, name):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    train()
    (tmp_path / "model/training_state" / name).write_bytes(pickle.dumps(Payload()))
    assert "damaged" in train("--max-updates", 5, status=1).err
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("model", "read"),
    [("format-4/t5", "3"), ("format-5/ggnn", "month_0"), ("format-5/t5", "March"), ("format-5/bart", "March")],
)
def test_a_model_reads_values_as_it_was_trained_to(write, model, read):
    [graph] = read_graphs(write("(d / date-entity :month 3)"))
    assert read in CodecFiles(ROOT / "test/models" / model).info.pipeline(graph).nodes
