import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_python_examples_run_and_leave_logging_alone(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    check = "import logging; assert not logging.root.handlers and not logging.getLogger('sockeye').handlers"
    (tmp_path / "examples.py").write_text("\n".join([*examples, check]))
    result = subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, capture_output=True, text=True)
    assert len(examples) >= 5 and (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_the_prepare_example_shows_real_output(write):
    amr, output = re.search(
        r"\$ echo '(.*)' \| sockeye-graph-prepare -s -\n(.*)", (ROOT / "docs/input.md").read_text()
    ).groups()
    assert run("prepare", "-s", write(amr)).lines == [output]


@pytest.mark.parametrize("page", ["README.md", "docs/facts.md"])
def test_a_page_opens_with_real_output(tmp_path, page):
    session = re.search(r"```console\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    (cat, table), *steps = re.findall(r"\$ (.*)\n((?:[^$].*\n)*)", session)
    (tmp_path / cat.split()[1]).write_text(table)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for command, shown in steps:
        assert subprocess.check_output(command, shell=True, cwd=tmp_path, env=env, text=True) == shown


def test_the_examples_of_wordings_show_real_output(write):
    blocks = re.findall(r"```(?:csv|yaml|text)\n(.*?)```", (ROOT / "docs/tables.md").read_text(), re.DOTALL)
    table, wording, texts, examples, suggested = blocks
    assert run("translate", "-i", write(table, "a.csv"), "--wording", write(wording, "a.yaml")).out == texts
    assert set(suggested.splitlines()) <= set(run("word", "-i", write(examples, "b.csv")).lines)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_plot_has_each_timed_row_of_the_results(tmp_path):
    quality = runpy.run_path(ROOT / "benchmarks/quality.py")
    table = "| system | reads | minutes | dev BLEU | BLEU |\n|-|-|-|-|-|\n| `a` | graph | 4 | 9 | **5.1** |\n"
    untimed = "| published | graph | | | 7 |\n| dev only | graph | 3 | 8 | |\n"
    page = f"# Results\n\n## One\n{table}{untimed}\n### Detail\n| system | 1 |\n|-|-|\n| a | 2 |\n\n## Other\n"
    assert quality["data_sets"](page) == {"One": [("a", "graph", 4, 5.1)]}

    panels = quality["data_sets"]((ROOT / "docs/results.md").read_text())
    quality["draw"](panels, tmp_path / "plot.png")
    assert list(panels) == ["AMR at the first paper's scale", "The Little Prince", "Multi30k"]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
