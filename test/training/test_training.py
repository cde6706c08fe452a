import json
import logging
import os
import pty
import re
import subprocess

import numpy as np
import pytest
from support.commands import TINY, assert_decodes, error_of, installed, run, slow
from support.samples import SAMPLES

from sockeye_graph import Translator, read_graphs
from sockeye_graph.model.folder import ModelFolder
from sockeye_graph.training.history import read_history


@pytest.mark.parametrize(
    "flags",
    [
        *(f"--encoder {name}" for name in ("graph-lstm", "graph-seq", "graph-seq-split", "rnn")),
        "--no-levi --no-anonymize --no-copy --graph-position-embed 0",
        "--graph-depth diameter --graph-noise 0.2 --sequence-noise 0.2",
        "--target-bpe 20 --lowercase",
        "--optimized-metric chrf --decode-and-evaluate 3",
        "--encoder graph-transformer --subword-nodes --target-bpe 20",
        "--encoder graph-lstm --subword-nodes --target-bpe 20 --placeholders",
        "--target-bpe 1000000000000",
        *slow(  # Sockeye's own
            *(f"--rnn-attention-type {kind}" for kind in ("mlp", "dot", "fixed", "location", "coverage")),
            "--rnn-attention-type mhdot --rnn-attention-mhdot-heads 2",
            "--rnn-attention-type dot --rnn-attention-use-prev-word",
            "--encoder transformer",
            "--encoder cnn",
            "--encoder cnn --cnn-kernel-width 1:2",
            "--batch-type word --batch-size 100 --update-interval 2",
            "--weight-tying --weight-tying-type src_trg_softmax --pad-vocab-to-multiple-of 16",
            "--length-task ratio --metrics perplexity accuracy --optimized-metric accuracy",
            "--fixed-param-strategy all_except_decoder --gradient-clipping-type norm",
            "--optimizer eve",
        ),
    ],
)
def test_options_learn_and_translate(train, banks, tmp_path, flags):
    """That each flag has an effect is shown in test/flags."""
    train("--max-updates", 12, "--checkpoint-interval", 3, "--initial-learning-rate", 0.02, *flags.split())
    first, *_, last = (row["perplexity-val"] for row in read_history(tmp_path / "model"))
    assert last < 0.95 * first
    translator = Translator(tmp_path / "model", max_output_length=5)
    assert len({round(result.score, 5) for result in translator.translate(read_graphs(banks[1]))}) > 1


@pytest.mark.parametrize("decoder", ["transformer", "cnn"])
def test_other_decoders_attend_and_ignore_the_batch(banks, tmp_path, decoder):
    flags = "--num-embed", 16, "--max-updates", 10, "--decoder", decoder, "--bucket-width", 20
    run("train", "-s", banks[0], "-vs", banks[1], "-o", tmp_path, *flags)
    translator, graphs = Translator(tmp_path), read_graphs(banks[1])[:4]
    for graph, translation in zip(graphs, translator.translate(graphs), strict=True):
        np.testing.assert_allclose(translation.attention.sum(axis=1), 1, atol=1e-4)
        assert translation.text and translator.translate([graph])[0].text == translation.text


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_trains_and_translates(write, tmp_path, name):
    source, target = write(SAMPLES[name]), write("a b c d e f\na b c d e f\n", "target")
    flags = "--num-embed", 8, "--max-updates", 2, "--use-cpu"
    run("train", "-s", source, "-t", target, "-vs", source, "-vt", target, "-o", tmp_path / "model", *flags)
    assert_decodes(2, source, tmp_path / "model")


def test_it_checkpoints_every_epoch_stops_early_and_says_little(banks, tmp_path):
    flags = "--num-embed 8 --rnn-num-hidden 8 --graph-num-hidden 8 --initial-learning-rate 0.1 --bucket-width 20"
    result = run("train", "-s", banks[1], "-vs", banks[0], "-o", tmp_path, *flags.split())
    history = read_history(tmp_path)
    assert [row["epoch"] for row in history] == list(range(1, len(history) + 1)) and history[-1]["converged"]
    best = 1 + np.argmin([row["perplexity-val"] for row in history])
    assert (tmp_path / "params.best").resolve().name == f"params.{best:05d}"
    assert not result.out and len(result.err.splitlines()) <= len(history) + 4
    assert "Validation-perplexity" in (tmp_path / "log").read_text()
    assert not (tmp_path / "prepared_data").exists()


