import csv
import json
import re
from random import Random

import numpy as np
import pytest
import sacrebleu
from scipy.stats import wilcoxon
from support.commands import ROOT, error_of, run
from support.samples import TRIPLES

import sockeye_graph
from sockeye_graph.cli.synthetic import generate, to_bank
from sockeye_graph.evaluation.metrics import Metrics
from sockeye_graph.evaluation.report import compare
from sockeye_graph.evaluation.significance import bootstrap_p

CASES = ROOT / "test/cases"

ENTRIES = generate(60, seed=0)
REFERENCES = [entry.sentence for entry in ENTRIES]


def damaged(share, seed=0):
    random = Random(seed)
    return [" ".join("x" if random.random() < share else word for word in text.split()) for text in REFERENCES]


@pytest.fixture
def evaluate(write):
    def evaluate(*systems, flags=(), references=None):
        paths = [write("\n".join(system) + "\n", f"system{number}") for number, system in enumerate(systems)]
        references = references or [write("\n".join(REFERENCES), "references")]
        return json.loads(run("evaluate", "-r", *references, "-i", *paths, "--json", *flags).out)["systems"]

    return evaluate


def test_scores_are_sacrebleus(evaluate):
    system = damaged(0.2)
    [scores] = evaluate(system)
    bleu = sacrebleu.corpus_bleu(system, [REFERENCES])
    assert scores["bleu"] == pytest.approx(bleu.score)
    assert scores["bleu1"] == pytest.approx(bleu.precisions[0] * bleu.bp)
    assert scores["chrf"] == pytest.approx(sacrebleu.corpus_chrf(system, [REFERENCES], word_order=2).score)


def test_significance(evaluate):
    systems = damaged(0.2), damaged(0.2), damaged(0.2, seed=1), damaged(0.6)
    first, same, alike, worse = evaluate(*systems)
    assert (first["bleu_p"], same["bleu_p"], same["chrf_p"]) == (None, 1, 1)
    assert alike["bleu_p"] > 0.05 > 0.01 > max(worse["bleu_p"], worse["chrf_p"])
    a, b = (
        [
            sacrebleu.sentence_chrf(text, [reference], word_order=2, eps_smoothing=True).score
            for text, reference in zip(system, REFERENCES, strict=True)
        ]
        for system in (systems[0], systems[2])
    )
    assert alike["chrf_p"] == pytest.approx(wilcoxon(a, b).pvalue)
    assert first["chrf_sentence_mean"] == pytest.approx(sum(a) / len(a))


def test_case_tokenisation_and_several_references(evaluate, write):
    upper, glued = [text.upper() for text in REFERENCES], [text.replace(" .", ".") for text in REFERENCES]
    assert evaluate(upper)[0]["bleu"] < 10
    assert [round(evaluate(upper, flags=["--lowercase"])[0][key]) for key in ("bleu", "chrf")] == [100, 100]
    assert evaluate(glued, flags=["--tokenize", "none"])[0]["bleu"] < 90 < evaluate(glued)[0]["bleu"]
    both = [write("\n".join(texts), name) for name, texts in (("one", REFERENCES), ("two", upper))]
    assert evaluate(upper, references=both)[0]["bleu"] == pytest.approx(100)


def test_amr_as_reference_and_source(evaluate, write):
    bank = write("".join(to_bank(ENTRIES, "test")))
    system = ["x" if " to " in text else text for text in REFERENCES]  # just those have a re-entrancy
    [scores] = evaluate(system, references=[bank], flags=["-s", bank])
    assert [(row["range"], round(row["bleu"])) for row in scores["by_reentrancies"]] == [("0", 100), ("1", 0)]
    assert sum(row["graphs"] for row in scores["by_size"]) == sum(row["graphs"] for row in scores["by_depth"]) == 60
    table = run("evaluate", "-r", bank, "-s", bank, "-i", write("\n".join(system), "system")).out
    assert "by depth" in table and "tok:13a" in table and "nw:2" in table


def test_unequal_line_counts(write):
    message = error_of("evaluate", "-r", write("a\nb\n", "references"), "-i", write("a\nb\nc\n"))
    assert "has 3" in message and "has 2" in message


def test_equally_good_systems_are_seldom_told_apart():
    """Of 200 trials, 10 are expected below 0.05. A one-sided test gives about 24."""
    metrics = Metrics([[text] for text in REFERENCES], False, "none", None)
    pool = np.stack([metrics.statistics("bleu", damaged(0.2, seed)) for seed in range(30)])
    random, sentences = np.random.default_rng(0), np.arange(len(REFERENCES))
    trials = (pool[random.integers(len(pool), size=(2, len(sentences))), sentences] for _ in range(200))
    values = np.array([bootstrap_p(*systems, resamples=100) for systems in trials])
    assert 3 <= (values < 0.05).sum() <= 17 and 0.4 < values.mean() < 0.6


def test_the_function_gives_the_commands_scores(evaluate):
    system = damaged(0.2)
    [printed], scores = evaluate(system), sockeye_graph.evaluate(system, REFERENCES)
    assert (scores.bleu, scores.chrf) == pytest.approx((printed["bleu"], printed["chrf"]))
    assert sockeye_graph.evaluate(system, [[text, ""] for text in REFERENCES]).bleu == scores.bleu


def test_blank_lines_at_the_end_do_not_count(evaluate):
    assert evaluate([*damaged(0.2), "", ""])[0]["bleu"] == evaluate(damaged(0.2))[0]["bleu"]


