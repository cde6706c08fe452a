"""Small tables that are easily misread or misworded. Each gives the right output, or a message that names the cause."""

import json

import pytest
from support.commands import ROOT, run

FOLDER = ROOT / "test/cases/indexed"
CASES = [json.loads(line) for line in (FOLDER / "index.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = str(FOLDER / case["file"])
    for command in case["commands"]:
        result = run(*(part.replace("{file}", path) for part in command), status=case.get("status", 0))
    if "names" in case:
        assert case["names"] in result.err.replace(path, "").lower()
    else:
        assert all(part in result.out for part in case["has"]) and not any(part in result.out for part in case["lacks"])