def test_a_terminal_gets_a_progress_bar(banks, tmp_path):
    ours, theirs = pty.openpty()
    flags = "-s", banks[0], "-vs", banks[1], "-o", tmp_path, "--max-updates", 100, "--checkpoint-interval", 100
    process = subprocess.Popen(
        installed("train", *flags), stderr=theirs, env=os.environ | {"TQDM_NCOLS": "90", "TQDM_NROWS": "9"}
    )
    os.close(theirs)
    shown = b""
    try:
        while b"%|" not in shown:
            shown += os.read(ours, 1000)
    finally:
        process.kill()
        process.wait()
    assert b"checkpoint 1:" in shown


def test_validation_perplexity_counts_each_graph_once(train, banks, tmp_path):
    train("--no-copy", "--batch-size", 5, "--bucket-width", 2)
    scores = Translator(tmp_path / "model", length_penalty_alpha=0).score(graphs := read_graphs(banks[1]))
    tokens = sum(len(graph.text.split()) + 1 for graph in graphs)
    assert read_history(tmp_path / "model")[0]["perplexity-val"] == pytest.approx(
        np.exp(sum(scores) / tokens), rel=1e-4
    )


def test_validation_bleu_is_that_of_the_restored_text(banks, tmp_path):
    flags = "--num-embed 16 --rnn-num-hidden 32 --graph-num-hidden 16 --initial-learning-rate 0.02 --target-bpe 30"
    limits = "--optimized-metric bleu --max-updates 80 --checkpoint-interval 40"
    run("train", "-s", banks[0], "-vs", banks[1], "-o", tmp_path, *flags.split(), *limits.split())
    run("translate", "--no-plan", "-m", tmp_path, "-i", banks[1], "-o", tmp_path / "output")
    bleu = json.loads(run("evaluate", "-r", banks[1], "-i", tmp_path / "output", "--json").out)["systems"][0]["bleu"]
    first, last = (100 * row["bleu-val"] for row in read_history(tmp_path))
    assert first < last == pytest.approx(bleu)  # and so the last checkpoint won


def test_long_and_empty_pairs_are_counted(write, tmp_path):
    source = write("(a / a)\n(b / b :x c :y d)\n(c / c)\n(d / d)\n")
    target = write("x\nx\n\nx x x x\n", "target")
    flags = "-s", source, "-t", target, "-vs", source, "-vt", target, "-o", tmp_path / "model", *TINY
    messages = run("train", *flags, "--max-seq-len", 3).err
    assert "left out 1 pair with an empty target" in messages and "left out 2 of 3 training pairs" in messages


def test_graphs_without_targets(write, tmp_path):
    path = write("# ::snt a\n(a / a)\n\n(b / b)\n")
    assert f"{path}:4: " in error_of("train", "-s", path, "-vs", path, "-o", tmp_path / "model")


def test_saved_arguments_repeat_the_run(train, tmp_path):
    schedule = "--learning-rate-scheduler-type linear-decay --embed-init-sigma 2:0.02"
    train("--encoder", "rnn", "--optimizer-params", "beta1:0.5", *schedule.split())
    run("train", "--config", tmp_path / "model/args.yaml", "-o", tmp_path / "again")
    assert (tmp_path / "again/params.best").read_bytes() == (tmp_path / "model/params.best").read_bytes()


def test_a_dry_run_writes_nothing(train, tmp_path):
    assert "parameters" in train("--dry-run").err and not (tmp_path / "model").exists()


def test_averaged_checkpoints_translate(train, banks, tmp_path):
    train("--checkpoint-interval", 1)
    model = tmp_path / "model"
    originals = [path.read_bytes() for path in sorted(model.glob("params.0*"))]
    before = Translator(model).score(read_graphs(banks[1]))
    run("average", model, "-n", 3, "-o", model / "params.best")
    assert Translator(model).score(read_graphs(banks[1])) != before
    assert [path.read_bytes() for path in sorted(model.glob("params.0*"))] == originals


@pytest.mark.parametrize("name", ["100%", "[a]", "caf\udce9"])
def test_any_folder_name_keeps_the_checkpoints_that_are_asked_for(train, banks, tmp_path, name):
    train("--checkpoint-interval", 1, "--keep-last-params", 1, output=tmp_path / name)
    assert [path.name for path in (tmp_path / name).iterdir() if path.name.startswith("params.0")] == ["params.00004"]
    assert_decodes(12, banks[1], tmp_path / name)


def test_training_averages_its_best_checkpoints(train, tmp_path):
    train("--checkpoint-interval", 1, "--average-checkpoints", 2, "--keep-last-params", 1)
    folder = ModelFolder(tmp_path / "model")
    third, fourth = (folder.parameters(f"params.0000{number}") for number in (3, 4))
    for name, array in folder.parameters().items():
        np.testing.assert_allclose(array.asnumpy(), (third[name] + fourth[name]).asnumpy() / 2, atol=1e-7)


