"""Joins the sentences of all groups, so that a subject that was just named is not named again."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import regex

from ..graph import NAMELESS, Graph
from ..values.finder import shared_parts
from ..values.forms import forms, spelling

_ONLY_OF_PEOPLE = re.compile(
    r"\b(?:birth|born|death|died|spouse|married|occupation|profession|citizenship|alma mater|educated|father|mother|"
    r"children|sibling|gender|sex|employer|given name|surname|doctoral|job)\b"
)
_OF_PEOPLE = re.compile(
    r"\b(?:nationality|child|party|clubs?|team|residence|works|age|office|instrument|religion|awards?|mission|"
    r"position|email|background|knows|band|record label)\b"
)
_ARE_PEOPLE = re.compile(
    r"\b(?:leader|author|writer|creator|mayor|director|founder|architect|president|manager|coach|spouse|father|mother|"
    r"child|sibling|starring|member|chairman|person|people|artist|producer|composer|editor|discoverer|successor|"
    r"predecessor|commander|dean|rector|governor|senators?|ceo|owner|by|knows|pilot)\b",
    re.IGNORECASE,
)
_OF_THINGS = re.compile(
    r"\b(?:locat\w+|found\w+|built|establish\w+|inception|population|area|price|cost|manufacturer|material|length|width|"
    r"capacity|owner|operat\w+|publisher|author|director|creator|architect|leader|mayor|capital|ingredient|elevation|"
    r"category|type|release|version|headquarters?|industry|part|source|mouth|made|rating|sku|runtime|league)\b"
)
_PERSONAL_NAME = regex.compile(r"\p{Lu}[\p{L}.'’-]*(?: (?:\p{Lu}[\p{L}.'’-]*|van|von|de|den|der|da|di|bin|al)){1,4}")
_GENDERS = {"male": ("He", "His"), "female": ("She", "Her")}
_VERB = re.compile(r" (?:is|was|has|had|can|does|did|won|wrote|died|[a-z]+ed|[a-z]+[^su\W]s) ")
_NAMELESS = re.compile(rf"\b(?:[Tt]he |[Aa]n? )?{NAMELESS}\b(['’]s)?")
_MOST_UNNAMED = 3  # sentences in a row
_SHORT = 12  # words, in a sentence that another may be joined to


class Sentence(NamedTuple):
    text: str
    topic: int | None  # the subject of its facts, if that is also the first thing that it names
    is_fixed: bool = False  # it holds a constraint


class Referent(NamedTuple):
    """What may stand for a subject, as a sentence starts. With None, its name must."""

    subject: str | None = None
    possessive: str | None = None


def referents(graph: Graph) -> dict[int, Referent]:
    """A person whose gender the graph does not give goes by their surname, or by "their"."""
    said: dict[int, dict[str, str]] = defaultdict(dict)
    people = {object_ for _, object_, predicate in graph.edges if _ARE_PEOPLE.search(predicate)}
    for subject, object_, predicate in graph.edges:
        said[subject][predicate] = graph.nodes[object_].lower()
    found, shared = {}, shared_parts(graph.terms)
    for subject, facts in said.items():
        gender = next((value for predicate, value in facts.items() if re.search(r"gender|\bsex\b", predicate)), "")
        name, last = spelling(graph.terms[subject]), forms(graph.terms[subject]).get("last", "")
        is_personal = _PERSONAL_NAME.fullmatch(name)
        is_human = any(map(_ONLY_OF_PEOPLE.search, facts)) or not {"human", "person"}.isdisjoint(facts.values())
        is_thing = any(map(_OF_THINGS.search, facts))
        if gender in _GENDERS:
            found[subject] = Referent(*_GENDERS[gender])
        elif is_human and is_personal and last.isalpha() and last.istitle() and last not in shared:
            found[subject] = Referent(last, f"{last}'s")
        elif is_human or not is_thing and any(map(_OF_PEOPLE.search, facts)):
            found[subject] = Referent(None, "Their")
        else:
            found[subject] = Referent("It", "Its") if is_thing or not (is_personal or subject in people) else Referent()
    return found


def join(graph: Graph, sentences: Sequence[Sentence], is_allowed: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """For English. Yields the new text of each sentence, with what takes the place of the final stop before it, if any.

    >>> from sockeye_graph.formats.triples import build_triples, Limits
    >>> graph = build_triples([("Ur", "mayor", "Ola"), ("Ur", "area", 5), ("Ur", "built", 1820)], None, Limits())
    >>> texts = "Ur is led by Ola.", "The area of Ur is 5.", "Ur was built in 1820."
    >>> list(join(graph, [Sentence(text, 0) for text in texts], bool))
    [('', 'Ur is led by Ola.'), (', and', 'its area is 5.'), ('', 'It was built in 1820.')]
    """
    words, labels, reworded = referents(graph), Counter(graph.nodes), _nameless_wording(graph)
    previous, topic, unnamed, is_open = "", None, 0, False
    for sentence in sentences:
        link, text, node = "", sentence.text, sentence.topic
        is_clear = node is not None and node == topic and labels[graph.nodes[node]] == 1 and not sentence.is_fixed
        if node is not None and is_clear:
            name = spelling(graph.terms[node])
            is_short = is_open and _is_simple(text)
            link, text = _shortened(text, name, words[node], previous if is_short else "")
            if not link and unnamed >= _MOST_UNNAMED or not is_allowed(f"{previous[:-1]}{link or '.'} {text}"):
                link, text = "", sentence.text
        unnamed = 0 if text == sentence.text else unnamed + (not link)
        is_open = not link and not sentence.is_fixed and _is_simple(text)
        previous, topic = text, node
        if reworded:
            final = reworded(text)
            text = final if not sentence.is_fixed and is_allowed(final) else text
        yield link, text


def _nameless_wording(graph: Graph) -> Callable[[str], str] | None:
    """Drafts treat the label of a nameless thing as a name. It takes no article, and the only subject becomes "it"."""
    labels = [label for label in (*graph.nodes, *(edge[2] for edge in graph.edges)) if NAMELESS in label]
    if set(labels) != {NAMELESS}:
        return None
    subjects = [graph.nodes[node] for node in {subject for subject, _, _ in graph.edges}]
    is_alone, mentions = labels == subjects == [NAMELESS], count()

    def word(found: re.Match[str]) -> str:
        is_known = is_alone and next(mentions)
        text = ("its" if found[1] else "it") if is_known else NAMELESS + (found[1] or "")
        return text if found.start() else text.capitalize()

    return lambda text: _NAMELESS.sub(word, text)


def _is_simple(text: str) -> bool:
    is_abbreviated = re.search(r"\b\w\.\w\.$|\b(?:Inc|Ltd|Jr|Co)\.$", text)
    is_short = len(text.split()) <= _SHORT and text.endswith(".") and not is_abbreviated
    return is_short and not re.search(r"\b(?:and|which|who|where|whose)\b|;", text)


def _shortened(text: str, name: str, referent: Referent, previous: str) -> tuple[str, str]:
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
