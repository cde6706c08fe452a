"""--pretrained, with a tiny random T5."""

import io
import json
import logging
import os
import shutil
import zipfile
from types import SimpleNamespace

import huggingface_hub.errors
import numpy as np
import pytest
import sentencepiece
from safetensors.numpy import load_file, save_file
from support.commands import NO_TRANSFORMER_DROPOUT, ROOT, assert_decodes, error_of, run, spawn
from support.samples import SAMPLES

from sockeye_graph import ModelError, SockeyeGraphError, Translator, read_graphs
from sockeye_graph.codec.t5_pieces import T5Pieces
from sockeye_graph.graphs.limits import Limits
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.pretrained.checkpoint import Checkpoint
from sockeye_graph.training import preparation
from sockeye_graph.training.history import read_history

T5 = ROOT / "test/pretrained/plain"


@pytest.mark.parametrize("name", ["amr", "conllu", "jsonl", "webnlg"])
def test_every_kind_of_graph_and_a_model_that_stands_alone(tune, write, tmp_path, name):
    source, target = shutil.copytree(T5, tmp_path / "t5"), write("a b\nc d\n", "target")
    tune(SAMPLES[name], "-t", target, "-vt", target, "--max-updates", 2, source=source)
    shutil.rmtree(source)
    run("export", tmp_path / "model", "-o", tmp_path / "model.zip")
    assert_decodes(2, tmp_path / "input", tmp_path / "model.zip")
    record = json.loads((tmp_path / "model/graph.json").read_text())["pretrained"]
    assert record["name"] == "t5" and record["revision"].startswith("sha256:")


def test_letters_that_t5_lacks_come_out_right(tune, tmp_path):
    text = "Łódź has 5 km² ☃"
    graph = {"nodes": ["Łódź"], "edges": [], "text": text}
    flags = "--max-updates 150 --checkpoint-interval 150 --initial-learning-rate 0.01 --no-freeze-embeddings"
    flags += f" {NO_TRANSFORMER_DROPOUT}"
    tune(json.dumps(graph), *flags.split(), "--no-graph-adapter")
    assert Translator(tmp_path / "model").translate([graph])[0].text == text


def test_an_amrs_values_are_read_spelled_and_checked_as_given(tune, tmp_path):
    tune("# ::snt 2 million in May\n(c / cat :quant 2000000 :time (d / date-entity :month 5))", "--max-updates", 1)
    [result] = Translator(tmp_path / "model").translate(read_graphs(tmp_path / "input"))
    assert {"2 million", "May"} <= set(result.nodes)
    assert [fact.object for fact in result.facts] == ["2000000", "5"]


def test_only_the_adapters_learn_in_a_frozen_model(tune, tmp_path):
    for updates in (0, 3):
        flags = "--freeze-pretrained", "--graph-adapter", "--max-updates", updates
        tune(SAMPLES["amr"], *flags, output=tmp_path / str(updates))
    before, after = (ModelFolder(tmp_path / name).parameters() for name in "03")
    changed = [name for name in before if (before[name] != after[name]).sum()]
    assert changed and all("adapter" in name for name in changed)


def test_it_resumes_exactly(tune, tmp_path):
    flags = "--checkpoint-interval", 2, "--learning-rate-scheduler-type", "plateau-reduce", "--max-updates"
    for name, updates in (("whole", 4), ("parts", 2), ("parts", 4)):
        tune(SAMPLES["amr"], *flags, updates, output=tmp_path / name)
    assert (tmp_path / "parts/params.best").read_bytes() == (tmp_path / "whole/params.best").read_bytes()


def test_forgetting_shapes_changes_no_result(tune, tmp_path, monkeypatch):
    from sockeye_graph.training.fast import module

    graphs = ({"nodes": ["a"] * size, "edges": [[0, 1, "x"]], "text": "b " * size} for size in (2, 6, 10, 14))
    corpus, bound, switch = "\n".join(map(json.dumps, graphs)), [], module.ForgettingModule.switch_bucket

    def counting(self, *arguments):
        switch(self, *arguments)
        bound[-1] = max(bound[-1], len(self._buckets))

    monkeypatch.setattr(module.ForgettingModule, "switch_bucket", counting)
    for kept in (99, 2):
        monkeypatch.setattr(module, "_KEPT_SHAPES", kept)
        bound.append(0)
        tune(corpus, "--batch-size", 1, "--max-num-epochs", 2, output=tmp_path / str(kept))
    assert bound[0] > bound[1] == 2
    assert (tmp_path / "2/params.best").read_bytes() == (tmp_path / "99/params.best").read_bytes()


