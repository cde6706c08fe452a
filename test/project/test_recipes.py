"""Each recipe from its data folder to its table, at a tiny size. Missing training sets are stood in for by dev sets."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import pytest
from support.commands import ROOT, slow

from sockeye_graph import read_graphs
from sockeye_graph.cli.flags.resolving import settle
from sockeye_graph.cli.flags.training_flags import build_parser
from sockeye_graph.experiments.file import Reader, from_python, load

PARSER = build_parser()
T5 = ROOT / "test/pretrained/plain"
LDC = "data/alignments/split/{0}/amr-release-2.0-alignments-{0}-{1}.txt"
BIO = "amr-bio/alignment-release-{}-bio.txt.gz"


def news(language):
    tests = {f"newstest{year}-en{language}.{side}.gz" for year in (2015, 2016) for side in ("en", language)}
    training = {
        f"news-commentary-v11.{language}-en.{side}.gz": f"wmt/newstest2015-en{language}.{side}.gz"
        for side in ("en", language)
    }
    return training | {name: f"wmt/{name}" for name in tests}


IWSLT14 = {
    f"{name}.{side}.gz": f"iwslt14-de-en/{real}.{side}.gz"
    for name, real in (("train", "valid"), ("valid", "valid"), ("test", "test"))
    for side in ("de", "en")
}
# For each recipe: the system to run, and its folder under the data, or else the files to link into a new one.
RECIPES = {
    "ldc2017t10": (
        "amr-s2s",
        {
            LDC.format(split, part) + ".gz": BIO.format(real)
            for split, part, real in (
                ("training", "a", "dev"),
                ("training", "b", "test"),
                ("dev", "a", "dev"),
                ("test", "a", "test"),
            )
        },
    ),
    "bio-amr": ("g2s-diameter", "amr-bio"),
    "multi30k": ("nmt-g2s-plus", "multi30k"),
    "news-commentary-en-de": ("nmt-g2s", news("de")),
    "news-commentary-en-cs": ("nmt-s2s", news("cs")),
    "wmt16-en-cs": ("graph2seq", news("cs")),
    "iwslt14-de-en": ("graph-noise-0.25", IWSLT14),
    "iwslt14-en-de": ("no-edge-weights", IWSLT14),
    "iwslt15-en-vi": (
        "graphseq2seq-variant",
        {
            f"{name}.{side}.gz": f"iwslt15-en-vi/{real}.{side}.gz"
            for name, real in (("train", "tst2012"), ("tst2012", "tst2012"), ("tst2013", "tst2013"))
            for side in ("en", "vi")
        },
    ),
}
TINY = "--size cpu --head 3 -- --max-updates 1 --num-embed 8 --rnn-num-hidden 8 --word-min-count 1 --beam-size 2"


def recipe(name, *arguments, status=0):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    result = subprocess.run(
        [ROOT / f"recipes/{name}.sh", *map(str, arguments)], capture_output=True, text=True, env=env
    )
    assert result.returncode == status, result.stderr
    return result


def rows(page, system):
    """The system's row in each table, by its columns' names."""
    tables = [[re.split(r" *\| *", line)[1:-1] for line in block.splitlines()] for block in page.split("\n\n")]
    return [dict(zip(table[0], row, strict=True)) for table in tables for row in table if row[:1] == [system]]


QUICK = ("ldc2017t10",)


@pytest.mark.parametrize("name", [pytest.param(n, marks=() if n in QUICK else pytest.mark.slow) for n in RECIPES])
def test_from_data_to_table(data, tmp_path, name):
    system, layout = RECIPES[name]
    if name.startswith(("news", "wmt", "iwslt")) and not (find_spec("en_core_web_sm") and find_spec("de_core_news_sm")):
        pytest.skip("spaCy's English and German models are not installed")
    folder = data / layout if isinstance(layout, str) else tmp_path / "data"
    for link, real in () if isinstance(layout, str) else layout.items():
        (folder / link).parent.mkdir(parents=True, exist_ok=True)
        (folder / link).symlink_to(data / real)
    arguments = folder, tmp_path / "work", "--systems", system, "--seeds", 1, *TINY.split()
    result = recipe(name, *arguments)
    [row], work = rows(result.stdout, system), tmp_path / "work"
    assert result.stdout == (work / "results.md").read_text()
    assert ("published" in row) == (name not in ("bio-amr", "multi30k"))
    assert len((work / f"{system}/seed1.test.txt").read_text().splitlines()) == 3

    # A model of one update scores about 0 whatever the table does, so the references stand in for its text.
    shutil.copy(work / "data/test.reference", work / f"{system}/seed1.test.txt")
    [row] = rows(recipe(name, *arguments).stdout, system)
    assert float(row["BLEU"]) == 100 > 10 > float(row["greedy BLEU"])
    assert "@-@" not in (work / "data/test.reference").read_text()


@pytest.mark.slow
def test_the_newer_systems_on_amr_and_trees(data, tmp_path):
    small = ["--size", "cpu", "--head", "3", "--seeds", "1", "--systems"]
    for split in ("training", "dev", "test"):
        link = tmp_path / f"ldc/data/amrs/split/{split}/amr-release-3.0-amrs-{split}-a.txt.gz"
        link.parent.mkdir(parents=True)
        link.symlink_to(data / BIO.format("dev"))
    for name, folder, system, flags in (
        ("ldc2017t10", tmp_path / "ldc", "graph-transformer", ("--num-embed", 8)),
        ("little-prince", data / "amr-little-prince", "t5-graph", ("--pretrained", T5)),
        ("multi30k", data / "multi30k", "graph-transformer", ("--num-embed", 8)),
    ):
        page = recipe(name, folder, tmp_path / name, *small, system, "--", "--max-updates", 1, *flags).stdout
        assert len(rows(page, system)) == 1 and ("LDC2020T02" in page) == (name == "ldc2017t10")


@pytest.mark.slow
def test_webnlg(data, tmp_path):
    systems = "s2s g2s"
    arguments = data / "webnlg-2017", tmp_path, "--size", "cpu", "--head", 3, "--seeds", 1, "--systems", systems
    arguments += "--", "--max-updates", 1, "--num-layers", 1, "--beam-size", 1
    page = recipe("webnlg", *arguments).stdout
    assert "Graformer" in page and all(len(rows(page, system)) == 2 for system in systems.split())
    references = [graph.text for graph in read_graphs(tmp_path / "data/test.source")]
    (tmp_path / "g2s/seed1.test.txt").write_text("\n".join(references) + "\n")
    scores, by_triples = rows(recipe("webnlg", *arguments).stdout, "g2s")
    assert (
        float(scores["seen"]) == float(scores["all"]) == 100 > 10 > float(scores["shuffled BLEU"])
        and float(by_triples["all"]) == 100
    )


@pytest.mark.slow
def test_dart(tmp_path):
    entry = {"tripleset": [["Ur", "MAYOR", "Ola"]], "annotations": [{"source": "synthetic", "text": "Ola leads Ur."}]}
    for split in ("train", "dev", "test"):
        (tmp_path / f"dart-v1.1.1-full-{split}.json").write_text(json.dumps([entry] * 2, indent=1))
    flags = "--seeds", 1, "--systems", "t5", "--", "--max-updates", 1, "--pretrained", T5
    assert len(rows(recipe("dart", tmp_path, tmp_path / "work", *flags).stdout, "t5")) == 2


@pytest.mark.slow
def test_seeds_ensembles_and_going_on(data, tmp_path):
    arguments = (
        data / "amr-little-prince",
        tmp_path,
        "--systems",
        "amr-g2s g2s-copy",
        "--seeds",
        2,
        "--jobs",
        2,
        *TINY.split(),
    )
    first = recipe("little-prince", *arguments).stdout
    single, ensemble = rows(first, "g2s-copy")
    assert float(ensemble["parameters"][:-1]) == pytest.approx(2 * float(single["parameters"][:-1]), abs=0.011)
    assert single["p (BLEU)"] and "±" in single["over seeds"]
    (tmp_path / "amr-g2s/seed2.test.txt").unlink()
    again = recipe("little-prince", *arguments)
    assert again.stdout == first and again.stderr.count("is done") == 1
    assert (
        "trained with batch_size unset, not 2"
        in recipe("little-prince", *arguments, "--batch-size", 2, status=1).stderr
    )


@pytest.mark.slow
def test_a_recipe_takes_the_users_systems(data, tmp_path, write):
    mine = write("systems:\n  mine: {base: amr-g2s, graph_activation: tanh}\n", "mine.yaml")
    arguments = data / "amr-little-prince", tmp_path / "work", "--with", mine, "--systems", "amr-g2s mine", "--seeds", 1
    assert rows(recipe("little-prince", *arguments, *TINY.split()).stdout, "mine")[0]["p (BLEU)"]
    assert "graph_activation: tanh" in (tmp_path / "work/mine/seed1/args.yaml").read_text()


@pytest.mark.parametrize("path", sorted(ROOT.glob("recipes/*.yaml")), ids=lambda path: path.stem)
def test_each_system_of_each_recipe_has_sound_options(path, tmp_path):
    kind = "".join(re.findall(r"systems/(\w+)\.yaml", path.read_text()))
    for size in (
        (".yaml", ".cpu.yaml", "-large.cpu.yaml") if kind == "amr" else (".yaml", ".cpu.yaml")[: 1 + bool(kind)]
    ):
        reader = Reader(lambda name: False, (), tmp_path)
        files = [ROOT / f"recipes/systems/{kind}{end}" for end in (".yaml", size) if kind]
        for file in (*files, path):
            reader.add(load(file.read_bytes(), str(file)))
        reader.add(from_python({"data": dict.fromkeys(["train", "dev", "test"], "."), "also": {"shuffled": {}}}))
        for system in reader.experiment().systems:
            given = PARSER.convert({name: item.plain() for name, item in system.options.items()})
            settle(
                PARSER, given, {}, given.get("preset") or ("pretrained" if "pretrained" in given else "triples"), None
            )


def test_two_recipes_at_once_prepare_the_data_once(data, tmp_path):
    """Both then stop at the unknown system."""
    arguments = "little-prince", data / "amr-little-prince", tmp_path, "--systems", "unknown"
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(recipe, *arguments, status=2) for _ in range(2)]
    assert "".join(job.result().stderr for job in jobs).count("== preparing") == 3
    assert len((tmp_path / "data/train.target").read_text().splitlines()) == 1274


def test_a_work_folder_serves_only_its_own_data(tmp_path):
    def outcome(name, *flags, status):
        return recipe(name, tmp_path, tmp_path / "work", "--systems", "unknown", *flags, status=status).stderr

    bank = "# ::snt Yes .\n(y / yes)\n"
    for split in ("training", "dev", "test"):
        for name in (f"amr-bank-struct-v1.6-{split}.txt", f"alignment-release-{split}-bio.txt"):
            (tmp_path / name).write_text(bank)
    assert "no system unknown" in outcome("little-prince", status=2)
    assert "train.source was made from" in outcome("bio-amr", status=1)
    assert "train.source was made from" in outcome("little-prince", "--head", 1, status=1)
    dev = tmp_path / "amr-bank-struct-v1.6-dev.txt"
    dev.write_text(bank.replace("Yes", "No"))
    assert "dev.source was made from" in outcome("little-prince", status=1)
    dev.unlink()
    dev.with_suffix(".txt.gz").write_bytes(gzip.compress(bank.encode()))
    assert "no system unknown" in outcome("little-prince", status=2)


def test_missing_files_are_named(tmp_path):
    message = recipe("iwslt15-en-vi", tmp_path, tmp_path / "work", status=1).stderr
    assert f"{tmp_path}/train.vi" in message and f"{tmp_path}/tst2013.en" in message and "https://" in message


@pytest.mark.parametrize("name", ["e2e", *slow("webnlg-2020-en", "webnlg-2020-ru")])
def test_one_model_with_and_without_planning(tmp_path, name):
    language, files = name[-2:], ["train-fixed.no-ol.csv", "devel-fixed.no-ol.csv", "test-fixed.csv"]
    content = 'mr,ref\n"name[Ur], mayor[Ola]",Ola leads Ur.\n'
    if name != "e2e":
        test = f"test/rdf-to-text-generation-test-data-with-refs-{language}"
        files = [f"{language}/{each}.xml" for each in ("train/a", "dev/a", test)]
        entry = f'<mtriple>Ur | mayor | Ola</mtriple><lex lang="{language}">Ola leads Ur.</lex>'
        content = f'<entries><entry category="City">{entry}</entry></entries>'
    for file in files:
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text(content)
    flags = "--max-updates", 1, "--beam-size", 1, *(["--pretrained", T5] if language == "en" else [])
    page = recipe(name, tmp_path, tmp_path / "work", *flags).stdout
    assert "planned BLEU" in page and re.search(r"\| +BLEU \d", page)
    assert "Ola" in next(tmp_path.glob("work/*/seed1.planned.txt")).read_text()
