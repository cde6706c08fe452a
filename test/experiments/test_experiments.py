"""From a file of systems to a table, whatever happens on the way."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean, stdev

import pytest
from support.commands import error_of, run

from sockeye_graph import GraphEncoder, evaluate, experiment, register_encoder
from sockeye_graph.experiments import slots
from sockeye_graph.system.devices import DeviceSettings

BANK = "".join(
    f"# ::snt the {a} sees the {b} now\n(s / see-01 :ARG0 (a / {a}) :ARG1 (b / {b}))\n\n"
    for a in ("cat", "dog", "fox")
    for b in ("hen", "owl")
)
HEAD = """data: {train: bank.amr, dev: bank.amr, test: bank.amr}
options: {max_num_epochs: 12, batch_size: 3, num_embed: 16, rnn_num_hidden: 16, initial_learning_rate: 0.03}
"""
TWO = f"""{HEAD}seeds: 2
systems:
  s2s: {{encoder: rnn, num_layers: 1:1}}
  g2s_1: {{graph_num_hidden: 16}}
"""
COMMAND = Path(sys.executable).with_name("sockeye-graph-experiment")


@pytest.fixture
def file(write):
    write(BANK, "bank.amr")
    return lambda text: write(text, "experiment.yaml")


def test_the_table_has_what_the_texts_score_and_only_what_is_missing_is_done(file, tmp_path):
    work, text = tmp_path / "work", TWO + "published: {g2s_1: '23.3', Other & Co: '1.0'}\n"
    result = run("experiment", file(text), "-o", work, "--jobs", 1)
    results = json.loads((work / "results.json").read_text())
    references = [line[len("# ::snt ") :] for line in BANK.splitlines() if line.startswith("#")]

    def bleu(name):
        return evaluate((work / name).read_text().splitlines(), references).bleu

    for row, ensemble in zip(results["systems"], results["ensembles"], strict=True):
        scores = [bleu(f"{row['name']}/seed{seed}.test.txt") for seed in (1, 2)]
        assert (row["bleu_mean"], row["bleu_deviation"]) == pytest.approx((fmean(scores), stdev(scores)))
        assert row["bleu"] == min(scores) == row["dev_bleu"] and max(scores) > 0
        assert ensemble["bleu"] == bleu(f"{row['name']}/ensemble2.test.txt")
        assert ensemble["parameters"] == 2 * row["parameters"]
    assert [row["bleu_p"] is None for row in results["systems"]] == [True, False]
    assert result.out == (work / "results.md").read_text() and "23.3" in result.out and r"Other \& Co" in result.out
    assert r"g2s\_1 & 2 &" in (work / "results.tex").read_text() and (work / "curves.png").exists()
    warnings = [line for line in result.err.splitlines() if line.startswith("warning")]
    assert len(warnings) == len({re.sub(r"\d|\(first in.*", "", line) for line in warnings})
    assert result.err.count("is done.") == 6

    assert not run("experiment", file(text), "-o", work, "--dry-run").lines
    more = run("experiment", file(TWO + "  new: {}\n"), "-o", work, "--dry-run", "--seeds", 3).lines
    assert {shlex.split(line)[-1] for line in more} == {
        *(f"{system}/{job}" for system in ("s2s", "g2s_1", "new") for job in ("seed3", "ensemble3")),
        *("new/seed1", "new/seed2"),
    }
    assert "must wait for" in error_of("experiment", *shlex.split(more[-1])[1:])
    changed = file(TWO.replace("graph_num_hidden: 16", "graph_num_hidden: 8"))
    assert "g2s_1/seed1 was trained with graph_num_hidden 16, not 8" in error_of("experiment", changed, "-o", work)
    trained = (work / "s2s/seed1/params.best").stat().st_mtime_ns
    run("experiment", file(TWO + "search: {max_output_length: 2}\n"), "-o", work, "--job", "s2s/seed1")
    assert bleu("s2s/seed1.test.txt") == 0 and (work / "s2s/seed1/params.best").stat().st_mtime_ns == trained
    (tmp_path / "bank.amr").write_text(BANK.replace("cat", "rat"))
    assert "other training data" in error_of("experiment", file(TWO), "-o", work)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("system: {a: {}}", ":3: an experiment has no key system (did you mean systems?)"),
        ("systems:\n  a: {}\n  b:\n    num_layer: 2", ":6: unknown option num_layer (did you mean num_layers?)"),
        ("systems:\n  a: {encoder: my-gat}", ":4: bad value 'my-gat' for encoder"),
        ("systems:\n  a:\n    encoder: rnn\n    highway_layers: 2", ":6: a: --highway-layers"),
        ("systems:\n  a: {}\n  a: {}", ":5: a comes twice"),
        ("systems:\n  ../a: {}", ":4: '../a' cannot name a folder"),
        ("systems:\n  a: {base: a}", ":4: base must name another system"),
        ("systems:\n  a: {seed: 3}", ":4: seed cannot be set here"),
        ("systems:\n  a: {graph_noise: [0.5, 2]}", ":4: bad value '2' for graph_noise"),
        ("systems: {a: {}}\nsearch: {beam_size: 0}", ":4: bad value '0' for beam_size"),
        ("systems: {a: {}}\nsearch: {plan: true}", ":4: the table is of the models' own texts"),
        ("systems: {a: {}}\nscoring: {protocol: webnlg, tokenize: none}", ":4: --tokenize cannot"),
        ("systems: {a: {}}\nseeds: many", ":4: seeds is how many"),
        ("systems: {a: {}}\nalso: {b: {source: absent.amr}}", "absent.amr does not exist"),
        ("systems: {a: {}", "not valid YAML"),
        ("systems: &s {a: *s}", "an anchor holds itself"),
        ("", "there is no system"),
    ],
)
def test_a_mistake_is_one_line_before_anything_is_written(file, tmp_path, lines, message):
    assert message in error_of("experiment", file(HEAD + lines), "-o", tmp_path / "work", status=2)
    assert not (tmp_path / "work").exists()


def test_bad_data_is_found_first(file, write, tmp_path):
    write(BANK + "(s / see-01", "bad.amr")
    for split in ("train", "test"):
        text = HEAD.replace(f"{split}: bank", f"{split}: bad") + "systems: {a: {}}"
        assert "bad.amr:19" in error_of("experiment", file(text), "-o", tmp_path / "work")


def test_a_list_is_a_sweep(file, tmp_path):
    text = f"{HEAD}systems:\n  a: {{graph_noise: [0.1, 0.2]}}\n  b: {{copy: [true, false], num_layers: [1:1]}}\n"
    lines = run("experiment", file(text), "-o", tmp_path / "work", "--dry-run").lines
    names = ["a-0.1", "a-0.2", "b-copy-num-layers-1:1", "b-no-copy-num-layers-1:1"]
    assert [line.split()[-1] for line in lines] == [f"{name}/seed1" for name in names]


def test_a_failed_run_stops_no_other_and_a_notebooks_encoder_is_known(file, tmp_path, monkeypatch):
    @register_encoder("broken")
    class Broken(GraphEncoder):
        def forward(self, embeddings, graphs):
            return 1 / 0

    from sockeye_graph.encoders.registry import GRAPH_ENCODERS

    monkeypatch.setitem(GRAPH_ENCODERS, "broken", GRAPH_ENCODERS.pop("broken"))
    options = {"max_updates": 1, "num_embed": 8, "num_layers": (1, 1)}
    data = dict.fromkeys(["train", "dev", "test"], tmp_path / "bank.amr")
    systems = {"mine": {"encoder": "broken", "seeds": 2}, "g2s": {}}
    results = experiment({"data": data, "options": options, "systems": systems}, tmp_path / "work", jobs=2)
    assert [row["name"] for row in results["systems"]] == ["g2s"] and len(results["failures"]) == 3
    assert results["failures"]["mine/seed1"] == "ZeroDivisionError: division by zero"


@pytest.mark.slow
def test_two_runners_share_a_folder_and_go_on_after_a_kill(file, tmp_path):
    def start(work):
        line = [COMMAND, file(TWO), "-o", tmp_path / work, "--jobs", "2"]
        return subprocess.Popen(
            line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, start_new_session=True
        )

    def texts(work):
        return {str(path.relative_to(tmp_path / work)): path.read_text() for path in (tmp_path / work).glob("*/*.txt")}

    killed = start("shared")
    while not any(tmp_path.glob("shared/*/seed1/params.00002")):
        time.sleep(0.02)
    os.killpg(killed.pid, signal.SIGKILL)
    runners = [start("shared"), start("shared")]
    said = "".join(runner.communicate()[1] for runner in runners)
    assert [runner.returncode for runner in runners] == [0, 0] and said.count("is done") == 6
    assert start("alone").wait() == 0 and texts("alone") == texts("shared")


def test_jobs_share_the_gpus_that_the_experiment_has_locked(tmp_path, monkeypatch):
    from contextlib import ExitStack

    import portalocker

    monkeypatch.setattr(DeviceSettings, "may_take_a_gpu", lambda _: True)
    monkeypatch.setattr(slots, "compute_capabilities", lambda: [(8, 0)] * 3)
    monkeypatch.setattr("sockeye_graph.system.gpu_locks.gpu_uuid", lambda id: None)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    with portalocker.Lock(tmp_path / "sockeye.gpu1.lock"), ExitStack() as stack:
        taken = slots.slots_for(DeviceSettings(lock_dir=str(tmp_path)), 4, 9, 1, stack)
        assert [slot.devices for slot in taken] == [
            {"device_ids": [id], "disable_device_locking": True} for id in (0, 2)
        ] * 2
        with pytest.raises(portalocker.LockException):
            portalocker.Lock(tmp_path / "sockeye.gpu2.lock", fail_when_locked=True).acquire()
