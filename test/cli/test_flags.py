"""Every flag of every command has a line in cases.txt, or is refused."""

import io
import json
import re
import shutil
from contextlib import redirect_stderr, redirect_stdout
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import portalocker
import pytest
from openpyxl import Workbook
from support.commands import ROOT, error_of, run

from sockeye_graph.cli import average, demo, export
from sockeye_graph.cli.flags import checking, evaluation, preparing, training_flags, translation, wording
from sockeye_graph.system import devices, runtime
from sockeye_graph.training.history import read_history

PARSERS = {
    "train": training_flags.build_parser(),
    "translate": translation.build_translate_parser(),
    "word": wording.build_parser(),
    "score": translation.build_score_parser(),
    "prepare": preparing.build_parser(),
    "evaluate": evaluation.build_parser(),
    "check": checking.build_parser(),
    "export": export.build_parser(),
    "demo": demo.build_parser(),
    "average": average.build_parser(),
}
TRAIN = "--source @bank.amr --validation-source @bank.amr --output @model-out --use-cpu"
BASES = {
    "train": f"{TRAIN} --num-embed 8 --word-min-count 1 --batch-size 4 --max-updates 2 --checkpoint-interval 2",
    "train without limits": TRAIN,
    "translate": "--models @first --input @dev.amr --output-type translation_with_score --use-cpu",
    "translate by a wording": "--input @table.csv",
    "word": "--input @table.csv",
    "score": "--model @first --source @bank.amr --use-cpu",
    "prepare": "--source @bank.amr",
    "evaluate": "--references @bank.amr --hypotheses @targets",
    "check": "--source @facts.jsonl",
    "export": "@first --output @model-out",
    "average": "@first --output @model-out",
}
REPLACED = ("--source", "--validation-source", "--input", "--references", "--hypotheses")  # not added to


class Case(NamedTuple):
    section: str
    context: str
    kind: str
    change: str


def read_cases():
    section = context = ""
    for line in Path(__file__).with_name("cases.txt").read_text().splitlines():
        if line.startswith("["):
            section = line[1:-1]
        elif line.startswith("context:"):
            context = line.removeprefix("context:")
        elif line and line[0] != "#":
            yield Case(section, context, *(("", line) if line[0] == "-" else line.split(" ", 1)))


CASES = list(read_cases())


@pytest.mark.parametrize("command", PARSERS)
def test_no_flag_lacks_a_case_or_a_refusal(command):
    parser = PARSERS[command]
    names = {flag: action.dest for action in parser._actions for flag in action.option_strings}
    shown = {names[case.change.split()[0]] for case in CASES if case.section.split()[0] == command}
    assert shown | set(getattr(parser, "refused", ())) | {"help"} == set(names.values())


@pytest.mark.parametrize("command", ["train", "translate", "score"])
def test_refused_flags_say_why(command):
    parser = PARSERS[command]
    for name, reason in parser.refused.items():
        action = parser.options[name]
        values = [] if action.nargs == 0 else [list(action.choices)[-1] if action.choices else "1"]
        assert error_of(command, parser.flag(name), *values, status=2).endswith(f"is not supported: {reason}")


def bank(subjects):
    named = '(p / person :name (n / name :op1 "Ada"))'
    entries = [
        (f"The {subject} sees Ada", f"(s / see-01 :ARG0 (a / {subject}) :ARG1 {named})")
        if number % 2
        else (f"{subject} naps", f"(s / nap-01 :ARG0 (a / {subject}))" if number else "(y / Yes)")
        for number, subject in enumerate(subjects.split())
    ]
    return "".join(f"# ::snt {text}\n# ::alt so {text}\n{amr}\n\n" for text, amr in entries)


ENTRY = '<entry category="Town"><mtriple>Ur | in | Iraq</mtriple><lex lang="en">a b</lex><lex lang="ru">c</lex></entry>'
FILES = {
    "bank.amr": bank("boy boy girl girl dog dog fox fox"),
    "more.amr": bank("cat cat cat cat cat dog cat cat"),
    "broken.amr": bank("boy boy girl") + "(b / broken\n",
    "targets": "the boy sees ADA\nso a fox naps\n" * 4,
    "nodes": "boy see\n" * 8,
    "edges": "(0,1,d) (1,0,r)\n" * 8,
    "parallel-edges": "(0,1,d) (0,1,default)\n" * 8,
    "trees": "# text = dogs bark\n1\tdogs\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tbark\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    * 8,
    "languages.xml": f"<entries>{ENTRY * 8}</entries>",
    "vocabulary.json": '{"<pad>": 0, "<unk>": 1, "<s>": 2, "</s>": 3, "boy": 4, "a": 5, "b": 6, "c": 7}',
    "edges.json": '{"more": 0}',
    "facts.jsonl": json.dumps(
        {"triples": [["Ur", "in", "Iraq"], ["Ur", "area", 5]], "text": "Ur is in Iraq. It has 5.", "alt": "a"}
    )
    + "\n",
    "table.csv": "name,mayor,story,text\nboy,dog,a b,the boy sees\nfox,girl,Ur is,a fox naps\n",
    "wording.yaml": "skip: [mayor]\n",
    "broken.csv": "name,mayor\nUr,Ola\nOrsk,Ida,5\n",
    "two.ttl": "@prefix : <http://example.org/> .\n:a :in :b . :c :in :d .",
    "two-texts": "Ur is old\nOrsk is new\n",
    "summary": "Ur is in Iraq, in Asia.\n",
    "one-text": "Ur is old.\n",
    "sentences": "The dog's bone is old.\n" * 8,
    "pieces": "un@@ un@@ un@@ do\n" * 8,
    "unknown": "x@@ y@@ z one two three\n" * 8,
    "few-words.json": '{"<pad>": 0, "<unk>": 1, "<s>": 2, "</s>": 3, "x@@": 4, "y@@": 5, "z": 6}',
    "avoided": "the\n",
    "training.yaml": "seed: 5\n",
    "search.yaml": "softmax_temperature: 3\n",
    "preparing.yaml": "lowercase: true\n",
}

