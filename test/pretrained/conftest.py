import pytest
from support.commands import ROOT, run


@pytest.fixture
def tune(write, tmp_path):
    def tune(corpus, *flags, source=ROOT / "test/pretrained/plain", output=tmp_path / "model", status=0):
        data = "-s", write(corpus), "-vs", tmp_path / "input", "-o", output
        return run("train", *data, "--pretrained", source, "--use-cpu", *flags, status=status)

    return tune
