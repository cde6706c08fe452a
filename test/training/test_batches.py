from collections import Counter

import numpy as np
import pytest

from sockeye_graph import Graph
from sockeye_graph.codec.codec import Codec
from sockeye_graph.codec.pipeline import Pipeline
from sockeye_graph.codec.splitting import CodecSettings
from sockeye_graph.codec.tokenizers import Bpe, Words, learn_bpe
from sockeye_graph.codec.vocabulary import BOS, EOS, UNK, Vocabulary
from sockeye_graph.graphs.limits import Limits
from sockeye_graph.training.iterator import Batching, GraphIterator
from sockeye_graph.training.store import Store, write_store

VOCAB = Vocabulary.build({"a": 3, "b": 2, "the": 1}, 1, 0, None)


def store_of(path, graphs, copy=False):
    codec = Codec(Pipeline(), CodecSettings(copy), Words(), VOCAB, VOCAB, ["default", "reverse", "self"])
    examples = map(codec.pipeline, graphs)
    write_store(path / "store", (codec.pair(codec.encode(each, Limits()), each.targets[0]) for each in examples))
    return Store(path / "store")


@pytest.fixture
def store(tmp_path):
    sizes = np.random.default_rng(0).integers(1, 25, (203, 2)).tolist()
    return store_of(tmp_path, [Graph(["a"] * n, [(0, v, "x") for v in range(1, n)], text="b " * t) for n, t in sizes])


def iterator(store, seed=1, **changes):
    settings = {
        "batch_size": 8,
        "by_words": False,
        "bucket_width": 5,
        "with_structure": True,
        "first_pointer": len(VOCAB),
    }
    return GraphIterator(store, np.arange(len(store)), Batching(**settings | changes), seed)


@pytest.mark.parametrize("changes", [{}, {"by_words": True, "batch_size": 90}, {"bucket_width": None}, {"devices": 3}])
def test_every_example_counts_once(store, changes):
    batches = list(iterator(store, **changes))
    assert sorted(np.concatenate([batch.index for batch in batches])) == list(range(len(store)))
    assert sum((batch.label[0].asnumpy() != 0).sum() for batch in batches) == (store.target_lengths + 1).sum()


def test_batches_are_full_and_tight(store):
    batches = list(iterator(store))
    assert Counter(len(batch.index) for batch in batches) == {8: 25, 3: 1}
    assert sum(batch.data[0].size / batch.data[0].shape[2] for batch in batches) < 1.3 * store.num_nodes.sum()


def test_word_batches_hold_about_that_many_words(store):
    assert 75 < np.median([batch.num_tokens for batch in iterator(store, by_words=True, batch_size=90)]) < 105


@pytest.mark.parametrize("steps", [0, 5, 26, 30])
def test_state_can_be_saved_anywhere(store, tmp_path, steps):
    def take(batches, count):
        for _ in range(count):
            if not batches.iter_next():
                batches.reset()
            yield batches.next().index.tolist()

    first, second = iterator(store), iterator(store)
    list(take(first, steps))
    first.save_state(tmp_path / "state")
    second.load_state(tmp_path / "state")
    later = list(take(first, 60))
    assert list(take(second, 60)) == later and later[:26] != later[26:52]


def test_workers_share_each_batch(store):
    for whole, *shards in zip(
        iterator(store), *(iterator(store, workers=2, rank=rank) for rank in (0, 1)), strict=True
    ):
        for rank, shard in enumerate(shards):
            expected = whole.label[0].asnumpy()[rank::2]
            assert (shard.label[0].asnumpy()[: len(expected)] == expected).all()
            assert shard.data[0].shape[0] - shard.pad == len(expected)


def test_copied_words_are_predicted_as_pointers_and_fed_back_as_words(tmp_path):
    graph = Graph(["a", "rare", "a"], [(0, 1, "the")], text="the a rare a a")
    batch = iterator(store_of(tmp_path, [graph], copy=True)).next()
    the, a = VOCAB.encode(["the", "a"])
    assert batch.data[1].asnumpy().tolist() == [[BOS, the, a, UNK, a, a]]
    assert batch.label[0].asnumpy().tolist() == [[the, *(len(VOCAB) + node for node in (0, 1, 2, 2)), EOS]]


def test_reserved_tokens_are_ordinary():
    tokens = ["<pad>", "<s>", "</s>", "<unk>", "<ptr0>", "\\<s>", "<pad4>"]
    vocab = Vocabulary(Vocabulary.build(dict.fromkeys(tokens, 1), 1, 0, 16).with_pointers(3))
    assert len(vocab) == 16 and min(vocab.encode(tokens)) > EOS
    assert [vocab.decode(id) for id in vocab.encode(tokens)] == tokens


def test_bpe_is_reproducible_and_undone():
    counts = {"lower": 5, "lowest": 2, "@@": 1, "newer": 6, "Größe": 1, "<unk>": 1}
    model = learn_bpe(counts, 6).model
    assert model == learn_bpe(dict(reversed(counts.items())), 6).model
    words = [*counts, "unseen✓"]
    tokens = [token for word in words for token in Bpe(model).split(word)]
    assert len(words) < len(tokens) < sum(map(len, words)) + len(words)
    assert [word for word, _ in Bpe(model).join(tokens)] == words
