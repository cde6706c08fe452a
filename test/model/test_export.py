import shutil
import zipfile

import pytest
from support.commands import error_of, run

from sockeye_graph import Translator, read_graphs


@pytest.fixture
def archive(models, tmp_path):
    run("export", models[0], "-o", tmp_path / "model.zip")
    return tmp_path / "model.zip"


def test_an_archive_is_small_and_serves_as_the_folder_does(archive, models, banks, tmp_path):
    assert archive.stat().st_size < 1.1 * (models[0] / "params.best").stat().st_size
    assert run("translate", "-m", archive, "-i", banks[1]).out == run("translate", "-m", models[0], "-i", banks[1]).out
    run("train", "-s", banks[1], "-vs", banks[1], "-o", tmp_path / "tuned", "--init-from", archive, "--max-updates", 0)
    scores = (Translator(model).score(read_graphs(banks[1])) for model in (archive, tmp_path / "tuned"))
    assert next(scores) == pytest.approx(next(scores), abs=1e-3)


def test_a_member_outside_the_archive_is_refused(archive, banks):
    with zipfile.ZipFile(archive, "a") as file:
        file.writestr("../outside", "x")
    assert "points outside" in error_of("translate", "-m", archive, "-i", banks[1])


def test_a_member_that_would_swell_is_refused(banks, tmp_path):
    with zipfile.ZipFile(tmp_path / "model.zip", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("graph.json", b" " * 30_000_000)
    assert "past the limit" in error_of("translate", "-m", tmp_path / "model.zip", "-i", banks[1])


def test_half_an_archive(archive, banks):
    archive.write_bytes(archive.read_bytes()[:5000])
    assert "no whole zip archive" in error_of("translate", "-m", archive, "-i", banks[1])


def test_the_models_own_files_are_safe(models):
    assert "would overwrite an input" in error_of("export", models[0], "-o", models[0] / "config", status=2)


def test_a_runs_own_files_are_never_overwritten(models, banks):
    for name in ("run.json", "metrics", "args.yaml"):
        assert "would overwrite" in error_of("export", models[0], "-o", models[0] / name, status=2)
    for name in ("run.json", "metrics"):
        flags = "-m", models[0], "-i", banks[1], "--output-type", "json"
        assert "would overwrite" in error_of("translate", *flags, "-o", models[0] / name, status=2)


def test_an_archive_of_two_models(models, banks, tmp_path):
    archive = shutil.make_archive(tmp_path / "both", "zip", models[0].parent)
    assert "holds 2 models (1, 2)" in error_of("translate", "-m", archive, "-i", banks[1])


def test_an_average_needs_its_checkpoints(train, tmp_path):
    train("--keep-last-params", 1)
    assert "has 1 checkpoint" in error_of("average", tmp_path / "model", "-n", 4, "-o", tmp_path / "mean", status=2)
    assert not (tmp_path / "mean").exists()


def test_a_missing_edge_vocabulary(models, banks):
    assert "/no/such" in error_of("translate", "-m", models[0], "-i", banks[1], "--edge-vocab", "/no/such")