def test_dropped_facts_and_categories(evaluate, write):
    source = write(TRIPLES, "triples")
    flags = "-s", source, "--protocol", "webnlg", "--seen-categories", "Food"
    [scores] = evaluate(["Ola Velmor leads Ur.", "CAFE is from Ur ."], references=[source], flags=flags)
    assert scores["bleu"] == pytest.approx(100) and scores["entities_mentioned"] == 80
    assert scores["facts_stated"] == pytest.approx(200 / 3)
    assert {row["range"]: round(row["entities_mentioned"]) for row in scores["by_category"]} == {
        "Food": 100,
        "Town": 67,
    }
    assert (scores["seen"]["graphs"], scores["unseen"]["graphs"]) == (1, 1)


def test_a_file_name_stays_in_its_cell(write):
    table = run("evaluate", "-r", write("a b c d\n"), "-i", write("a b c d\n", "x|y\n*z*")).out.split("\n\n")[0]
    assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1


def scores_of(name, *flags, references="ref"):
    files = "-r", CASES / f"{name}.{references}", "-i", CASES / f"{name}.hyp"
    return json.loads(run("evaluate", *files, "--json", *flags).out)["systems"][0]


def test_ter_is_sacrebleus(evaluate):
    random = np.random.default_rng(0)
    texts = [" ".join(np.roll(text.split(), random.integers(4))) for text in damaged(0.3)]
    expected = sacrebleu.corpus_ter(texts, [REFERENCES, damaged(0.5, 1)]).score
    assert sockeye_graph.evaluate(texts, zip(REFERENCES, damaged(0.5, 1), strict=True)).ter == pytest.approx(expected)
    assert evaluate(texts)[0]["ter"] == pytest.approx(sacrebleu.corpus_ter(texts, [REFERENCES]).score)


@pytest.mark.parametrize("lengths", [(30, 90), (90, 30), (60, 55), (10, 40)])
def test_ter_is_sacrebleus_for_long_and_unlike_pairs(lengths):
    words = [f"w{number}" for number in range(100)]
    text, reference = " ".join(words[: lengths[0]]), " ".join(words[: lengths[1]])
    scores = sockeye_graph.evaluate([text], [reference])
    assert scores.ter == pytest.approx(sacrebleu.corpus_ter([text], [[reference]]).score)
    assert scores.signatures["ter"].endswith("|unicode:NFC")


def test_intervals_hold_the_score_and_narrow_with_more_text():
    def width(times):
        [system] = compare(Metrics([[text] for text in REFERENCES] * times), [("", damaged(0.3) * times)])
        assert all(low < system.whole.scores[name] < high for name, (low, high) in system.intervals.items())
        return np.ptp(system.intervals["bleu"])

    assert width(1) / width(4) == pytest.approx(2, rel=0.2)


def test_each_texts_scores_and_no_formula(write, tmp_path):
    flags = "-r", write("a b c d\ne f g h\n", "references"), "-i", write("a b c d\n=1+1\n"), "--per-text"
    run("evaluate", *flags, tmp_path / "texts.csv")
    rows = list(csv.DictReader((tmp_path / "texts.csv").read_text().splitlines()))
    assert [(row["bleu"], row["ter"], row["text"]) for row in rows] == [
        ("100.0", "0.0", "a b c d"),
        ("0.0", "100.0", "'=1+1"),
    ]
    assert "would overwrite" in run("evaluate", *flags, tmp_path / "input", status=2).err


def test_columns_are_refused(write):
    assert "TABs" in error_of("evaluate", "-r", CASES / "columns.ref", "-i", CASES / "columns.hyp")
    assert "TABs" in error_of("evaluate", "-r", CASES / "columns.hyp", "-i", CASES / "columns.ref")


def test_references_in_groups_and_in_numbered_files(write, tmp_path):
    assert scores_of("reference-groups")["bleu"] == pytest.approx(100)
    (tmp_path / "sets").mkdir()
    write("a b c d\nx\n", "sets/reference0"), write("\ne f g h\n", "sets/reference1")
    assert "100.00" in run("evaluate", "-r", tmp_path / "sets", "-i", write("a b c d\ne f g h\n")).out


def test_each_protocol_is_for_its_own_data(write):
    assert round(scores_of("protocol-2020", "--protocol", "webnlg-2020", references="xml")["bleu"], 2) == 78.51
    russian, later = write("Ола живёт здесь\n"), '<entries><entry shape="(X (X))"><mtriple>a|b|c</mtriple><lex>a</lex>'
    for references, texts in [
        (CASES / "protocol-2020.xml", CASES / "protocol-2020.hyp"),
        (russian, russian),
        (write(f"{later}</entry></entries>", "later"), russian),
    ]:
        status = 2 if references == russian else 1
        assert "webnlg-2020" in error_of(
            "evaluate", "-r", references, "-i", texts, "--protocol", "webnlg", status=status
        )


def test_the_parts_of_2020_come_from_the_file_beside_it(write):
    write('{"Id1": "type3", "Id2": "type2", "Id3": "type1"}', "test-instance-types.json")
    flags = "-r", write((CASES / "protocol-2020.xml").read_text()), "-i", CASES / "protocol-2020.hyp", "--json"
    [scores] = json.loads(run("evaluate", *flags, "--protocol", "webnlg-2020").out)["systems"]
    assert [round(scores[part]["bleu"]) == 100 for part in ("seen", "unseen_entities", "unseen_categories")] == [
        0,
        1,
        0,
    ]