MODELS = {
    "model": "--seed 7",
    "occupied": "--seed 7",
    "untrained": "--max-updates 0",
    "of-trees": "--source @trees --validation-source @trees",
    "of-triples": "--source @table.csv --validation-source @table.csv --preset small",
    "unknowing": "--target @unknown --validation-target @unknown --target-vocab @few-words.json --join-bpe --no-copy "
    "--initial-learning-rate 0.05 --max-updates 40 --checkpoint-interval 40",
}


class Runs:
    """Runs commands in a folder of small files, and tells what came of each."""

    def __init__(self, folder, models, banks):
        self.folder, self._outcomes = folder, {}
        for name, content in FILES.items():
            (folder / name).write_text(content)
        book = Workbook()
        for sheet, text in ((book.active, "the boy sees"), (book.create_sheet("Other"), "Ur is old")):
            for row in (["name", "mayor", "text"], [sheet.title, "dog", text], ["fox", "girl", "a fox naps"]):
                sheet.append(row)
        book.save(folder / "sheets.xlsx")
        for name, target in {"first": models[0], "second": models[1], "dev.amr": banks[1]}.items():
            (folder / name).symlink_to(target)
        (folder / "t5").symlink_to(ROOT / "test/pretrained")
        for name, flags in MODELS.items():
            run("train", *self.arguments(BASES["train"], f"--output @{name} {flags}"))
        for name in ("locked", "free"):
            (folder / name).mkdir()
        self._inputs = set(folder.iterdir())

    def arguments(self, base, flags):
        for flag in set(REPLACED) & set(flags.split()):
            base = re.sub(rf"{flag} \S+", "", base)
        if "ONLY" in flags:
            base, flags = re.sub(r"--models? \S+", "", base), flags.replace("ONLY", "")
        if "GPU" in flags:
            base, flags = base.replace("--use-cpu", ""), flags.replace("GPU", "")
        if re.search("--(init-from|preset)", flags):
            base = base.replace("--num-embed 8", "")
        return [str(self.folder / word[1:]) if word[0] == "@" else word for word in f"{base} {flags}".split()]

    def outcome(self, section, flags):
        if (section, flags) not in self._outcomes:
            self._outcomes[section, flags] = self._run(section.split()[0], self.arguments(BASES[section], flags))
        return self._outcomes[section, flags]

    def _run(self, command, arguments):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = import_module(f"sockeye_graph.cli.{command}").main(arguments)
        made = set(self.folder.iterdir()) - self._inputs
        results = {path.name: self._content(path) for path in made}
        for path in made:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        told = err.getvalue()
        return status, told if status else (bool(told), "Config[" in told), out.getvalue(), results

    def _content(self, path):
        """Of a model, not the files that merely record its flags."""
        if path.is_file():
            return sha256(path.read_bytes()).hexdigest()
        names = sorted(file.name for file in path.iterdir())
        if "params.best" not in names:
            return names
        history = [{k: v for k, v in row.items() if "perplexity" in k or "accuracy" in k} for row in read_history(path)]
        kind = json.loads((path / "graph.json").read_text())["source_format"]
        graphs = self.folder / {"conllu": "trees", "text": "trees", "webnlg": "table.csv"}.get(kind, "bank.amr")
        flags = "--output-type", "translation_with_score", "--max-output-length", 4, "--no-plan", "--use-cpu"
        texts = run("translate", "-m", path, "-i", graphs, *flags).out
        return names, history, texts, self._content(max(path.glob("params.0*")))


@pytest.fixture(scope="module")
def runs(tmp_path_factory, models, banks):
    return Runs(tmp_path_factory.mktemp("flags"), models, banks)


@pytest.fixture
def locked_gpu(runs, monkeypatch):
    """It is the processor in disguise."""
    monkeypatch.setattr(devices, "compute_capabilities", lambda: [(8, 0)])
    monkeypatch.setattr(devices, "is_cuda_build", lambda: True)
    monkeypatch.setattr("sockeye_graph.system.gpu_locks.gpu_uuid", lambda id: None)
    monkeypatch.setattr("mxnet.gpu", runtime.mx.cpu)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    with portalocker.Lock(runs.folder / "locked/sockeye.gpu0.lock"):
        yield


def marked(case):
    slow = pytest.mark.slow if case.section.startswith("train") else ()  # each trains a model
    return pytest.param(case, marks=slow, id=f"{case.section} {case.change}")


@pytest.mark.parametrize("case", [marked(case) for case in CASES if case.kind != ">"])
def test_effect(runs, case, request):
    if "en_core_web_sm" in case.context + case.change:
        pytest.importorskip("en_core_web_sm")
    if "--draw" in case.context and not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    if "--lock-dir" in case.context:
        request.getfixturevalue("locked_gpu")
    without, with_it = (runs.outcome(case.section, f"{case.context} {change}") for change in ("", case.change))
    assert (without[0] != 0, with_it[0] != 0) == (case.kind in ("!", "??"), "?" in case.kind), (without[1], with_it[1])
    assert (without == with_it) == (case.kind == "=")


def test_the_same_flags_give_the_same_outcome(runs):
    """Or else every case would pass."""
    assert runs.outcome("train", "--seed 13") == runs.outcome("train", " ")
