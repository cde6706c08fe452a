"""What a text denies: booleans and zeros, which it should, and values, which it should not."""

import re
from collections.abc import Iterator
from functools import cache

from ...graphs.graph import Graph
from ...values.finder import Mention
from ...values.terms import TRUTH, Term
from ...values.words import WORD, word_list
from ..english.lexicon import cue_stems, stem
from ..results import Span
from .tagging import TaggedText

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
    return [match for kind in kinds for match in _pattern(kind).finditer(text, *span or (0, len(text)))]


def is_nothing(term: Term) -> bool:
    return term.truth is False or term.label in ("0", "0.0") or term.label.lower() == "none"


def truths(tagged: TaggedText, predicate: str) -> Iterator[tuple[int, bool]]:
    """For each clause that has a word of the predicate: its place, and whether the clause affirms it."""
    text, stems = tagged.text, cue_stems(predicate)
    by_clause: dict[Span, list[tuple[re.Match[str], bool]]] = {}
    for word, is_negated in sorted((use for s in stems for use in tagged.uses_of(s)), key=lambda w: w[0].start()):
        by_clause.setdefault(tagged.clause_at(word.start()), []).append((word, is_negated))
    for (start, _), words in by_clause.items():
        (first, _), (last, is_negated) = words[0], words[-1]
        value = _SPELLED_OUT.search(text, last.start(), tagged.sentence_at(start)[1])
        if value and (spelled := (value[1] or value[2]).lower()) in TRUTH:
            yield first.start(), TRUTH[spelled]
            continue
        before = [m for m in negations(text, (start, last.start()), weak=True) if _is_new(m, tagged, predicate)]
        after = _DENIED_AFTER.match(text, last.end())
        yield first.start(), not (before or is_negated or (after and _is_new(after, tagged, predicate)))


def _is_new(negation: re.Match[str], tagged: TaggedText, predicate: str) -> bool:
    """The "free" of `gluten free` denies nothing, nor does that of "free parking"."""
    word = negation[0].strip("- ").lower()
    is_adjective = word == "free" == negation[0].lower() and not tagged.text.startswith(" of ", negation.end())
    mention = tagged.mention_at(negation.start())
    is_in_name = mention and not is_nothing(tagged.terms[mention.term])
    return not (word in predicate.lower().split() or is_adjective or is_in_name)


def _unaccounted(graph: Graph, tagged: TaggedText) -> Iterator[re.Match[str]]:
    """The negations that are part of no label, no house word and no constraint."""
    allowed = set(WORD.findall(" ".join([*tagged.conventions.words, *graph.constraints]).lower()))
    ending_at = {word.end(): word[0].lower() for word in tagged.words}
    for negation in negations(tagged.text):
        if not tagged.mention_at(negation.start()) and ending_at.get(negation.end()) not in allowed:
            yield negation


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
        stems = {root for predicate in negative for root in cue_stems(predicate)}
        subjects = {subject for subject, _, _ in graph.edges}
        for negation in _unaccounted(graph, tagged):
            start, end = tagged.clause_at(negation.start())
            value = next((m for m in tagged.around(negation.start())[1] if m.start < end), None)
            between = WORD.findall(tagged.text, negation.end(), value.start) if value else []
            is_flag = value is not None and is_nothing(graph.terms[value.term])
            is_near = len(between) <= _REACH and stems.isdisjoint(map(stem, between))
            if value and not is_flag and is_near and value.term not in subjects:
                self.denied.add(value)
            elif not is_flag and stems.isdisjoint(map(stem, WORD.findall(tagged.text, start, end))):
                self.stray.append(negation.span())
