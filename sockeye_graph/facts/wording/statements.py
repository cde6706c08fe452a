"""One plain sentence for a fact: for what a model cannot say, and for asking whether a text says it."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ...values.forms import USUAL, forms, spelling
from ...values.headers import read_header
from ...values.terms import NAME, NAMELESS, Term
from .formatting import GROUPED, Formatter
from .layout import lay_out
from .phrasebook import phrase_for
from .rules import Line, Rules, Style
from .survey import Profile, kind_of
from .templates import key_of, parse
from .things import UNNAMED, Attribute, Thing
from .writer import Ref


class PlainStatement(NamedTuple):
    text: str
    source: str


def state(subject: Term, predicate: str, objects: Sequence[Term], others: Collection[str] = ()) -> PlainStatement:
    """In English, by the phrase that a draft would have. `others` are the subject's predicates.

    >>> for predicate, value in [("mayor", "Ola"), ("built", "1820"), ("part of", "Norland"), ("open", "false")]:
    ...     print(state(Term("Ur"), predicate, [Term(value)]).text)
    The mayor of Ur is Ola.
    Ur was built in 1820.
    Ur is part of Norland.
    Ur is not open.
    """
    words, is_named = read_header(predicate).words, subject.type != NAMELESS
    profile = Profile(words, words, is_list=len(objects) > 1, terms=list(objects))
    phrase = phrase_for(profile, kind_of(subject.label, [*others, words], without=words), is_named)
    texts = phrase.text if isinstance(phrase.text, dict) else {"": phrase.text}
    rules = Rules(pronoun="name", phrases={key_of(words): {key: Line(parse(text)) for key, text in texts.items()}})
    formatter = Formatter(words, Style(format="" if read_header(words).is_code else GROUPED), "en")
    name = subject._replace(type=NAME) if subject.is_words else subject
    values: list[Any] = [
        formatter.of_term(UNNAMED if term.type == NAMELESS else term)
        for term in (name if is_named else subject, *objects)
    ]
    thing = Thing([0] * is_named, [Attribute([key_of(words)], words, place) for place in range(1, len(values))])
    segments = lay_out([thing], values, rules).segments
    return PlainStatement(
        "".join(values[segment.place][segment.form] if isinstance(segment, Ref) else segment for segment in segments),
        phrase.source,
    )


def list_fact(subject: Term, predicate: str, objects: Sequence[Term]) -> str:
    """States a fact with no grammar, for any language but English.

    >>> list_fact(Term("Ur"), "built", [Term("1820-03-15")])
    'Ur — built: 1820-03-15.'
    """
    values = "; ".join(
        "?" if term.type == NAMELESS else forms(term)["full" if term.date else USUAL] for term in objects
    )
    text = f"{spelling(subject)} — " * (subject.type != NAMELESS) + f"{predicate}: {values}"
    return text if text.endswith((".", "!", "?")) else f"{text}."
