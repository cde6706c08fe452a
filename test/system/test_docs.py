import re
import subprocess
import sys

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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
