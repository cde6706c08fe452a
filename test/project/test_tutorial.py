import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import ROOT
from support.samples import SAMPLES


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_its_steps_run_on_a_tiny_corpus(tmp_path):
    for name in ("train", "dev", "test", "val"):
        for suffix, text in (("amr", SAMPLES["amr"]), ("conllu", SAMPLES["conllu"]), ("de", "ein hund\nzwei hunde\n")):
            (tmp_path / f"{name}.{suffix}").write_text(text)
    page = (ROOT / "docs/tutorial.md").read_text()
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = re.sub(r"(?<=epochs)(:?) 12", r"\1 1", "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)))
    output = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=env, text=True)
    assert output.startswith(re.search(r'(\{"nodes".*)\.\.\.', page)[1])
    for header in re.findall(r"^\| system .*", page, re.MULTILINE)[1:]:
        assert header.replace(" ", "") in output.replace(" ", "")
    assert (tmp_path / "graphs/1.svg").exists() and any((tmp_path / "maps").iterdir())
    assert (tmp_path / "work/results.tex").exists()
