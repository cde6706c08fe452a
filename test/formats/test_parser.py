"""With the real en_core_web_sm."""

from importlib.util import find_spec

import pytest
from support.commands import TINY, error_of, prepare, run

pytestmark = pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="en_core_web_sm is not installed")
PARSER = "--parser", "en_core_web_sm"


def test_each_line_is_one_tree_that_can_be_saved(write, tmp_path):
    source, target = write("(Yes.) The dog barks. It's late.\n\n# 1 is Bob's\n"), write("a\nb\nc\n", "target")
    first, _, second = parsed = prepare(source, "-t", target, *PARSER, "--save-trees", tmp_path / "trees")
    assert first["nodes"][4:12] == ["The", "dog", "barks", ".", "It", "'s", "late", "."]
    assert first["positions"].count(0) == 1 and second["target"] == "c" and "det" in first["nodes"]
    assert prepare(tmp_path / "trees", "-t", target) == parsed


def test_tokenised_text_keeps_its_tokens(write):
    [tree] = prepare(write("a woman &apos;s well-known dog barks .\n"), *PARSER, "--pretokenized")
    assert tree["nodes"][:4] == ["a", "woman", "&apos;s", "well-known"] and tree["nodes"][7 + 2] == "case"


def test_the_model_remembers_its_parser(write, tmp_path):
    text = write("A dog barks.\nThe dog sleeps.\n" * 2)
    run(
        "train",
        "-s",
        text,
        "-t",
        text,
        "-vs",
        text,
        "-vt",
        text,
        "-o",
        tmp_path / "model",
        "--parser",
        "en_core_web_sm",
        "--pretokenized",
        "--sequential-edges",
        *TINY,
    )
    result = run(
        "translate", "-m", tmp_path / "model", "-i", write("A dog's sleeps .\n\n", "new"), "--output-type", "benchmark"
    )
    assert result.lines[0].startswith("input=A dog's sleeps . det ") and result.lines[1:] == [""]


def test_a_missing_model_gets_its_install_command(write):
    assert "python -m spacy download xx_absent" in error_of("prepare", "-s", write("words"), "--parser", "xx_absent")
