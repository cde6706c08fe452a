"""--pretrained, with a tiny random BART."""

import json
import shutil

import pytest
from support.commands import NO_TRANSFORMER_DROPOUT, ROOT, assert_decodes, error_of, run
from support.samples import SAMPLES
from tokenizers import Tokenizer, models, pre_tokenizers

from sockeye_graph import ModelError, Translator, read_graphs
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.pretrained.checkpoint import Checkpoint

BART = ROOT / "test/pretrained/bart"


@pytest.fixture
def tune(tune):
    return lambda *arguments, source=BART, **options: tune(*arguments, source=source, **options)


@pytest.mark.parametrize("name", ["amr", "conllu", "webnlg"])
def test_every_kind_of_graph_as_an_archive_and_in_an_ensemble(tune, write, tmp_path, name):
    target = write("a b\nc d\n", "target")
    tune(SAMPLES[name], "-t", target, "-vt", target, "--max-updates", 2)
    run("export", tmp_path / "model", "-o", tmp_path / "model.zip")
    assert_decodes(2, tmp_path / "input", tmp_path / "model.zip")
    graphs = read_graphs(tmp_path / "input")
    alone, together = (Translator([tmp_path / "model"] * count).score(graphs, ["a b", "c"]) for count in (1, 2))
    assert alone == pytest.approx(together, 1e-4)


def test_any_letter_comes_out_right(tune, tmp_path):
    graph = {"nodes": ["Łódź"], "edges": [], "text": "São ğ ☃"}
    flags = f"--max-updates 150 --checkpoint-interval 150 --initial-learning-rate 0.01 {NO_TRANSFORMER_DROPOUT}"
    tune(json.dumps(graph), *flags.split(), "--no-freeze-embeddings", "--no-graph-adapter")
    assert Translator(tmp_path / "model").translate([graph])[0].text == graph["text"]


def test_low_rank_training_resumes_exactly_and_leaves_bart_alone(tune, tmp_path):
    flags = "--low-rank", 2, "--checkpoint-interval", 2, "--learning-rate-scheduler-type", "plateau-reduce"
    for name, updates in (("start", 0), ("whole", 4), ("parts", 2), ("parts", 4)):
        tune(SAMPLES["amr"], *flags, "--max-updates", updates, output=tmp_path / name)
    assert (tmp_path / "parts/params.best").read_bytes() == (tmp_path / "whole/params.best").read_bytes()
    shutil.copytree(BART, tmp_path / "bart")
    run("export", tmp_path / "whole", "-o", tmp_path / "small.zip", "--without-base")
    before, after = (ModelFolder(tmp_path / name).parameters() for name in ("start", "small.zip"))
    changed = [name for name in before if (before[name] != after[name]).sum()]
    assert changed and all("adapter" in name or "_rank_" in name for name in changed)


def test_a_graph_past_its_positions_is_never_cut(tune, write, tmp_path):
    tune(json.dumps({"nodes": ["a"], "edges": [], "text": "a"}), "--max-updates", 0)
    long = write(json.dumps({"nodes": ["☃" * 20] * 12, "edges": []}), "long.jsonl")
    message = error_of("translate", "-m", tmp_path / "model", "-i", long)
    assert "long.jsonl:1" in message and "640" in message


def test_tokenizer_json_gives_the_same_pieces(tmp_path):
    source = shutil.copytree(BART, tmp_path / "bart", ignore=shutil.ignore_patterns("vocab.json", "merges.txt"))
    tokenizer = Tokenizer(models.BPE.from_file(str(BART / "vocab.json"), str(BART / "merges.txt")))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    tokenizer.save(str(source / "tokenizer.json"))
    assert Checkpoint(str(source)).pieces == Checkpoint(str(BART)).pieces


def test_a_mask_needs_no_embedding(tmp_path):
    source, ids = shutil.copytree(BART, tmp_path / "bart"), json.loads((BART / "vocab.json").read_text())
    (source / "vocab.json").write_text(json.dumps(ids | {"<mask>": 9999}))
    assert Checkpoint(str(source)).pieces == Checkpoint(str(BART)).pieces


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"activation_function": "swish"}, "activation swish"),
        ({"architectures": ["BartForSequenceClassification"]}, "writes no text"),
        ({"model_type": "mbart"}, "architecture mbart"),
    ],
)
def test_what_it_lacks_is_refused_by_name(tmp_path, changes, cause):
    (tmp_path / "config.json").write_text(json.dumps(json.loads((BART / "config.json").read_text()) | changes))
    with pytest.raises(ModelError, match=cause):
        Checkpoint(str(tmp_path))
