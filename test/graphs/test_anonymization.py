import numpy as np
import pytest
from support.commands import prepare

from sockeye_graph.codec.codec import Codec
from sockeye_graph.codec.pipeline import Example, Pipeline
from sockeye_graph.codec.splitting import CodecSettings
from sockeye_graph.codec.tokenizers import Words
from sockeye_graph.codec.vocabulary import EOS, UNK, Vocabulary
from sockeye_graph.graphs.limits import Limits
from sockeye_graph.graphs.transforms.anonymized import restore


def named(concept, *parts, variable="x"):
    ops = " ".join(f":op{number} {part}" for number, part in enumerate(parts, 1))
    return f"({variable} / {concept} :name (n{variable} / name {ops}))"


@pytest.fixture
def anonymize(write):
    return lambda sentence, amr, *flags: prepare(write(f"# ::tok {sentence}\n{amr}"), *flags)[0]


def test_clusters_are_counted_apart(anonymize):
    kinds = {"person": "Ada", "country": "Peru", "company": "Acme", "city": "Lima", "gene": "KRAS"}
    ops = " ".join(f":op1 {named(kind, chr(34) + name + chr(34), variable=kind)}" for kind, name in kinds.items())
    example = anonymize("Lima , Peru ; Ada of Acme has KRAS", f"(a / and {ops})")
    assert example["entities"] == {
        "person_0": "Ada",
        "loc_0": "Peru",
        "org_0": "Acme",
        "loc_1": "Lima",
        "other_0": "KRAS",
    }
    assert example["nodes"][:7] == ["and", *example["entities"], ":op1"]
    assert example["target"] == "loc_1 , loc_0 ; person_0 of org_0 has other_0"


def test_name_parts_sort_by_number_and_may_be_numbers(anonymize):
    ops = " ".join(f':op{number} "w{number}"' for number in (10, 2, 9, 1))
    assert anonymize("", f"(x / book :name (n / name {ops}))")["entities"] == {"other_0": "w1 w2 w9 w10"}
    assert anonymize("Apollo 11 flew", named("spaceship", '"Apollo"', 11))["target"] == "other_0 flew"


def test_other_children_stay(anonymize):
    amr = (
        '(p / person :name (n / name :op1 "A" :mod (f / fake)) :age (t / temporal-quantity :quant 6 :unit (y / year)))'
    )
    example = anonymize("A is six years old", amr, "--encoder", "rnn")
    assert " ".join(example["nodes"]) == "person_0 :mod fake :age ( quantity_0 :unit year )"
    assert example["target"] == "person_0 is quantity_0 years old"


@pytest.mark.parametrize(
    "sentence, target",
    [
        ("on May 2nd , 2001", "on month_name_0 day_name_0 , year_0"),
        ("2 / 5 / 2001 or 12", "day_number_0 / month_number_0 / year_0 or 12"),
    ],
)
def test_dates(anonymize, sentence, target):
    example = anonymize(sentence, "(d / date-entity :day 2 :month 5 :year 2001)")
    assert example["nodes"][:4] == ["date-entity", "day_0", "month_0", "year_0"]
    assert example["target"] == target
    assert " ".join(restore(target.split(), example["entities"])) == sentence


@pytest.mark.parametrize(
    "sentence, parts, target",
    [
        ("the B @-@ Raf gene", ['"B-Raf"~e.1,3'], "the other_0 gene"),
        ("Ras binds Ras , not Ras", ['"Ras"~e.0,2'], "other_0 binds other_0 , not Ras"),
        ("Ras Ras", ['"Ras"~e.0,1'], "other_0 other_0"),
        ("a Turkish man", ['"Turkey"~e.1'], "a other_0 man"),
        ("New York or new York", ['"New"~e.0,3', '"York"~e.1,4'], "other_0 or other_0"),
        ("MEK and its kinase", ['"MEK"~e.0', '"kinase"~e.3'], "MEK and its other_0"),
        (
            '<xref ref-type="bibr" rid="b1"> 1 </xref> Turkish',
            ['"Turkey"~e.3'],
            '<xref ref-type="bibr" rid="b1"> 1 </xref> other_0',
        ),
        ("New\xa0 York", ['"New"', '"York"'], "other_0"),
        ("it also binds", ['"PUMA"~e.1'], "it also binds"),
        ("Ras alone", ['"Ras"~e.99'], "other_0 alone"),
        ("Rasp and (Ras).", ['"Ras"'], "Rasp and (other_0)."),
        ("I saw a man", ['"A"'], "I saw a man"),
    ],
)
def test_mentions(anonymize, sentence, parts, target):
    assert anonymize(sentence, named("gene", *parts))["target"] == target


def test_jamr_addresses_skip_reentrancies(anonymize):
    amr = '# ::alignments 1-2|0.0+0.0.0+0.0.0.0\n(s / see :ARG0 s :ARG1 (c / country :name (n / name :op1 "Turkey")))'
    assert anonymize("see Turkish", amr)["target"] == "see loc_0"


def test_alignments_are_not_applied_to_another_sentence(anonymize, write):
    example = anonymize("Ras binds", named("gene", '"Ras"~e.0'), "-t", write("es bindet Ras\n", "targets"))
    assert example["target"] == "es bindet other_0"


def test_the_graph_does_not_depend_on_alignments_and_all_can_be_turned_off(anonymize):
    assert anonymize("x", named("gene", '"Ras"~e.0'))["nodes"] == anonymize("y", named("gene", '"Ras"'))["nodes"]
    assert anonymize("Ras", named("gene", '"Ras"'), "--no-anonymize")["nodes"][:3] == ["gene", "name", "ras"]


def test_a_placeholder_with_no_entry_never_shows():
    assert restore(["person_3", "day_name_0", "(org_0)", "other_12"], {"person_0": "Ada"}) == ["Ada", "", "()", ""]


def test_unk_takes_the_most_attended_content_node_and_is_then_restored():
    vocab = Vocabulary.build({"in": 1}, 1, 0, None)
    example = Example(["go", "loc_0", ":ARG4"], [], [0, 2, 1], [], {"loc_0": "New York"}, markers={2})
    attention = np.array([[0.3, 0.2, 0.5], [1, 0, 0], [0.1, 0.2, 0.7], [1, 0, 0]])
    codec = Codec(Pipeline(), CodecSettings(), Words(), vocab, vocab, [])
    words, rows = codec.decode(codec.encode(example, Limits()), [UNK, 4, UNK, EOS], attention, replace_unk=True)
    assert words == ["go", "in", "New", "York"]
    np.testing.assert_allclose(rows, attention[[0, 1, 2, 2]])
