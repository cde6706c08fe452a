"""Where the parameters start, and how the learning rate moves."""

import pytest
from support.commands import error_of

from sockeye_graph.system.runtime import load_mxnet
from sockeye_graph.training.history import read_history

DECAY = ["--learning-rate-scheduler-type", "linear-decay", "--initial-learning-rate", "0.006"]


def rates(folder):
    return [row["learning-rate"] for row in read_history(folder)]


def test_linear_decay_rises_and_then_falls_until_the_limit(train, tmp_path):
    train(*DECAY, "--learning-rate-warmup", 2, "--max-updates", 5, "--checkpoint-interval", 1)
    assert rates(tmp_path / "model") == pytest.approx([0.004, 0.006, 0.006, 0.004, 0.002])


def test_linear_decay_counts_the_updates_of_its_epochs(train, tmp_path):
    train(*DECAY, "--max-updates", 1000, "--max-num-epochs", 3, "--batch-size", 50, "--update-interval", 2)
    assert rates(tmp_path / "model") == pytest.approx([0.005, 0.003, 0.001])


def test_linear_decay_resumes_and_follows_a_raised_limit(train, tmp_path):
    for limit in (2, 4):
        train(*DECAY, "--max-updates", limit, "--checkpoint-interval", 1)
    assert rates(tmp_path / "model") == pytest.approx([0.006, 0.003, 0.003, 0.0015])


@pytest.mark.parametrize(
    "flags, expected",
    [
        ("", {"source_embed_weight": 2, "target_embed_weight": 0.02}),
        ("--weight-tying --weight-tying-type src_trg", {"source_target_embed_weight": 0.02}),
    ],
)
def test_embeddings_start_with_the_given_deviation(train, tmp_path, flags, expected):
    train("--embed-init-sigma", "2:0.02", "--max-updates", 1, "--keep-initializations", *flags.split())
    load_mxnet()
    import mxnet as mx

    start = mx.nd.load(str(tmp_path / "model/params.00000"))
    assert {name: start[f"arg:{name}"].asnumpy().std() for name in expected} == pytest.approx(expected, rel=0.2)


def test_warm_up_without_reductions(train, tmp_path):
    flags = "--learning-rate-reduce-factor 1 --learning-rate-warmup 4 --initial-learning-rate 0.004"
    train(*flags.split(), "--checkpoint-interval", 1)
    assert rates(tmp_path / "model") == pytest.approx([0.0016, 0.0024, 0.0032, 0.004])


@pytest.mark.parametrize(
    "flags, cause",
    [
        ("--learning-rate-scheduler-type linear-decay", "needs --max-num-epochs"),
        ("--embed-init-sigma 0.5:0", "must be above 0"),
        ("--embed-init-sigma nan", "must be above 0"),
        ("--embed-init-sigma 0.5 --embed-weight-init default", "needs --embed-weight-init normal"),
        ("--initial-learning-rate -1", "--initial-learning-rate"),
        ("--weight-init-scale -1", "--weight-init-scale"),
        ("--optimizer-params nonsense:1", "adam has no nonsense"),
        ("--fixed-param-names nonsense", "no parameter nonsense"),
        ("--decoder transformer --transformer-preprocess r", "only n and d"),
        ("--monitor-pattern (", "--monitor-pattern"),
        ("--seed -1", "--seed"),
        ("--decoder cnn --cnn-kernel-width 1", "at least 2 for the decoder"),
        ("--encoder graph-seq --sequential-edges", "word order"),
    ],
)
def test_mistakes_are_refused(banks, tmp_path, flags, cause):
    assert cause in error_of("train", "-s", banks[0], "-vs", banks[1], "-o", tmp_path, *flags.split(), status=2)
