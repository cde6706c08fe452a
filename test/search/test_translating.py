import gzip
import json
import shutil
import subprocess

import numpy as np
import pytest
from support.commands import assert_decodes, error_of, installed, run, spawn

import sockeye_graph
from sockeye_graph import Graph, Translator, read_graphs


@pytest.fixture
def translate(models, banks):
    return lambda *flags, source=banks[1]: run("translate", "-m", models[0], "-i", source, *flags)


def star(size):
    return Graph(["see", *["boy"] * (size - 1)], [(0, node, ":ARG0") for node in range(1, size)])


def test_standard_output_holds_only_the_text(models, banks, translate):
    result = spawn("translate", "-m", models[0], input=gzip.compress(banks[1].read_bytes()))
    assert result.stdout.decode() == translate().out and result.returncode == 0


@pytest.mark.parametrize(
    "options",
    [{}, {"beam_size": 1}, {"max_output_length_num_stds": 0}, {"brevity_penalty_type": "constant"}, {"beam_prune": 1}],
)
def test_a_batch_gives_what_single_graphs_give(models, banks, options):
    graphs = [*read_graphs(banks[1]), star(1), star(40), star(3)]
    together = Translator(models, **options).translate(graphs)
    alone = Translator(models, batch_size=1, bucket_width=0, **options).translate(graphs)
    assert [result.text for result in together] == [result.text for result in alone]
    assert [result.score for result in together] == pytest.approx([result.score for result in alone], abs=1e-4)


def test_a_huge_graph_is_translated_whole(models):
    translator = Translator(models[0])
    small, huge = translator.translate([star(2)]) + translator.translate([star(600)])
    assert huge.attention.shape == (len(huge.text.split()), 1199) and len(small.nodes) == 3
    np.testing.assert_allclose(huge.attention.sum(axis=1), 1, atol=1e-3)


def test_nbest_lists_are_distinct_and_ordered(translate):
    for best, result in zip(translate().lines, translate("--nbest-size", 3).objects, strict=True):
        assert result["translations"][0] == best and result["scores"] == sorted(result["scores"])
        assert len(set(result["scores"])) == 3


@pytest.mark.parametrize("mode", ["linear", "log_linear"])
def test_ensembles(models, banks, mode):
    graphs = read_graphs(banks[1])

    def scores(*members):
        return np.array(Translator(members, ensemble_mode=mode).score(graphs))

    one, two = scores(models[0]), scores(models[1])
    np.testing.assert_allclose(scores(models[0], models[0]), one, atol=1e-4)
    both = scores(*models)
    assert (both < (one + two) / 2).all()  # by Jensen's inequality
    np.testing.assert_allclose(scores(*models[::-1]), both, atol=1e-4)


@pytest.mark.parametrize("mode", ["linear", "log_linear"])
def test_how_an_ensemble_mixes_its_members(models, banks, mode):
    """Whatever the ensemble does to each token's probability shows in that of the first."""
    graphs = read_graphs(banks[1])

    def chances_of_first_words(members):
        translator = Translator(members, ensemble_mode=mode, max_output_length=1, nbest_size=5, replace_unk=False)
        return [{each.text: np.exp(-each.score) for each in result.nbest} for result in translator.translate(graphs)]

    rows = zip(*map(chances_of_first_words, (models[0], models[1], models)), strict=True)
    one, two, both = np.array([(a[w], b[w], c[w]) for a, b, c in rows for w in a.keys() & b.keys() & c.keys() - {""}]).T
    assert np.allclose(both, (one + two) / 2, rtol=1e-3, atol=0) == (mode == "linear")
    assert mode == "linear" or (both >= 0.999 * np.sqrt(one * two)).all()  # it is normalised again


def test_ensembles_may_mix_sizes_depths_and_copying(models, train, banks, tmp_path):
    train("--no-copy", "--graph-depth", "diameter")
    assert_decodes(12, banks[1], tmp_path / "model", models[0])


@pytest.mark.parametrize(
    "flags, reason",
    [("--no-levi", "levi"), ("--encoder rnn", "view"), ("--num-words 5", "vocabularies"), ("--target-bpe 9", "BPE")],
)
def test_members_that_do_not_fit_are_refused(models, train, banks, tmp_path, flags, reason):
    train(*flags.split())
    assert reason in error_of("translate", "-m", models[0], tmp_path / "model", "-i", banks[1])


def test_scoring_agrees_with_the_search(models, banks, write):
    graphs, translator = read_graphs(banks[1]), Translator(models[0])
    pairs = zip(graphs, translator.translate(graphs), strict=True)
    graphs, results = zip(*[(graph, result) for graph, result in pairs if "person_0" not in result.nodes], strict=True)
    assert translator.score(graphs, [result.text for result in results]) == pytest.approx(
        [r.score for r in results], abs=1e-4
    )
    printed = run("score", "-m", models[0], "-s", banks[1], "--score-type", "logprob").lines
    assert [-float(line) for line in printed] == pytest.approx(translator.score(read_graphs(banks[1])), abs=1e-3)


def test_attention_belongs_to_the_hypothesis_that_won(models, banks):
    graphs = read_graphs(banks[0])[:40]
    pairs = zip(
        Translator(models[0], beam_size=1).translate(graphs),
        Translator(models[0], nbest_size=5).translate(graphs),
        strict=True,
    )
    compared = [(greedy, other) for greedy, beam in pairs for other in beam.nbest if other.text == greedy.text]
    assert len(compared) > 20
    for greedy, other in compared:
        np.testing.assert_allclose(other.attention, greedy.attention, atol=1e-4)


