"""What the search must write, and must not."""

import json

import numpy as np
import pytest
from support.commands import run, slow

import sockeye_graph
from sockeye_graph import Graph, Translator, read_graphs
from sockeye_graph.cli.synthetic import generate
from sockeye_graph.codec.fitting import Fitter, VocabularySettings
from sockeye_graph.codec.pipeline import Pipeline
from sockeye_graph.codec.splitting import CodecSettings
from sockeye_graph.codec.tokenizers import Words
from sockeye_graph.graphs.limits import Limits
from sockeye_graph.search.settings import SearchSettings
from sockeye_graph.search.steering import Steering

NAMED = '(s / see-01 :ARG0 (p / person :name (n / name :op1 "Zoë")) :ARG1 (d / dog))'


def test_the_avoid_list_sees_the_final_text(models, write):
    def words(*flags):
        return set(run("translate", "-m", models[0], "-i", write(NAMED), *flags).out.split())

    assert {"the", "Zoë"} <= words() and not {"the", "Zoë"} & words("--avoid-list", write("the\n\nZoë\n", "avoided"))


def test_the_avoid_list_sees_through_subwords(train, banks, write, tmp_path):
    train("--target-bpe", 1, "--max-updates", 40, "--initial-learning-rate", 0.02, "--checkpoint-interval", 40)
    flags = "-m", tmp_path / "model", "-i", banks[1]
    word = max(run("translate", *flags).out.split(), key=len)
    assert len(word) > 2 and word not in run("translate", *flags, "--avoid-list", write(word)).out.split()


def test_a_graphs_own_constraints_and_avoided_words(models, write):
    graph = {"nodes": ["see", "boy", "dog"], "edges": [[0, 1, ":ARG0"], [0, 2, ":ARG1"]]}
    lines = (json.dumps(graph | more) for more in ({}, {"constraints": ["old fox"]}, {"avoid": ["dog"]}))
    free, bound, avoiding = run("translate", "-m", models[0], "-i", write("\n".join(lines))).lines
    assert "old fox" in bound and "old fox" not in free and "dog" in free and "dog" not in avoiding


def test_no_repeats(models, banks):
    def repeats(**options):
        texts = [result.text.split() for result in Translator(models[0], **options).translate(read_graphs(banks[1]))]
        return sum(len(words) - len(set(words)) for words in texts)

    assert repeats() > 0 == repeats(no_repeat_ngram=1)


@pytest.mark.parametrize("placeholders", [False, True])
def test_a_name_is_repeated_by_its_placeholder_or_else_by_its_pieces(placeholders):
    example = Pipeline()(Graph(["Elm Water"], [], text="Water and Elm"))
    settings = CodecSettings(subword_nodes=True, placeholders=placeholders)
    fitter = Fitter(Pipeline(), settings, Words(), VocabularySettings())
    fitter.add(example)
    codec = fitter.codec()
    graph = codec.encode(example, Limits())
    *_, elm, water = codec.copy_ids(graph)
    steering, row = Steering(codec, [graph], SearchSettings(beam_size=1, no_repeat_ngram=2)), np.arange(1)
    for word in (elm, water, elm):
        steering.advance(row, np.array([word]))
    probabilities = np.ones((1, len(codec.target_vocab)))
    steering.steer(probabilities, np.ones((1, 3)), row)
    assert probabilities[0, water] == (0 if placeholders else 1)


def test_coverage_brings_back_what_was_dropped(models):
    graph = Graph(["see", "boy", "dog", "fox"], [(0, 1, ":ARG0"), (0, 2, ":ARG1"), (0, 3, ":ARG1")])
    plain, covered = (Translator(models[0], coverage_penalty=n).translate([graph])[0].text.split() for n in (0, 30))
    assert not {"boy", "dog", "fox"} <= set(plain) and {"boy", "dog", "fox"} <= set(covered)


def test_the_limit_on_length(train, banks, tmp_path):
    """A model that has learnt nothing writes until it is stopped."""
    train("--max-updates", 0)

    def words(stds):
        flags = "--beam-size", 1, "--max-output-length-num-stds", stds
        return len(run("translate", "-m", tmp_path / "model", "-i", banks[1], *flags).out.split())

    assert words(0) < words(9)


def test_a_word_that_looks_like_a_placeholder_stays(tmp_path):
    entries = [(entry.amr, "another_1 one") for entry in generate(40, seed=0)]
    model = sockeye_graph.train(entries, entries, tmp_path, num_embed=8, max_num_epochs=3, initial_learning_rate=0.02)
    assert Translator(model, plan=False).translate([NAMED])[0].text == "another_1 one"


@pytest.mark.parametrize("flags", ["", *slow("--decoder rnn --copy --no-placeholders --subword-nodes --encoder ggnn")])
def test_names_that_training_never_saw_come_out_whole(write, tmp_path, flags):
    def corpus(pairs):
        entries = ({"triples": [[town, "mayor", name]], "text": f"{name} leads {town}."} for name, town in pairs)
        return "\n".join(map(json.dumps, entries))

    parts = [a + b for a in "bdklmrst" for b in "aeiou"]
    names = [(a + b).title() for a in parts for b in parts]
    path = write(corpus(zip(names[::3], names[:0:-3], strict=False)))
    size = "--num-embed 32 --num-layers 2:1 --max-num-epochs 15 --target-bpe 30 --initial-learning-rate 0.01"
    run(
        "train", "-s", path, "-vs", write(corpus([names[1:3]]), "dev"), "-o", tmp_path / "m", *f"{size} {flags}".split()
    )
    name, town = ("Łukasz Żółć", "São Tomé") if not flags else ("Muti", "Raso")
    assert run("translate", "-m", tmp_path / "m", "-i", write(corpus([(name, town)]))).out == f"{name} leads {town}.\n"
