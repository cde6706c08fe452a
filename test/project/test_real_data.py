import gzip
import json
import re
import shutil

import pytest
from support.commands import ROOT, TINY, run

from sockeye_graph import read_graphs
from sockeye_graph.cli.flags import presets
from sockeye_graph.graphs.transforms.alignments import align
from sockeye_graph.graphs.transforms.anonymize import anonymize

BIO_DEV = "amr-bio/alignment-release-dev-bio.txt.gz"
JAMR = "amr-little-prince/amr-bank-struct-v1.3.jamr-aligned.txt.gz"
WEBNLG_TEST = "webnlg-2017/test/testdata_with_lex.xml.gz"
COUNTS = {
    "amr-little-prince/amr-bank-struct-v1.6-training.txt.gz": 1274,
    "amr-little-prince/amr-bank-struct-v3.0.txt.gz": 1562,
    JAMR: 1562,
    BIO_DEV: 500,
    "ud/de_pud-ud-test.conllu.gz": 1000,
    "ud/en_ewt-ud-dev.conllu.gz": 2001,
    "beck2018-toy/val.en.tokdeps": 3,
    "webnlg-2017/dev": 872,
    WEBNLG_TEST: 1862,
}


@pytest.mark.parametrize("name", COUNTS)
def test_every_graph_is_read(data, name):
    assert len(run("prepare", "-s", data / name).lines) == COUNTS[name]


@pytest.mark.parametrize("name, share", [(BIO_DEV, 0.8), (JAMR, 0.7)])
def test_anonymising_touches_only_entities(data, name, share):
    """Each replaced span is spelled like its entity, or the file's own alignments point into it."""
    found = total = 0
    for graph in read_graphs(data / name):
        _, entities = anonymize(graph)
        mentions = align(graph.text, entities)
        total += len(entities)
        found += len({mention.entity.placeholder for mention in mentions})
        tokens = re.findall(r"<\w[^<>]*=[^<>]*>|\S+", graph.text)
        for start, end, entity in mentions:
            aligned = {tokens[index] for part in entity.aligned for index in part if index < len(tokens)}
            letters, name_letters = (re.sub(r"\W", "", text.lower()) for text in (graph.text[start:end], entity.value))
            words = {word for word in graph.text[start:end].split() if re.search(r"\w", word)}
            is_number = entity.kind in ("quantity", "day", "month") and len(words) == 1
            assert letters == name_letters or is_number or words <= set(" ".join(aligned).split()), graph.origin
    assert found / total > share


@pytest.mark.parametrize("system, figures", [("t5-small", (65.24, 45.58, 56.57)), ("bart-base", (63.02, 41.74, 53.36))])
def test_the_webnlg_protocol_gives_the_published_scores(data, system, figures):
    [output] = data.glob(f"webnlg-2017/outputs/{system}*")
    report = run("evaluate", "-r", data / WEBNLG_TEST, "-i", output, "--protocol", "webnlg", "--no-ter", "--json").out
    [scores] = json.loads(report)["systems"]
    assert (scores["seen"]["bleu"], scores["unseen"]["bleu"], scores["bleu"]) == pytest.approx(figures, abs=0.02)


def head(source, target, blocks, separator):
    target.write_text(separator.join(gzip.decompress(source.read_bytes()).decode().split(separator)[:blocks]) + "\n")
    return target


def small_corpus(data, folder, preset):
    if preset == "triples":
        source = sorted((data / "webnlg-2017/dev").glob("7*/*"))[0]
        return source, ["-s", source, "-vs", source]
    if preset.startswith(("amr", "pretrained", "low-rank")):
        source = head(data / "amr-little-prince/amr-bank-struct-v1.6-dev.txt.gz", folder / "source", 2, "\n\n")
        source.write_text((source.read_text() + "\n") * 2)
        return source, ["-s", source, "-vs", source]
    source = head(data / "multi30k/val.en.conllu.gz", folder / "source", 3, "\n\n")
    target = head(data / "multi30k/val.de.gz", folder / "target", 3, "\n")
    return source, ["-s", source, "-t", target, "-vs", source, "-vt", target]


QUICK = ("amr-g2s", "graphseq2seq", "small")


@pytest.mark.parametrize(
    "preset", [pytest.param(n, marks=() if n in QUICK else pytest.mark.slow) for n in presets.names()]
)
def test_every_preset_trains_and_translates_at_full_size(data, tmp_path, preset):
    source, flags = small_corpus(data, tmp_path, preset)
    flags += ["--pretrained", ROOT / "test/pretrained/plain"] if preset in ("pretrained", "low-rank") else []
    run("train", "--preset", preset, *flags, "-o", tmp_path / "model", "--max-updates", 2, "--checkpoint-interval", 2)
    assert len(run("translate", "-m", tmp_path / "model", "-i", source).lines) == len(read_graphs(source))
    shutil.rmtree(tmp_path / "model")


def test_g2s_plus_has_400_000_more_parameters_than_g2s(data, tmp_path):
    def parameters(preset):
        said = run(
            "train", "--preset", preset, *small_corpus(data, tmp_path, preset)[1], "-o", tmp_path / "x", "--dry-run"
        ).err
        return int(re.search(r"([\d,]+) parameters", said)[1].replace(",", ""))

    assert round((parameters("nmt-g2s-plus") - parameters("nmt-g2s")) / 1e6, 1) == 0.4


def test_the_first_papers_own_files(data, tmp_path):
    toy = data / "beck2018-toy"
    training = "-s", toy / "train.en.tok", "--source-graphs", toy / "train.en.deps", "-t", toy / "train.de.tok"
    validation = "-vs", toy / "val.en.tok", "--val-source-graphs", toy / "val.en.deps", "-vt", toy / "val.de.tok"
    run("train", *training, *validation, "--edge-vocab", toy / "edge_vocab.json", "-o", tmp_path, *TINY)
    assert json.loads((tmp_path / "graph.json").read_text())["edge_types"] == ["d", "r", "s"]
    joined = run("translate", "-m", tmp_path, "-i", toy / "val.en.tokdeps").lines
    assert len(joined) == 3
    assert (
        run("translate", "-m", tmp_path, "-i", toy / "val.en.tok", "--source-graphs", toy / "val.en.deps").lines
        == joined
    )


@pytest.mark.parametrize("output, figures", [("amazon.en", (53.98, 69.0)), ("bt5.ru", (51.63, 68.3))])
def test_the_protocol_of_2020_gives_the_published_scores(data, output, figures):
    files = "-r", data / f"webnlg-2020/{output[-2:]}/test", "-i", data / f"webnlg-2020/outputs/{output}.gz"
    [scores] = json.loads(run("evaluate", *files, "--protocol", "webnlg-2020", "--no-ter", "--json").out)["systems"]
    assert (scores["bleu"], scores["chrf"]) == pytest.approx(figures, abs=0.2)


@pytest.mark.slow
def test_a_bucket_that_ends_up_empty(data, tmp_path):
    bank = data / "amr-bio/alignment-release-dev-bio.txt.gz"
    flags = "--bucket-width 15 --num-embed 8 --graph-num-hidden 8 --rnn-num-hidden 8 --max-updates 1 --use-cpu"
    assert "Finished" in run("train", "-s", bank, "-vs", bank, "-o", tmp_path, *flags.split()).err
