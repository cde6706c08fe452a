import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import ROOT
from support.samples import TRIPLES


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_its_steps_run_on_a_tiny_corpus(tmp_path):
    for split in ("train", "dev"):
        (tmp_path / "webnlg" / split).mkdir(parents=True)
        (tmp_path / "webnlg" / split / "entries.xml").write_text(TRIPLES.replace("Town", "City"))
    page = (ROOT / "docs/tutorial.md").read_text()
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    outputs = []
    for language, program in (("sh", ["bash", "-ec"]), ("python", [sys.executable, "-c"])):
        script = "".join(re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL))
        outputs.append(subprocess.check_output([*program, script], cwd=tmp_path, env=env, text=True))
    commands, python = outputs
    assert commands.startswith(re.search(r'(\{"nodes".*)\.\.\.', page)[1]) and "BLEU all" in commands
    assert (tmp_path / "graphs/1.svg").exists() and any((tmp_path / "maps").iterdir())
    assert len(python.splitlines()) == 3 and "river" in python.splitlines()[-1]