def test_other_checkpoints_are_refused(tune, tmp_path):
    source = shutil.copytree(T5, tmp_path / "t5")
    (source / "model.safetensors").rename(source / "pytorch_model.bin")
    assert "only pickled weights" in tune(SAMPLES["amr"], source=source, status=1).err
    (source / "config.json").write_text('{"model_type": "pegasus"}')
    assert "the architecture pegasus" in tune(SAMPLES["amr"], source=source, status=1).err


def test_a_wrong_name_and_no_network(banks, tmp_path):
    flags = "-s", banks[1], "-vs", banks[1], "-o", tmp_path / "model", "--pretrained"
    assert "check the name" in error_of("train", *flags, "no such name")
    env = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    message = spawn("train", *flags, "google-t5/t5-small", env=env, text=True).stderr
    assert "cannot be reached" in message and "--revision df1b051c" in message


def as_tokenizer_json(folder, **changes):
    """Leaves the folder as transformers 5 saves it."""
    processor = sentencepiece.SentencePieceProcessor(str(folder / "spiece.model"))
    vocab = [[processor.id_to_piece(id), processor.get_score(id)] for id in range(len(processor))] + [
        ["<extra_id_0>", 0]
    ]
    added = [{"id": id, "content": vocab[id][0], "special": True} for id in (0, 1, 2, len(processor))]
    spaces = {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": "▁"}
    values = {"added_tokens": added, "normalizer": spaces, "model": {"type": "Unigram", "unk_id": 2, "vocab": vocab}}
    (folder / "tokenizer.json").write_text(json.dumps(values | changes))
    (folder / "spiece.model").unlink()


def test_tokenizer_json_gives_the_same_model(tune, tmp_path):
    as_tokenizer_json(source := shutil.copytree(T5, tmp_path / "t5"))
    for name, folder in (("json", source), ("pieces", T5)):
        tune(SAMPLES["amr"], "--max-updates", 1, source=folder, output=tmp_path / name)
    assert (tmp_path / "json/params.best").read_bytes() == (tmp_path / "pieces/params.best").read_bytes()


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"added_tokens": [{"id": 121, "content": "<sep>"}]}, "added tokens .<sep>"),
        ({"normalizer": {"type": "Lowercase"}}, "normaliser Lowercase"),
        ({"normalizer": {"type": "Replace", "pattern": {"String": "ß"}, "content": "ss"}}, "normaliser Replace"),
        ({"model": {"type": "BPE"}}, "a BPE tokeniser"),
    ],
)
def test_a_tokeniser_is_refused_before_the_weights_are_needed(tmp_path, changes, cause):
    as_tokenizer_json(source := shutil.copytree(T5, tmp_path / "t5"), **changes)
    (source / "model.safetensors").unlink()
    with pytest.raises(ModelError, match=cause):
        Checkpoint(str(source))


def test_special_ids_and_an_output_layer_that_differs(tmp_path):
    source = shutil.copytree(T5, tmp_path / "t5")
    config = json.loads((source / "config.json").read_text())
    (source / "config.json").write_text(json.dumps(config | {"decoder_start_token_id": 5, "eos_token_id": [7]}))
    arrays = load_file(source / "model.safetensors")
    save_file(arrays | {"lm_head.weight": -arrays["shared.weight"]}, source / "model.safetensors")
    weights = dict(Checkpoint(str(source)).weights([None] * 4))
    assert (weights["target_output_weight"] == -arrays["shared.weight"][[0, 2, 5, 7]]).all()


def test_byte_fallback_pieces_become_letters():
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["a cab 2"] * 9), model_writer=model, vocab_size=264, byte_fallback=True, minloglevel=2
    )
    pieces, words = T5Pieces(model.getvalue()), ["café", "a²", "<0xC3>"]
    tokens = [token for word in words for token in pieces.split(word)]
    assert "<0xC3>" in tokens and [word for word, _ in pieces.join(tokens)] == words


@pytest.mark.parametrize(
    "kind, status, cause",
    [
        ("HfHubHTTPError", 429, "too many requests"),
        ("HfHubHTTPError", 503, "unavailable"),
        ("GatedRepoError", 403, "gated"),
    ],
)
def test_the_hubs_refusals_are_told_apart(monkeypatch, kind, status, cause):
    def refuse(*arguments, **options):
        response = SimpleNamespace(status_code=status, headers={}, request=None)
        raise getattr(huggingface_hub.errors, kind)("refused", response=response)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    level = logging.getLogger("huggingface_hub").level
    with pytest.raises(SockeyeGraphError, match=cause):
        Checkpoint("some/model")
    assert logging.getLogger("huggingface_hub").level == level < logging.ERROR