@pytest.mark.parametrize(
    "kind",
    [
        "translation",
        "score",
        "translation_with_score",
        "translation_with_alignments",
        "json",
        "beam_store",
        "benchmark",
    ],
)
def test_an_empty_line_in_is_one_line_out(translate, write, kind):
    line = '{"nodes": ["see", "zebra"], "edges": [[0, 1, ":ARG0"]]}\n'
    result = translate("--output-type", kind, "--skip-invalid", "--json-input", source=write(line + "\n{bad\n" + line))
    assert len(result.lines) == 4 and "<ptr" not in result.out
    if kind == "translation":
        assert result.lines[0] == result.lines[3] != "" == result.lines[1] == result.lines[2]


def test_sampling_follows_its_seed(translate):
    first, again, other = (translate("--sample", 1000, "--softmax-temperature", 3, "--seed", n).out for n in (1, 1, 2))
    assert first == again != other


def test_an_earlier_checkpoint(translate, models, banks, tmp_path):
    copy = shutil.copytree(models[0], tmp_path / "copy")
    shutil.copy(copy / "params.00001", copy / "params.best")
    assert translate("--checkpoints", 1).out == run("translate", "-m", copy, "-i", banks[1]).out != translate().out


def test_nbest_lists_keep_their_shape_when_pruned(translate):
    whole, pruned = (translate("--nbest-size", 3, *flags).objects for flags in ([], ["--beam-prune", 0.01]))
    assert {tuple(result) for result in pruned} == {tuple(whole[0])}
    assert min(len(result["scores"]) for result in pruned) < 3


@pytest.mark.parametrize("flags", ["--softmax-temperature 0", "--brevity-penalty-type learned", "--seed -1"])
def test_search_options_that_cannot_work(models, banks, flags):
    assert flags.split()[0] in error_of("translate", "-m", models[0], "-i", banks[1], *flags.split(), status=2)


def test_unseen_labels_and_edge_types_give_one_warning(train, write, tmp_path):
    train("--no-levi")
    result = run(
        "translate", "-m", tmp_path / "model", "-i", write("(z / zebra :new (y / yak))\n(z / zebu)"), "--batch-size", 1
    )
    assert len(result.lines) == 2 and result.err.count("warning") == 1
    assert "3 node labels and 2 edge types" in result.err


def test_a_bad_graph_leaves_the_output_file_alone(models, write):
    output = write("precious", "output")
    assert ":2: " in error_of("translate", "-m", models[0], "-i", write("(a / a)\n(b"), "-o", output, "--batch-size", 1)
    assert output.read_text() == "precious"


@pytest.mark.parametrize("command", ["prepare", "translate"])
def test_a_closed_pipe_is_quiet(models, banks, command):
    flags = ["-s", banks[0]] if command == "prepare" else ["-m", models[0], "-i", banks[0], "--use-cpu"]
    process = subprocess.Popen(installed(command, *flags), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert process.stderr.read() == b"" and process.wait() == 0


def learn(folder, graphs, **options):
    small = {
        "num_embed": 16,
        "graph_num_hidden": 16,
        "rnn_num_hidden": 32,
        "initial_learning_rate": 0.02,
        "max_updates": 150,
    }
    calm = {"embed_dropout": 0, "rnn_decoder_hidden_dropout": 0, "checkpoint_interval": 150}
    return sockeye_graph.train(graphs, graphs[:20], folder, **small, **calm, **options)


def naming(name, **fields):
    return Graph(["say", name], [(0, 1, ":ARG1")], **fields)


@pytest.mark.parametrize("options", [{"copy": True}, {"copy": True, "target_bpe": 5}, {"copy": False}])
def test_rare_words_come_from_the_graph(tmp_path, options):
    graphs = [naming(f"w{number}", text=f"they say w{number} now") for number in range(200)]
    translator = Translator(learn(tmp_path, graphs, **options))
    [result] = translator.translate([naming("New York")])
    attended = result.nodes[result.attention[2, :2].argmax()]  # which takes the place of <unk>
    assert result.text == f"they say {'New York' if options['copy'] else attended} now"
    if options["copy"]:
        far = Graph(["say"] * 250 + ["zebra"] * 250, [(node, 250 + node, ":ARG1") for node in range(250)])
        assert "zebra" in translator.translate([far])[0].text.split()
        assert translator.score([naming("yak")], ["they say yak now"]) < translator.score(
            [naming("yak")], ["they say gnu now"]
        )
    else:
        assert Translator(tmp_path, replace_unk=False).translate([naming("yak")])[0].text == "they say <unk> now"
        assert Translator(tmp_path, strip_unknown_words=True).translate([naming("yak")])[0].text == "they say now"


def test_reserved_tokens_and_joined_bpe(tmp_path):
    words = ["<pad>", "<s>", "</s>", "<unk>", "<ptr0>"]
    graphs = [naming(word, text=f"un@@ do {word} now") for word in words] * 8
    translations = Translator(learn(tmp_path, graphs, join_bpe=True)).translate(graphs[:5])
    assert [translation.text for translation in translations] == [f"undo {word} now" for word in words]
    assert json.loads((tmp_path / "graph.json").read_text())["join_bpe"]
