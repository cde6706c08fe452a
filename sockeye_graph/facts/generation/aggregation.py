"""Joins a model's sentences, so that a subject that was just named is not named again."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...graphs.graph import Graph
from ...values.finder import shared_parts
from ...values.forms import forms, spelling
from ..wording import pronouns
from ..wording.things import is_gender_column

_VERB = re.compile(r" (?:is|was|has|had|can|does|did|won|wrote|died|[a-z]+ed|[a-z]+[^su\W]s) ")
_MOST_UNNAMED = 3  # sentences in a row
_SHORT = 12  # words, in a sentence that another may be joined to


class DraftSentence(NamedTuple):
    text: str
    topic: int | None  # the subject of its facts, if that is also the first thing that it names
    is_fixed: bool = False  # it holds a constraint


class StandIn(NamedTuple):
    """What may stand for a subject, as a sentence starts. With None, its name must."""

    subject: str | None = None
    possessive: str | None = None


def referents(graph: Graph) -> dict[int, StandIn]:
    """A person whose gender the graph does not give goes by their surname, or by "their"."""
    said: dict[int, dict[str, str]] = defaultdict(dict)
    given_by = defaultdict(list)
    for subject, object_, predicate in graph.edges:
        said[subject][predicate] = graph.nodes[object_]
        given_by[object_].append(predicate)
    by_subject, shared = {}, shared_parts(graph.terms)
    for subject, facts in said.items():
        name, last = spelling(graph.terms[subject]), forms(graph.terms[subject]).get("last", "")
        gender = next((pronouns.gender_of(value) for key, value in facts.items() if is_gender_column(key)), None)
        kind = gender or pronouns.guess(name, facts, facts.values(), given_by[subject])
        if kind == "they" and pronouns.is_personal(name) and last.isalpha() and last.istitle() and last not in shared:
            by_subject[subject] = StandIn(last, f"{last}'s")
        else:
            by_subject[subject] = StandIn(*(word.capitalize() or None for word in pronouns.PRONOUNS[kind][:2]))
    return by_subject


def join(
    graph: Graph, sentences: Sequence[DraftSentence], is_allowed: Callable[[str], bool]
) -> Iterator[tuple[str, str]]:
    """Joins English sentences.

    Yields the new text of each sentence, with what takes the place of the final stop before it, if any.

    >>> from sockeye_graph.formats.triples import build_triples, Limits
    >>> graph = build_triples([("Ur", "mayor", "Ola"), ("Ur", "area", 5), ("Ur", "built", 1820)], None, Limits())
    >>> texts = "Ur is led by Ola.", "The area of Ur is 5.", "Ur was built in 1820."
    >>> list(join(graph, [DraftSentence(text, 0) for text in texts], bool))
    [('', 'Ur is led by Ola.'), (', and', 'its area is 5.'), ('', 'It was built in 1820.')]
    """
    words, labels = referents(graph), Counter(graph.nodes)
    previous, topic, unnamed, is_open = "", None, 0, False
    for sentence in sentences:
        link, text, node = "", sentence.text, sentence.topic
        is_clear = node is not None and node == topic and labels[graph.nodes[node]] == 1 and not sentence.is_fixed
        if node is not None and is_clear:
            name = spelling(graph.terms[node])
            is_short = is_open and _is_simple(text)
            link, text = _shortened(text, name, words[node], previous if is_short else "")
            if (not link and unnamed >= _MOST_UNNAMED) or not is_allowed(f"{previous[:-1]}{link or '.'} {text}"):
                link, text = "", sentence.text
        unnamed = 0 if text == sentence.text else unnamed + (not link)
        is_open = not link and not sentence.is_fixed and _is_simple(text)
        previous, topic = text, node
        yield link, text


def _is_simple(text: str) -> bool:
    is_abbreviated = re.search(r"\b\w\.\w\.$|\b(?:Inc|Ltd|Jr|Co)\.$", text)
    is_short = len(text.split()) <= _SHORT and text.endswith(".") and not is_abbreviated
    return is_short and not re.search(r"\b(?:and|which|who|where|whose)\b|;", text)


def _shortened(text: str, name: str, referent: StandIn, previous: str) -> tuple[str, str]:
    """`previous` is given if the two sentences may become one."""
    subject = rf"(?:[Tt]he )?{re.escape(name)}"
    owned = re.match(rf"{subject}['’]s? |The ((?:(?!of )[^\s,]+ ){{1,5}})of {subject} (?=is |are |was |include )", text)
    if (start := re.match(subject, text)) and _VERB.match(text, start.end()):
        rest = text[start.end() :]
        if re.match(rf"(?:{subject}|{referent.subject}){_VERB.pattern}", previous):
            return " and", rest.lstrip()
        if not referent.subject:
            return "", text
        text = referent.subject + rest
    elif owned and referent.possessive:
        text = f"{referent.possessive} {owned[1] or ''}{text[owned.end() :]}"
    else:
        return "", text
    is_pronoun = text.split()[0] in ("It", "Its", "He", "His", "She", "Her", "Their")
    return (", and", text[0].lower() + text[1:]) if previous and is_pronoun else ("", text)
