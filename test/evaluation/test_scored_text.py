"""What is scored is words, whatever the script and whichever tool wrote the file."""

import json
import random

import numpy as np
import pytest
import sacrebleu
from support.commands import error_of, run

from sockeye_graph import evaluate
from sockeye_graph.codec.detokenizing import detokenize

TEXTS = ["The lighthouse keeper painted the stairs .", "Two fishermen mended their nets ."]


@pytest.mark.parametrize(
    "reference, text, tokenizer",
    [
        ("两个渔民在港口的墙边修补渔网。", "两个渔民在港口修补渔网。", "zh"),
        ("Ola Velmor出生于1932年的港口小镇。", "Ola Velmor出生于1932年的小镇。", "zh"),
        ("漁師が港の壁のそばで網を直した。", "漁師が港のそばで網を直した。", "char"),
        ("ชาวประมงสองคนซ่อมอวน ข้างกำแพงท่าเรือ", "ชาวประมงซ่อมอวน ข้างกำแพงท่าเรือ", "char"),
        ("两个 渔民 在 港口 的 墙边 修补 渔网 。", "两个 渔民 在 港口 修补 渔网 。", "13a"),
    ],
)
def test_the_script_chooses_the_tokeniser(reference, text, tokenizer):
    scores = evaluate([text], [reference])
    assert scores.bleu == pytest.approx(sacrebleu.corpus_bleu([text], [[reference]], tokenize=tokenizer).score)
    assert f"tok:{tokenizer}" in scores.signatures["bleu"] and 0 < scores.ter < 30


@pytest.mark.parametrize(
    "lines",
    [
        ["The light@@ house keeper painted the stair@@ s .", TEXTS[1]],
        ["▁The ▁light house ▁keeper ▁painted ▁the ▁stair s ▁.", "▁Two ▁fisher men ▁mended ▁their ▁nets ▁."],
        [json.dumps({"score": 0.3, "translation": text}) for text in TEXTS],
    ],
)
def test_subwords_and_json_output_are_read(write, lines):
    result = run("evaluate", "-r", write("\n".join(TEXTS), "ref"), "-i", write("\n".join(lines)), "--json")
    assert json.loads(result.out)["systems"][0]["bleu"] == pytest.approx(100) == evaluate(lines, TEXTS).bleu


@pytest.mark.parametrize("line, cause", [("0 ||| Nets . ||| -0.3", "n-best"), ('{"output": "Nets ."}', "JSON")])
def test_other_outputs_are_refused(write, line, cause):
    assert cause in error_of("evaluate", "-r", write("Nets .", "ref"), "-i", write(line))


def test_ter_of_looping_texts_is_sacrebleus():
    chance = random.Random(0)
    references = [chance.choices("abcdefghijklmnop", k=chance.randint(26, 40)) for _ in range(4)]
    texts = [" ".join(words[:9] + words[12:16] * 12) for words in references] + ["a", " ".join(references[0][::-1] * 2)]
    references = [" ".join(words) for words in (*references, references[0] * 3, references[0])]
    assert evaluate(texts, references).ter == pytest.approx(sacrebleu.corpus_ter(texts, [references]).score)


def test_detokenising_undoes_escapes_inside_words():
    words = ["the", "dog", "&apos;s", "bone", "isn", "&apos;t", "at", "AT&amp;T"]
    assert " ".join(detokenize(words, np.ones((len(words), 1)), "en")[0]) == "the dog's bone isn't at AT&T"
