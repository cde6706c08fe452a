import pytest
from hypothesis import given
from hypothesis import strategies as st

from sockeye_graph.codec.stand_ins import respell, stand_ins
from sockeye_graph.values.finder import find_mentions, mentioned
from sockeye_graph.values.forms import FORMS, forms, spelling
from sockeye_graph.values.mending import edited, mend
from sockeye_graph.values.terms import CODE, Term


def terms(*labels):
    return [label if isinstance(label, Term) else Term(label) for label in labels]


@pytest.mark.parametrize(
    "term, text",
    [
        (Term("Alan Martin (footballer)", may_tidy=True), "Alan Martin"),
        (Term("1932-03-15"), "15th of March, 1932"),
        (Term("1219.0 (metres)"), "1,219 metres"),
        (Term("Abilene, Texas", may_tidy=True), "Abilene"),
    ],
)
def test_a_mention_is_found_and_spelled_again(term, text):
    [mention] = find_mentions(f"It is {text} now.", terms("other", term))
    assert mention.term == 1 and forms(term)[mention.form] == text


@pytest.mark.parametrize(
    "text, labels, found",
    [
        ("Suarez of AC Lumezzane", ["Suárez", "A.C. Lumezzane"], [0, 1]),
        ("东湖市位于南山国。", ["东湖市", "南山国", "北山国"], [0, 1]),
        ("한빛은 누리에 있다.", ["한빛", "누리", "빛"], [0, 1]),
        ("Мадрид", ["Madrid"], []),
        ("It is at 3.", ["-3"], []),
        ("It is at -3.", ["3"], []),
        ("From −3 to 3 in 1990-4.", ["3", "-3", "4"], [0, 1, 2]),
        ("It is 3.1, or 1 2, or 1,5", ["3.10", "12", "15", "3"], [0]),
        ("It is in C++.", ["C"], []),
        ("Tell us in a day.", ["US", "Ina"], []),
        ("It uses 5 MW.", ["5 (mW)"], []),
        ("It is 5 km long and 300m high.", ["5 (kilometres)", "300 (feet)"], [0]),
        ("It was Approved in 1932.", ["Approved (revoked)", "1932-03-15"], []),
        ("On 15/03/1932 two came.", ["1932-03-15", "2"], [0, 1]),
        ("Ines Velmor came.", ["Ola Velmor"], []),
        ("Ola Velmor met Velmor.", ["Ola Velmor", "Ines Velmor"], [0]),
        ("It is in Abilene, Texas.", ["Abilene, Texas", "Texas"], [0, 1]),
    ],
)
def test_what_a_text_mentions(text, labels, found):
    assert sorted(mentioned(text, terms(*labels))) == found


def test_namesakes_need_a_mention_each():
    both = Term("Ola", namesake=1), Term("Ola", namesake=2)
    assert len(mentioned("Ola was born.", both)) == 1 and len(mentioned("Ola is Ola's father.", both)) == 2


@pytest.mark.parametrize(
    "term",
    terms("Approved (revoked)", "f(x)", "3.10", "-3", "VD_18_X", "5 mW", "Hanoi, Vietnam", "1960", "007", "NASA", "pH")
    + [Term("3.0", CODE), Term("90210", CODE)],
)
def test_no_form_changes_a_value(term):
    assert {spelling(term, form) for form in FORMS} == {term.label}


@pytest.mark.parametrize(
    "written, label, right",
    [
        ("It is 300 metres high.", "300 (feet)", "It is 300 feet high."),
        ("It is 300 feet metres high.", "300 feet", "It is 300 feet high."),
        ("It is 300 high.", "300 (feet)", "It is 300 feet high."),
        ("It is 300 m high.", Term("300", unit="feet"), "It is 300 feet high."),
        ("It is 300 ft high.", "300 (feet)", "It is 300 ft high."),
        ("It uses 5 MW.", "5 (mW)", "It uses 5 mW."),
        ("It is 7 km deep.", "−7 km", "It is −7 km deep."),
        ("It costs 500 dollars.", "₹500", "It costs ₹500."),
        ("It is at -3.", "3", "It is at 3."),
        ("Its version is 3.1.", "3.10", "Its version is 3.10."),
        ("It costs $89.90.", "$89.90 (excl. VAT)", "It costs $89.90 (excl. VAT)."),
        ("Its code is VD 18 X.", "VD_18_X", "Its code is VD_18_X."),
        ("It opened in 1932.", "1932-03-15", "It opened on March 15, 1932."),
        ("It opened on 13th May 1932.", "1932-03-15", "It opened on March 15, 1932."),
        ("Es begann am 15. März 1932.", "1932-03-15", "Es begann am 15. März 1932."),
        ("It is by Suarez.", "Suárez", "It is by Suárez."),
        ("It is a dessert.", "Dessert", "It is a dessert."),
        ("It is Ajax F.C.", "Ajax F.C.", "It is Ajax F.C."),
    ],
)
def test_mending(written, label, right):
    assert edited(written, mend(written, terms(label))) == right


def test_mending_spares_constraints_and_what_the_model_translates():
    assert not mend("Ola Muller came.", terms("Ola Müller"), kept=["Ola Muller"])
    assert mend("Высота 300 футов.", terms("300 (feet)"))
    assert not mend("Высота 300 футов.", terms("300 (feet)"), unspelled=["amount"])


LABELS = st.text("aB é中_-+.,()$%3501 ", min_size=1, max_size=9).map(lambda text: " ".join(text.split())).filter(bool)


@given(LABELS)
def test_any_label_is_found_in_its_usual_form_and_left_alone(label):
    text = f"Here it is: {spelling(Term(label))} ; so it goes"
    assert mentioned(text, [Term(label)]) and edited(text, mend(text, [Term(label)])) == text


def test_a_stand_in_captures_no_other_word():
    found = stand_ins(["Yên Thế", "₹500", "$500", "<5 km", "🙂"], lambda c: not c.isascii() or c == "<", "The".__eq__)
    text = "The Yên Thế has ₹500, $500 and $5000 at <5 km 🙂."
    plain = respell(text, found)
    assert plain.isascii() and respell(plain, {new: old for old, new in found.items()}) == text