def serve(monkeypatch, folder, status):
    """A hub that has the folder's files, and answers with a bare status for any other."""

    def download(name, file, **options):
        if (folder / file).exists():
            return str(folder / file)
        response = SimpleNamespace(status_code=status, headers={}, request=None)
        cause = huggingface_hub.errors.HfHubHTTPError("refused", response=response)
        raise huggingface_hub.errors.LocalEntryNotFoundError("not in the cache") from cause

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)


@pytest.mark.parametrize("status", [403, 429, 503])
def test_a_file_that_the_hub_refuses_is_not_taken_to_be_absent(monkeypatch, status):
    serve(monkeypatch, T5, status)
    with pytest.raises(SockeyeGraphError, match=str(status)):
        Checkpoint("some/model")


def test_a_mirror_may_lack_an_optional_file_or_the_whole_model(monkeypatch, tmp_path):
    serve(monkeypatch, T5, 404)
    assert Checkpoint("some/model").pieces == Checkpoint(str(T5)).pieces
    serve(monkeypatch, tmp_path, 404)
    with pytest.raises(ModelError, match="no such model"):
        Checkpoint("some/model")


def test_low_rank_training_leaves_t5_alone_and_its_merged_weights_score_the_same(tune, tmp_path, monkeypatch):
    monkeypatch.setattr("sockeye_graph.training.model.round_up", lambda *_: 999)  # so that training scores all pieces
    flags = "--low-rank", 2, "--initial-learning-rate", 0.05, "--max-updates"
    for updates in (0, 4):
        tune(SAMPLES["amr"], *flags, updates, output=tmp_path / str(updates))
    before, after = (ModelFolder(tmp_path / name).parameters() for name in "04")
    changed = [name for name in before if (before[name] != after[name]).sum()]
    assert all("adapter" in name or "_rank_" in name for name in changed)
    assert {name for name in before if "_rank_" in name} <= set(changed)

    graphs, codec = read_graphs(tmp_path / "input"), ModelFolder(tmp_path / "4").codec
    lengths = [len(codec.target_ids(codec.encode(codec.pipeline(g), Limits()), g.text, False)) + 1 for g in graphs]
    costs = Translator(tmp_path / "4", length_penalty_alpha=0).score(graphs)
    assert np.exp(sum(costs) / sum(lengths)) == pytest.approx(read_history(tmp_path / "4")[-1]["perplexity-val"], 1e-3)


def test_an_archive_without_its_base(tune, tmp_path):
    source = shutil.copytree(T5, tmp_path / "t5")
    tune(
        json.dumps({"triples": [["Ur", "has", "a"]], "text": "the ☃ has a"}),
        "--low-rank",
        2,
        "--max-updates",
        2,
        source=source,
    )
    run("export", tmp_path / "model", "-o", tmp_path / "small.zip", "--without-base")
    whole, joined = (ModelFolder(tmp_path / name).parameters() for name in ("model", "small.zip"))
    assert whole.keys() == joined.keys() and not any((whole[name] != joined[name]).sum() for name in whole)
    assert Translator(tmp_path / "small.zip").translate([[("Ur", "has", "b")]])[0].checks == ("values", "meaning")
    assert "params.best" not in zipfile.ZipFile(tmp_path / "small.zip").namelist()

    arrays = load_file(source / "model.safetensors")
    save_file(arrays | {"shared.weight": arrays["shared.weight"] + 1}, source / "model.safetensors")
    assert "not those that this model was trained on" in error_of(
        "translate", "-m", tmp_path / "small.zip", "-i", tmp_path / "input"
    )


def test_only_a_low_rank_model_can_leave_its_base_out(tmp_path):
    flags = ROOT / "test/models/format-2/t5", "-o", tmp_path / "small.zip", "--without-base"
    assert "was not trained with --low-rank" in error_of("export", *flags, status=2)


def test_a_short_output_layer_has_each_graphs_own_pieces(tune, tmp_path, monkeypatch):
    monkeypatch.setattr(preparation, "_SPARE_PIECES", 1)
    tune(json.dumps({"triples": [["a", "to", "a"]], "text": "a to"}), "--max-updates", 0)
    size = ModelFolder(tmp_path / "model").info.output_size
    translator = Translator(tmp_path / "model", plan=False, max_output_length=8, beam_size=2)
    graphs = [{"triples": [[name, "to", "a"]], "constraints": [name]} for name in ("Boris", "Chidi Farah")]
    together, apart = translator.translate(graphs), [translator.translate([graph])[0] for graph in graphs]
    assert size < 20 and "Boris" in together[0].text and "Chidi Farah" in together[1].text
    assert [(each.text, pytest.approx(each.score, 1e-4)) for each in together] == [(e.text, e.score) for e in apart]
