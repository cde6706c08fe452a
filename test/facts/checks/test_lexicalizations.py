"""A corpus's own wording of a predicate counts for a draft, and before another predicate's value against it."""

import pytest
from support.samples import Draft

from sockeye_graph.codec.statistics import CorpusStatistics
from sockeye_graph.facts.generation.style import StyleCounter
from sockeye_graph.facts.generation.writing import DraftingModel, write_faithfully
from sockeye_graph.formats.triples import build_triples
from sockeye_graph.graphs.limits import Limits

WEIGHT, PRICE = ("Terra Lamp", "weight", "6 kg"), ("Terra Lamp", "price", "$19")
LEADS = {"the scales at": "weight", "yours for only": "price"}


def leads_of(texts):
    counter = StyleCounter()
    for text in texts:
        counter.observe(build_triples([WEIGHT, PRICE], None, Limits(), text=text))
    return counter.statistics(CorpusStatistics()).lexicalizations


def is_kept(text, triples, leads, entailment):
    writer = DraftingModel(
        lambda graphs: [[Draft(text)] for _ in graphs],
        statistics=CorpusStatistics(predicates=["price", "weight"], lexicalizations=leads),
        judge=lambda pairs: [entailment] * len(pairs),
    )
    return write_faithfully([build_triples(triples, None, Limits())], writer)[0][0].verdict.text == text


def test_a_lead_is_frequent_and_belongs_to_one_predicate():
    usual = "Terra Lamp tips the scales at 6 kg. It is yours for only $19."
    assert leads_of([usual] * 10) == LEADS
    assert leads_of([usual] * 9) == {}
    assert leads_of([usual] * 10 + ["Terra Lamp is 6 kg and tips the scales at $19."]) == {"yours for only": "price"}


def test_the_wording_of_the_corpus_outranks_a_judge_that_doubts_it():
    text = "Terra Lamp is yours for only $19."
    assert is_kept(text, [PRICE], LEADS, entailment=0.001)
    assert not is_kept(text, [PRICE], {}, entailment=0.001)


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        ("Terra Lamp is yours for only 6 kg and tips the scales at $19.", [WEIGHT, PRICE]),
        ("Terra Lamp is on the scales and is yours for only $19.", [PRICE]),
    ],
)
def test_the_wording_of_another_predicate_is_turned_down_whatever_the_judge_says(text, triples):
    assert not is_kept(text, triples, LEADS, entailment=0.999)
    assert is_kept(text, triples, {}, entailment=0.999)
