"""What a text denies: booleans and zeros, which it should, and values, which it should not."""

import re
from collections.abc import Iterator
from functools import cache

from ..english.lexicon import WORD, cue_stems, stem
from ..english.words import word_list
from ..graph import Graph
from ..values.finder import Mention
from ..values.terms import TRUTH, Term
from .tagging import TaggedText
from .verdicts import Span

_SPELLED_OUT = re.compile(r"\b(?:is|was|:) (true|false|yes|no)\b(?! \w)|: (\w+)", re.IGNORECASE)
_DENIED_AFTER = re.compile(r"[- ]free\b| (?:is|are|was|were)(?: not\b|n['’]t| un\w+)", re.IGNORECASE)
_REACH = 4  # words, between a negation and the value that it denies


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    whole = sorted(word for word in word_list(kind) if word.isascii() and "'" not in word)
    choices = [rf"\b(?:{'|'.join(whole)})", *sorted(word_list(kind).difference(whole))]  # n't ends another word
    return re.compile(rf"(?:{'|'.join(choices)})\b(?! only| just|\. ?[0-9])", re.IGNORECASE)


def negations(text: str, span: Span | None = None, weak: bool = False) -> list[re.Match[str]]:
    """
    >>> [found[0] for found in negations("It isn't No. 1, not only here, and has no roof.")]
    ["n't", 'no']
    """
    kinds = ("negations", "weak negations")[: 1 + weak]
    return [found for kind in kinds for found in _pattern(kind).finditer(text, *span or (0, len(text)))]


def is_nothing(term: Term) -> bool:
    return term.truth is False or term.label in ("0", "0.0") or term.label.lower() == "none"


def truths(tagged: TaggedText, predicate: str) -> Iterator[tuple[int, bool]]:
    """For each clause that has a word of the predicate: its place, and whether the clause affirms it."""
    text, stems = tagged.text, cue_stems(predicate)
    by_clause: dict[Span, list[tuple[re.Match[str], bool]]] = {}
    for word, is_negated in sorted((each for s in stems for each in tagged.uses_of(s)), key=lambda w: w[0].start()):
        by_clause.setdefault(tagged.clause_at(word.start()), []).append((word, is_negated))
    for (start, _), words in by_clause.items():
        (first, _), (last, is_negated) = words[0], words[-1]
        value = _SPELLED_OUT.search(text, last.start(), tagged.sentence_at(start)[1])
        if value and (spelled := (value[1] or value[2]).lower()) in TRUTH:
            yield first.start(), TRUTH[spelled]
            continue
        before = [m for m in negations(text, (start, last.start()), weak=True) if _is_new(m, tagged, predicate)]
        after = _DENIED_AFTER.match(text, last.end())
        yield first.start(), not (before or is_negated or after and _is_new(after, tagged, predicate))


def _is_new(negation: re.Match[str], tagged: TaggedText, predicate: str) -> bool:
    """The "free" of `gluten free` denies nothing, nor does that of "free parking"."""
    word = negation[0].strip("- ").lower()
    is_adjective = word == "free" == negation[0].lower() and not tagged.text.startswith(" of ", negation.end())
    mention = tagged.mention_at(negation.start())
    is_in_name = mention and not is_nothing(tagged.terms[mention.term])
    return not (word in predicate.lower().split() or is_adjective or is_in_name)


class Denials:
    """
    Attributes:
        denied: The values that follow a negation which is not theirs.
        stray: The other negations that no fact accounts for.
    """

    def __init__(self, graph: Graph, tagged: TaggedText) -> None:
        self.denied: set[Mention] = set()
        self.stray: list[Span] = []
        negative = {p for _, b, p in graph.edges if is_nothing(graph.terms[b]) or negations(p, weak=True)}
        stems = {each for predicate in negative for each in cue_stems(predicate)}
        allowed = {
            word.lower() for phrase in (*tagged.conventions.words, *graph.constraints) for word in WORD.findall(phrase)
        }
        for found in negations(tagged.text):
            word = next(
                (
                    m[0]
                    for m in WORD.finditer(tagged.text, max(0, found.start() - 6), found.end())
                    if m.end() == found.end()
                ),
                "",
            )
            if tagged.mention_at(found.start()) or word.lower() in allowed:
                continue
            start, end = tagged.clause_at(found.start())
            value = next((m for m in tagged.around(found.start())[1] if m.start < end), None)
            between = WORD.findall(tagged.text, found.end(), value.start) if value else []
            is_flag = value is not None and is_nothing(graph.terms[value.term])
            if value and not is_flag and len(between) <= _REACH and stems.isdisjoint(map(stem, between)):
                is_of_subject = any(a == value.term for a, _, _ in graph.edges)
                if not is_of_subject:
                    self.denied.add(value)
                    continue
            if not is_flag and stems.isdisjoint(map(stem, WORD.findall(tagged.text, start, end))):
                self.stray.append(found.span())
