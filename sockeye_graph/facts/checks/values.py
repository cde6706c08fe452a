"""The check of values, which needs no model: each fact's value is in the text, and nothing that the graph lacks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import starmap
from typing import NamedTuple

from ...graphs.graph import Graph
from ...values.finder import Fit, loops
from ...values.forms import spelling
from ...values.terms import BOOLEAN, CODE, LATIN, NAMELESS, NUMBER, Term
from ...values.units import CURRENCIES, unit_at
from ...values.words import WORD, word_table
from ..english.lexicon import FUNCTION_WORDS, cue_stems, share_expressed, stem
from ..english.places import is_of_place, other_names
from ..results import OMITTED, WRONG, Fact, Span, Verdict
from .additions import (
    DIGITS,
    FOREIGN_DIGITS,
    added_numbers,
    added_words,
    is_rounding,
    merged,
    plain,
    plain_number,
    readings,
)
from .attachment import Attachments
from .conventions import PLAIN, Conventions
from .negation import Denials, is_nothing, truths
from .tagging import TaggedText

_OPEN_END = re.compile(r"(?:[,;:(—-]|\b(?:the|an?|of|and|or|by|with|is|was|has|are|which|whose|its))\W*$")


def check_values(graph: Graph, text: str, conventions: Conventions = PLAIN) -> Verdict:
    """
    >>> from sockeye_graph.formats.triples import build_triples, Limits
    >>> graph = build_triples([("Kesby Mill", "height", "-3")], None, Limits())
    >>> check_values(graph, "Kesby Mill was built in 1950 and is 3 high.").reasons()
    ["wrong: Kesby Mill | height | -3: the text has '3' for '-3'", "unsupported: the graph lacks '1950'"]
    """
    return judge_tagged(graph, TaggedText(text, graph.terms, conventions))


def judge_tagged(graph: Graph, tagged: TaggedText) -> Verdict:
    denials = None if LATIN in tagged.conventions.translated else Denials(graph, tagged)
    numbers = merged(tagged.text, added_numbers(graph, tagged))
    added = [*numbers, *added_words(graph, tagged)]
    facts = list(_ValueCheck(graph, tagged, denials, merged(tagged.text, added)))
    spans = merged(tagged.text, [*added, *(denials.stray if denials else ())])
    id = graph.origin.id if graph.origin else None
    amounts = [term for term in graph.terms if term.type == NUMBER]
    sure = [span for span in numbers if not any(is_rounding(tagged.text, span, term) for term in amounts)]
    return Verdict(id, tagged.text, facts, spans, list(_faults(tagged, len(graph.edges))), added_values=sure)


class _Doubt(NamedTuple):
    finding: str
    reason: str
    span: Span | None = None  # of the words that stand in the value's place
    is_sure: bool = False

    def cast_on(self, fact: Fact) -> Fact:
        fact = replace(fact, score=fact.score / 2, value_span=self.span or fact.value_span)
        return replace(fact, finding=self.finding, reason=self.reason, is_sure=self.is_sure)


class _ValueCheck:
    def __init__(self, graph: Graph, tagged: TaggedText, denials: Denials | None, added: Sequence[Span]) -> None:
        self.graph, self.tagged, self.conventions, self.added = graph, tagged, tagged.conventions, added
        self.denied = denials.denied if denials else set()
        self.words = {plain(word[0]): word.start() for word in reversed(list(WORD.finditer(tagged.text)))}
        self.stems = {stem(word): place for word, place in self.words.items()}
        self.uses = Counter(object_ for _, object_, _ in graph.edges)
        self.turns: Counter[int] = Counter()
        self.attachments = Attachments(graph, tagged)

    def __iter__(self) -> Iterator[Fact]:
        return starmap(self._fact, self.graph.edges)

    def _fact(self, subject: int, node: int, predicate: str) -> Fact:
        tagged, term = self.tagged, self.graph.terms[node]
        labels = self.graph.nodes[subject], predicate, term.label
        if not self.conventions.can_check(term):
            return Fact(*labels, (0, len(tagged.text)), checks=())
        (place, share), named = self._place(predicate, node), self._named(subject)
        doubt = self._absence(predicate, node, share) if place is None else self._doubt(subject, predicate, node)
        if term.type == NUMBER and not (doubt and doubt.finding == WRONG and doubt.is_sure):
            doubt = self._misplaced(predicate) or doubt
        if named < 1 and not (doubt and (doubt.finding == WRONG or doubt.is_sure)):
            doubt = _Doubt(OMITTED, f"{labels[0]!r} is not named")
        mention = None if place is None or term.type == BOOLEAN else tagged.mention_at(place)
        span = (mention.start, mention.end) if mention and mention.term == node else None
        fact = Fact(
            *labels, None if place is None else tagged.sentence_at(place), score=(share + named) / 2, value_span=span
        )
        return doubt.cast_on(fact) if doubt else fact

    def _misplaced(self, predicate: str) -> _Doubt | None:
        if not (mention := self.attachments.misplaced(predicate)):
            return None
        written = self.tagged.text[mention.start : mention.end]
        return _Doubt(WRONG, f"the text gives {written!r} as the {predicate}", (mention.start, mention.end), True)

    def _named(self, subject: int) -> float:
        term = self.graph.terms[subject]
        is_hidden = term.kind in self.conventions.translated and not self.conventions.has_translation(term)
        return (
            1.0 if is_hidden or term.type == NAMELESS or self.tagged.right.get(subject) else self._elsewhere(subject)[1]
        )

    def _place(self, predicate: str, node: int) -> tuple[int | None, float]:
        """Where it is, and the share of it that is there. Facts with one value take its mentions in turn."""
        term, mentions = self.graph.terms[node], self.tagged.right.get(node)
        if term.type == BOOLEAN or (not mentions and is_nothing(term) and not self.conventions.is_strict):
            place = next((at for at, is_said in truths(self.tagged, predicate) if is_said == bool(term.truth)), None)
            if place is not None or term.type == BOOLEAN:
                return place, float(place is not None)
        if not mentions:
            return self._elsewhere(node)
        self.turns[node] += 1
        return mentions[min(self.turns[node], len(mentions)) - 1].start, 1.0

    def _elsewhere(self, node: int) -> tuple[int | None, float]:
        """Looks for a term that has no right mention of its own."""
        term, is_strict = self.graph.terms[node], self.conventions.is_strict
        if self.conventions.has_translation(term):
            return (None, 0.0) if is_strict or node not in self.tagged.inside else (self.tagged.inside[node], 1.0)
        if term.kind in self.conventions.translated or (self.conventions.translated and term.amount):
            return self._digits(term)
        words = [word for word in WORD.findall(spelling(term)) if word.lower() not in FUNCTION_WORDS]
        if not (term.is_words and words):
            return None, 0.5 * any(mention.term == node for mention in self.tagged.mentions)
        return self._by_its_words(node, words)

    def _by_its_words(self, node: int, words: Sequence[str]) -> tuple[int | None, float]:
        """A person may give a name by most of its words, or imply it."""
        term, is_strict = self.graph.terms[node], self.conventions.is_strict
        places = [place for word in words if (place := self._word(word)) is not None]
        share = len(places) / len(words)
        inside = re.search(rf", {re.escape(spelling(term))}\b", self.tagged.text, re.IGNORECASE)  # Abilene, Texas
        if inside and not is_strict:
            return inside.end() - 1, 1.0
        if is_strict or term.namesake > 1 or not all(word.isalpha() or self._word(word) is not None for word in words):
            return None, min(share, 0.9)
        implied = [self.words[word] for word in word_table("implied").get(term.label.lower(), ()) if word in self.words]
        if implied:
            return min(implied), 1.0
        is_bracketed = spelling(term).endswith(")") and (term.label.islower() or words[-1] == words[-1].lower())
        is_named = share > 0.6 and not is_bracketed and self._are_its_own(node, places, share == 1)
        return (places[0], 1.0) if is_named else (None, min(share, 0.9))

    def _are_its_own(self, node: int, places: Sequence[int], are_all: bool) -> bool:
        """Whether a label's words stand for it, and not only within other labels. A "drama film" is a film, though."""
        if any(mention.term == node and mention.fit == Fit.DAMAGED for mention in self.tagged.mentions):
            return False
        is_apart = any(not mention or mention.term == node for mention in map(self.tagged.mention_at, places))
        return is_apart or (are_all and self.graph.terms[node].label.islower())

    def _word(self, word: str) -> int | None:
        """Finds a word as it is, with another ending, or as a place's adjective."""
        is_name, word = word[0].isupper(), plain(word)
        if word in self.words or len(word) < 4 or not word.isalpha():
            return self.words.get(word)
        if stem(word) in self.stems and not other_names(word):
            return self.stems[stem(word)]
        capitalised = (token for token in self.tagged.words if token[0][0].isupper() or self.tagged.text.islower())
        akin = (m.start() for m in capitalised if is_of_place(plain(m[0]), word) or is_of_place(word, plain(m[0])))
        return next(akin, None) if is_name else None

    def _digits(self, term: Term) -> tuple[int | None, float]:
        date, amount = term.date, term.amount
        wanted = [date[0], str(date[2])] if date else [amount.whole + amount.fraction] if amount else []
        by_number = {number: m.start() for m in FOREIGN_DIGITS.finditer(self.tagged.text) for number in readings(m[0])}
        places = [by_number[number] for number in map(plain_number, wanted) if number in by_number]
        is_signed = not amount or amount.sign in self.tagged.text
        return (places[0], 1.0) if places and len(places) == len(wanted) and is_signed else (None, 0.0)

    def _absence(self, predicate: str, node: int, share: float) -> _Doubt:
        """The fact is wrong if something else stands in its value's place."""
        tagged, term = self.tagged, self.graph.terms[node]
        if term.type == BOOLEAN:
            for place, _ in truths(tagged, predicate):
                return _Doubt(WRONG, "the text says the opposite", tagged.clause_at(place), True)
            return _Doubt(OMITTED, "the text does not speak of it")
        spans = []
        for mention in (m for m in tagged.mentions if m.term == node):
            unit, has_sign = unit_at(tagged.text, mention.end), tagged.text[: mention.start].endswith(tuple(CURRENCIES))
            if mention.fit != Fit.DAMAGED and not unit and not has_sign:
                return _Doubt(
                    OMITTED, f"the text has only {tagged.text[mention.start : mention.end]!r} for {term.label!r}"
                )
            spans.append((mention.start - has_sign, unit.end if unit else mention.end))
        for span in () if spans else self.added:
            if is_rounding(tagged.text, span, term):
                return _Doubt(OMITTED, f"the text has only {tagged.text[slice(*span)]!r} for {term.label!r}")
        is_sure = bool(spans)
        spans += self._added_beside(predicate, term)
        if spans:
            return _Doubt(
                WRONG, f"the text has {tagged.text[slice(*spans[0])]!r} for {term.label!r}", spans[0], is_sure
            )
        has_other_words = term.is_words and (term.type == CODE or term.label.islower() or term.label.isupper())
        return _Doubt(OMITTED, f"{term.label!r} is not in the text", None, not (share or has_other_words))

    def _added_beside(self, predicate: str, term: Term) -> list[Span]:
        """What is added in the predicate's clauses, and is of the value's kind."""
        tagged = self.tagged
        clauses = {tagged.clause_at(word.start()) for way in cue_stems(predicate) for word, _ in tagged.uses_of(way)}
        spans = [span for span in self.added if tagged.clause_at(span[0]) in clauses]
        return [span for span in spans if bool(DIGITS.search(tagged.text, *span)) != term.is_words]

    def _doubt(self, subject: int, predicate: str, node: int) -> _Doubt | None:
        term, mentions = self.graph.terms[node], self.tagged.right.get(node, ())
        if term.type == BOOLEAN:
            return None
        if not self.denied.isdisjoint(mentions):
            return _Doubt(WRONG, "the text denies it", None, True)
        is_short = len(mentions) < self.uses[node] > 1 and not self.conventions.translated
        if is_short and not share_expressed(predicate, self.tagged.stems):
            return _Doubt(OMITTED, f"{term.label!r} is there only for another fact")
        fault = self.attachments.fault(subject, predicate, node)
        return _Doubt(WRONG, fault) if fault else None


def _faults(tagged: TaggedText, num_facts: int) -> Iterator[str]:
    text = tagged.text.rstrip()
    if (end := _OPEN_END.search(text, max(0, len(text) - 20))) and not tagged.mention_at(end.start()):
        yield "breaks off"
    items = sorted(
        [(m.start, str(m.term)) for m in tagged.mentions] + [(w.start(), w[0].lower()) for w in tagged.words]
    )
    if loops([word for _, word in items], num_facts):
        yield "loops"
