"""The check of meaning, for English: whether the text entails a plain statement of each fact (Dušek and Kasner 2020).

T5 alone is easily satisfied by a value that is there for the wrong reason, so the words around the value count too.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...graphs.graph import Graph
from ...values.forms import spelling
from ...values.terms import NAMELESS
from ...values.words import WORD
from ..english.lexicon import FUNCTION_WORDS, is_locative, licensed, share_expressed, stem
from ..results import MEANING, OMITTED, WRONG, Fact, Verdict
from ..wording.statements import state
from .context import AND, needs_no_words, owners, share_beside
from .lexicalizations import Lexicalizations, opinions
from .tagging import TaggedText

# From (premise, hypothesis) pairs to the probability that each premise entails its hypothesis.
Judge = Callable[[Sequence[tuple[str, str]]], Sequence[float]]

_PRONOUN = re.compile(r"(?:it|he|she)\b", re.IGNORECASE)
_MOST_SENTENCES = 3  # of a premise


class Signs(NamedTuple):
    """What speaks for a fact or against it."""

    constant: float
    entailment: float  # T5's log odds
    expressed: float  # the share of the predicate's words that are in the text
    beside: float  # and of those beside the value
    owned: float  # whether the value hangs on its own subject
    usurped: float  # whether another predicate's word introduces it
    listed: float  # whether it continues the list of another predicate's values


# A logistic regression on facts that people labelled; `python -m benchmarks.checks` fits it again.
WEIGHTS = Signs(-0.09, 0.34, 1.18, 1.03, 1.0, -1.5, -1.84)
THRESHOLD = 1.45  # log odds, at which the two checks together doubt 5% of the facts that are stated rightly
WRONG_BELOW = -2.0  # so low, the words around the value say something else; above it, they may merely say too little


def check_meaning(
    graphs: Sequence[Graph],
    texts: Sequence[TaggedText],
    verdicts: Sequence[Verdict],
    judge: Judge,
    lexicalizations: Lexicalizations | None = None,
) -> list[Verdict]:
    """Adds to what the check of values has found. The `lexicalizations` of the writer's corpus outrank the judge."""
    results = []
    for graph, tagged, verdict, signs in zip(
        graphs, texts, verdicts, signs_of(graphs, texts, verdicts, judge), strict=True
    ):
        known = opinions(graph, tagged, lexicalizations or {})
        if not tagged.conventions.is_strict:
            plain = needs_no_words(graph, tagged)
            known = [True if edge in plain else opinion for edge, opinion in enumerate(known)]
        facts = [_judged(*evidence) for evidence in zip(verdict.facts, signs, known, strict=True)]
        results.append(replace(verdict, facts=facts, checks=(*verdict.checks, MEANING)))
    return results


def _judged(fact: Fact, signs: Signs, is_said: bool | None) -> Fact:
    odds = sum(weight * sign for weight, sign in zip(WEIGHTS, signs, strict=True))
    if is_said is not None:
        odds = max(odds, THRESHOLD) if is_said else min(odds, -THRESHOLD)
    if odds < WRONG_BELOW and not fact.doubtful:
        fact = replace(fact, finding=WRONG, reason="T5 doubts that the text says this of that value")
    elif odds < THRESHOLD and not fact.doubtful:
        fact = replace(fact, finding=OMITTED, reason="the value is there, but T5 doubts that the text says so")
    score = (fact.score + _chance(signs.entailment) + _chance(odds) * fact.score) / 3
    return replace(fact, score=score, checks=(*fact.checks, MEANING))


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def log_odds(chance: float) -> float:
    chance = min(max(chance, 0.001), 0.999)
    return math.log(chance / (1 - chance))


def signs_of(
    graphs: Sequence[Graph], texts: Sequence[TaggedText], verdicts: Sequence[Verdict], judge: Judge
) -> list[list[Signs]]:
    questions = [question for triple in zip(graphs, texts, verdicts, strict=True) for question in _questions(*triple)]
    odds = map(log_odds, judge(questions))
    return [
        [Signs(1, next(odds), *features) for features in _in_words(graph, tagged)]
        for graph, tagged in zip(graphs, texts, strict=True)
    ]


def _questions(graph: Graph, tagged: TaggedText, verdict: Verdict) -> Iterator[tuple[str, str]]:
    """The premise is the sentences that hold the value, with the subject's name if they lack it."""
    predicates = graph.predicates_by_subject()
    for (subject, object_, predicate), fact in zip(graph.edges, verdict.facts, strict=True):
        sentences = {tagged.sentence_at(mention.start) for mention in tagged.right.get(object_, ())[:_MOST_SENTENCES]}
        spans = sorted(sentences | {fact.span} if fact.span else sentences) or tagged.sentences[: 2 * _MOST_SENTENCES]
        premise, name = " ".join(tagged.plain(*span) for span in spans), spelling(graph.terms[subject])
        if name not in premise and graph.terms[subject].type != NAMELESS:
            pronoun = _PRONOUN.match(premise)
            premise = name + premise[pronoun.end() :] if pronoun else f"{name}: {premise}"
        yield premise, state(graph.terms[subject], predicate, [graph.terms[object_]], predicates[subject]).text


def _in_words(graph: Graph, tagged: TaggedText) -> Iterator[tuple[float, ...]]:
    pairs, values = set(owners(graph, tagged)), {(predicate, object_) for _, object_, predicate in graph.edges}
    of_any = licensed({predicate for predicate, _ in values})
    for subject, object_, predicate in graph.edges:
        mentions, predicate_stems = tagged.right.get(object_, [])[:_MOST_SENTENCES], licensed([predicate])
        usurped, listed = [], []
        for mention in mentions:
            previous, leading = tagged.leading_to(mention)
            words = {stem(word) for word in WORD.findall(leading) if word.lower() not in FUNCTION_WORDS}
            usurped.append(not of_any.isdisjoint(words - predicate_stems))
            listed.append(bool(previous and AND.fullmatch(leading) and (predicate, previous.term) not in values))
        expressed = share_expressed(predicate, tagged.stems)
        yield (
            expressed,
            max((share_beside(graph, tagged, place, subject, predicate) for place in mentions), default=expressed),
            (subject, object_) in pairs or not (mentions and tagged.right.get(subject)),
            all(usurped or [False]),
            all(listed or [False]) and not is_locative(predicate),
        )
