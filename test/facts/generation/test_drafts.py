"""Which drafts planning keeps, from a model that knows its predicates."""

import pytest
from support.samples import Draft

from sockeye_graph.codec.statistics import CorpusStatistics
from sockeye_graph.facts.generation.style import StyleCounter
from sockeye_graph.facts.generation.writing import DraftingModel, write_faithfully
from sockeye_graph.formats.labels import nameless
from sockeye_graph.formats.triples import build_triples
from sockeye_graph.graphs.limits import Limits
from sockeye_graph.values.terms import TRANSLATED

COUNTRY, LEADER = ("Tarnwick", "country", "Norway"), ("Tarnwick", "leader", "Ola")
PERSON_AND_THING = ("Ola Velmor", "birth year"), ("Kesby Mill", "built")


def planned(text, triples, **statistics):
    statistics = CorpusStatistics(predicates=[predicate for _, predicate, _ in triples], **statistics)
    writer = DraftingModel(lambda graphs: [[Draft(text)] for _ in graphs], statistics=statistics)
    [[written]] = write_faithfully([build_triples(triples, None, Limits())], writer)
    return written.verdict


def is_kept(text, triples, **statistics):
    return not any(fact.literal for fact in planned(text, triples, **statistics).facts)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Tarnwick is a food found in Norway.", "food"),
        ("Tarnwick is a moderately priced coffee shop in Norway.", "shop"),
        ("Tarnwick, a dessert, is from Norway.", "dessert"),
        ("The comic book character Tarnwick is from Norway.", "character"),
        ("The asteroid, Tarnwick, is from Norway.", "asteroid"),
        ("Tarnwick is a country in Norway.", None),
    ],
)
def test_a_guess_is_turned_down_unless_the_corpus_is_about_that_kind(text, kind):
    assert not is_kept(text, [COUNTRY], kinds=["novel"])
    assert not kind or is_kept(text, [COUNTRY], kinds=[kind])


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        ("Tarnwick is a village in Norway.", [COUNTRY, ("Tarnwick", "type", "village")]),
        ("Tarnwick is a place in Norway.", [COUNTRY]),
        ("Ola is a leader in Tarnwick.", [LEADER]),
        ("Ola is an alumnus of Tarnwick.", [("Ola", "school", "Tarnwick")]),
    ],
)
def test_what_the_graph_gives_is_no_guess(text, triples):
    assert is_kept(text, triples)


def test_a_kind_is_usual_if_a_quarter_of_the_texts_add_it():
    counter = StyleCounter()
    for kind, count in (("novel", 40), ("poem", 12)):
        for _ in range(count):
            counter.observe(build_triples([COUNTRY], None, Limits(), text=f"Tarnwick is a {kind} from Norway."))
    assert counter.statistics(CorpusStatistics()).kinds == ["novel"]


def test_no_text_has_the_label_of_a_thing_with_no_name():
    triples = [(nameless(), "country", "Norway")]
    assert planned("In Norway is a place called something.", triples).text == "The country is Norway."
    assert is_kept("It is in Norway.", triples)
    assert is_kept("In Norway is a place called Something.", [("Something", "country", "Norway")])


def test_a_fact_is_not_moved_to_the_name_before_it():
    triples = [LEADER, ("Tarnwick", "type", "state")]
    assert not is_kept("Tarnwick is led by Ola, a state.", triples)
    assert is_kept("Tarnwick, a state, is led by Ola.", triples)


def test_the_joined_text_is_checked(monkeypatch):
    def harmful(graph, sentences, is_allowed):
        return [("", sentence.text.replace("Ola", "Ida")) for sentence in sentences]

    monkeypatch.setattr("sockeye_graph.facts.generation.writing.join", harmful)
    assert planned("Tarnwick is led by Ola.", [LEADER]).text == "Tarnwick is led by Ola."


def test_a_draft_whose_sentences_run_together_is_turned_down():
    assert not is_kept("Tarnwick is in Norway It is led by Ola.", [COUNTRY, LEADER])
    assert is_kept("Tarnwick is in Norway. It is led by Ola.", [COUNTRY, LEADER])
    assert is_kept("Let It Snow is in Norway.", [("Let It Snow", "country", "Norway")])


@pytest.mark.parametrize(
    ("text", "is_right"),
    [("Tarnwick is not family friendly.", True), ("Tarnwick is family friendly.", False), ("Tarnwick is open.", False)],
)
def test_a_boolean_is_checked_although_english_texts_never_spell_it(text, is_right):
    assert is_kept(text, [("Tarnwick", "family friendly", "no")], unspelled=["boolean"]) == is_right


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        ("(107) Камилла имеет температуру 173,0 К.", True),
        ("(107) Камилла известна как (107) Камилла и имеет температуру 173 К.", True),
        ("Тело 173 kelvins имеет температуру 173,0 К.", False),
    ],
)
def test_a_value_may_not_stand_in_for_a_name_that_is_translated(text, is_right):
    triples = [("107 Camilla", "temperature", "173.0 (kelvins)")]
    assert is_kept(text, triples, unspelled=TRANSLATED, is_english=False) == is_right


def test_a_person_is_no_it():
    born, built = ([(name, when, 1950), (name, "country", "Norway")] for name, when in PERSON_AND_THING)
    assert not is_kept("Ola Velmor was born in 1950. It is from Norway.", born)
    assert is_kept("Kesby Mill was built in 1950. It is in Norway.", built)


def test_a_text_starts_with_a_capital_unless_its_name_does_not():
    assert planned("the leader of Tarnwick is Ola.", [LEADER]).text == "The leader of Tarnwick is Ola."
    assert planned("eBay is led by Ola.", [("eBay", "leader", "Ola")]).text == "eBay is led by Ola."
