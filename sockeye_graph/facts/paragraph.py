"""Joins the sentences of all groups, so that a subject that was just named is not named again."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex

from ..graph import Graph
from ..names.finder import shared_parts
from ..names.forms import forms, spelling

_OF_PEOPLE = re.compile(
    r"\b(?:birth|born|death|died|spouse|married|occupation|profession|nationality|citizenship|alma mater|educated|"
    r"father|mother|child|children|sibling|gender|sex|party|clubs?|team|residence|employer|works|age|office|"
    r"instrument|religion|award|awards|mission|position|job|email|given name|surname|doctoral|background|knows)\b"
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
_THING = ("It", "Its")
_VERB = re.compile(r" (?:is|was|has|had|can|does|did|won|wrote|died|[a-z]+ed|[a-z]+[^su\W]s) ")
_MOST_UNNAMED = 3  # sentences in a row
_SHORT = 12  # words, in a sentence that another may be joined to


class Sentence(NamedTuple):
    text: str
    topic: int | None  # the subject of its facts, if that is also the first thing that it names
    is_fixed: bool = False  # it holds a constraint


def pronouns(graph: Graph) -> dict[int, tuple[str, str] | None]:
    """For each subject. None where it may be a person whose gender the graph does not give."""
    said: dict[int, dict[str, str]] = defaultdict(dict)
    people = {object_ for _, object_, predicate in graph.edges if _ARE_PEOPLE.search(predicate)}
    for subject, object_, predicate in graph.edges:
        said[subject][predicate] = graph.nodes[object_].lower()
    found: dict[int, tuple[str, str] | None] = {}
    for subject, facts in said.items():
        gender = next((value for predicate, value in facts.items() if re.search(r"gender|\bsex\b", predicate)), "")
        is_person = subject in people or any(map(_OF_PEOPLE.search, facts)) or {"human", "person"} & {*facts.values()}
        may_be_person = _PERSONAL_NAME.fullmatch(spelling(graph.terms[subject])) and not any(
            map(_OF_THINGS.search, facts)
        )
        found[subject] = _GENDERS.get(gender, None if is_person or may_be_person else _THING)
    return found


def join(graph: Graph, sentences: Sequence[Sentence], is_allowed: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """For English. Yields the new text of each sentence, with what takes the place of the final stop before it, if any.

    >>> from sockeye_graph.formats.triples import build_triples, Limits
    >>> graph = build_triples([("Ur", "mayor", "Ola"), ("Ur", "area", 5), ("Ur", "built", 1820)], None, Limits())
    >>> texts = "Ur is led by Ola.", "The area of Ur is 5.", "Ur was built in 1820."
    >>> list(join(graph, [Sentence(text, 0) for text in texts], bool))
    [('', 'Ur is led by Ola.'), (', and', 'its area is 5.'), ('', 'It was built in 1820.')]
    """
    words, labels, shared = pronouns(graph), Counter(graph.nodes), shared_parts(graph.terms)
    previous, topic, unnamed, is_open = "", None, 0, False
    for sentence in sentences:
        link, text, node = "", sentence.text, sentence.topic
        is_clear = node is not None and node == topic and labels[graph.nodes[node]] == 1 and not sentence.is_fixed
        if node is not None and is_clear:
            name = spelling(graph.terms[node])
            is_short = is_open and _is_simple(text)
            link, text = _shortened(text, name, words[node], previous if is_short else "")
            if not link and words[node] is None and (last := _surname(graph, node, shared)):
                text = text.replace(name, last, 1)
            if not link and unnamed >= _MOST_UNNAMED or not is_allowed(f"{previous[:-1]}{link or '.'} {text}"):
                link, text = "", sentence.text
        unnamed = 0 if text == sentence.text else unnamed + (not link)
        is_open = not link and not sentence.is_fixed and _is_simple(text)
        previous, topic = text, node
        yield link, text


def _is_simple(text: str) -> bool:
    is_abbreviated = re.search(r"\b\w\.\w\.$|\b(?:Inc|Ltd|Jr|Co)\.$", text)
    is_short = len(text.split()) <= _SHORT and text.endswith(".") and not is_abbreviated
    return is_short and not re.search(r"\b(?:and|which|who|where|whose)\b|;", text)


def _shortened(text: str, name: str, pronoun: tuple[str, str] | None, previous: str) -> tuple[str, str]:
    """`previous` is given if the two sentences may become one."""
    subject = rf"(?:[Tt]he )?{re.escape(name)}"
    if (start := re.match(subject, text)) and _VERB.match(text, start.end()):
        rest = text[start.end() :]
        if re.match(rf"(?:{subject}|It|He|She){_VERB.pattern}", previous):
            return " and", rest.lstrip()
        text = pronoun[0] + rest if pronoun else text
    elif pronoun and (
        start := re.match(rf"{subject}['’]s? |The ((?:(?!of )[^\s,]+ ){{1,4}})of {subject} (?=is |are |was )", text)
    ):
        text = f"{pronoun[1]} {start[1] or ''}{text[start.end() :]}"
    else:
        return "", text
    return (", and", text[0].lower() + text[1:]) if previous and pronoun else ("", text)


def _surname(graph: Graph, node: int, shared: set[str]) -> str | None:
    term = graph.terms[node]
    last = forms(term).get("last", "")
    is_plain = all(word.istitle() and word.rstrip(".").isalpha() for word in spelling(term).split())
    is_born = any(subject == node and "birth" in predicate for subject, _, predicate in graph.edges[:200])
    return last if last.isalpha() and is_plain and is_born and last not in shared else None