def test_the_last_checkpoint_may_be_preferred_to_a_better_one(train, write, tmp_path):
    """Validation has another text for the same graph, so that learning the first makes it worse."""
    one, other = (
        write(json.dumps({"nodes": ["a"], "edges": [], "text": text}), text) for text in ("a a a a", "b c d e")
    )
    flags = "-s", one, "-vs", other, "--checkpoint-interval", 1, "--initial-learning-rate", 0.001
    chosen = []
    for metric in ("perplexity", "last"):
        train(*flags, "--optimized-metric", metric, "--overwrite-output")
        chosen.append((tmp_path / "model/params.best").resolve().name)
    assert chosen[0] < chosen[1] == "params.00004"


def test_each_reference_is_a_training_pair(train, write):
    assert (
        "Training on 3 pairs"
        in train("-s", write(SAMPLES["webnlg"]), "-vs", write(SAMPLES["webnlg"]), "--preset", "small").err
    )


def test_a_shared_vocabulary_cannot_come_from_two_files(train, write):
    one, other = (write(json.dumps({"<pad>": 0, "<unk>": 1, "<s>": 2, "</s>": 3, word: 4}), word) for word in "ab")
    assert "differ" in train("--shared-vocab", "--source-vocab", one, "--target-vocab", other, status=2).err


def test_what_the_log_holds(train, tmp_path, monkeypatch):
    from sockeye_graph.training.trainer import Trainer

    def log(*flags):
        train(*flags, "--overwrite-output", "--max-updates", 1)
        return (tmp_path / "model/log").read_text()

    def debugging(*arguments):
        logging.getLogger("sockeye.training").debug("a detail")  # Sockeye's own are all about GPUs
        return step(*arguments)

    step = Trainer._step
    monkeypatch.setattr(Trainer, "_step", debugging)
    assert "a detail" not in log() and "a detail" in log("--loglevel", "DEBUG")
    watched = "--monitor-pattern", "target_output_bias"
    figures = [
        re.findall(r"Monitor: .*bias .*", log(*watched, "--monitor-stat-func", name)) for name in ("max", "mean")
    ]
    assert figures[0] and figures[0] != figures[1]


def test_a_limit_on_time(train, tmp_path):
    train(
        "--max-seconds", 1, "--checkpoint-interval", 5, "--max-updates", 10**6, "--max-num-checkpoint-not-improved", -1
    )
    assert "reaching the maximum of 1 seconds" in (tmp_path / "model/log").read_text()


def test_a_transformers_size_sets_its_embeddings(banks, tmp_path):
    flags = "--encoder transformer --decoder transformer --transformer-model-size 12 --max-updates 0"
    run("train", "-s", banks[1], "-vs", banks[1], "-o", tmp_path, *flags.split())
    assert ModelFolder(tmp_path).parameters()["source_embed_weight"].shape[1] == 12


def test_curves_for_tensorboard(train, tmp_path):
    event = pytest.importorskip("tensorboardX.proto.event_pb2").Event()
    train("--checkpoint-interval", 2)
    [path] = (tmp_path / "model/tensorboard").iterdir()
    records = path.read_bytes()
    while records:  # each is its length, a checksum, an event and a checksum
        size = int.from_bytes(records[:8], "little")
        event.ParseFromString(records[12 : 12 + size])
        records = records[16 + size :]
    values = {value.tag: value.simple_value for value in event.summary.value}
    assert event.step == 2
    assert values["perplexity-val"] == pytest.approx(read_history(tmp_path / "model")[1]["perplexity-val"])


@pytest.mark.slow
def test_the_self_test():
    lines = run("train", "--self-test", "--use-cpu").lines
    assert sum(line.startswith("ok ") for line in lines) >= 8 and lines[-1] == "All checks passed."


@pytest.mark.parametrize("large, preset", [(200, "amr-large"), (201, "small")])
def test_the_size_of_an_amr_corpus_chooses_the_preset_when_the_run_begins(train, tmp_path, monkeypatch, large, preset):
    for least, updates in ((large, 1), (401 - large, 2)):
        monkeypatch.setattr("sockeye_graph.cli.flags.resolving._LARGE_CORPUS", least)
        assert "Training on 200 pairs" in train("--max-updates", updates).err
        assert json.loads((tmp_path / "model/graph.json").read_text())["preset"] == preset


def test_a_small_corpus_gets_its_own_preset_on_top_of_a_large_model(train, banks, tmp_path):
    train("--preset", "amr-large", "--max-updates", 1)
    data = "-s", banks[1], "-vs", banks[1], "-o", tmp_path / "tuned"
    run("train", *data, "--init-from", tmp_path / "model", "--max-updates", 1, "--use-cpu")
    assert json.loads((tmp_path / "tuned/graph.json").read_text())["preset"] == "small"
