"""What an English text says that something is, where its graph does not: the "food" of "Ur is a food found in Iraq".

Writers add such words from what they know, and a model that copies the habit can only guess.
"""

import re
from collections.abc import Iterator

from ...graphs.graph import Graph
from ...values.finder import Mention
from ...values.terms import BOOLEAN
from ...values.words import WORD
from ..checks.tagging import TaggedText
from ..english.lexicon import FUNCTION_WORDS, licensed, stem

_INDEFINITE = re.compile(r"(?: (?:is|was|are|were|as)(?: also)?|,) an?((?: [\w'’-]+)+)")
_TITLE = re.compile(r"The (?:[a-z]+ ){0,2}([a-z]+),? ")  # "The comic book character Ur"
_TOKEN = re.compile(r"\S+")
_AFTER_A_NOUN = re.compile(r"\w{3,}(?:ed|ing)|found|made|built|born|written|led|used|near|close|next|along|not")
_MODIFIER = re.compile(r"\w+ly|priced|rated|low|high|medium|average|well|poor")  # its noun is still to come
_RELATING = frozenset(("of", "to", "for"))  # "is a graduate of" words a predicate
_VAGUE = frozenset(("place", "location", "venue", "establishment", "thing", "item", "person"))


def added_kinds(graph: Graph, tagged: TaggedText) -> Iterator[str]:
    for word, named in _kinds(graph, tagged):
        if word not in _VAGUE and not _is_given(graph, word, named):
            yield word


def _kinds(graph: Graph, tagged: TaggedText) -> Iterator[tuple[str, Mention | None]]:
    """Yields each kind that the text gives, with the name that it is said of, if that stands beside it."""
    for phrase in _INDEFINITE.finditer(tagged.text):
        head, following = _head(phrase)
        if head[0].isalpha() and following not in _RELATING and not tagged.mention_at(head.start()):
            yield head[0].lower(), tagged.mention_at(phrase.start() - 1)
    subjects = {subject for subject, _, _ in graph.edges}
    for mention in tagged.mentions:
        if mention.term not in subjects:
            continue
        previous, words = tagged.leading_to(mention)
        title = _TITLE.fullmatch(words)
        if title and not previous and FUNCTION_WORDS.isdisjoint(words.split()[1:]):
            yield title[1], mention


def _head(phrase: re.Match[str]) -> tuple[re.Match[str], str]:
    """The noun phrase's last word, and the word after it."""
    last, *others = _TOKEN.finditer(phrase.string, *phrase.span(1))
    for word in others:
        if word[0] in FUNCTION_WORDS or (_AFTER_A_NOUN.fullmatch(word[0]) and not _MODIFIER.fullmatch(last[0])):
            return last, word[0]
        last = word
    return last, ""


def _is_given(graph: Graph, word: str, named: Mention | None) -> bool:
    """The predicate `leader` makes a leader of its value, and of nothing else."""
    if stem(word) in licensed([*graph.nodes, *graph.constraints]):
        return True
    for subject, object_, predicate in graph.edges:
        if stem(word) in licensed([predicate]):
            words = WORD.findall(predicate.lower())
            is_role = word in words and FUNCTION_WORDS.isdisjoint(words) and graph.terms[object_].type != BOOLEAN
            if not named or named.term == object_ or (named.term == subject and not is_role):
                return True
    return False
