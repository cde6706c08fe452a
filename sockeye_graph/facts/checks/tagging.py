"""A text as the checks see it: its sentences, its mentions of a graph's terms, and the words that are left."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property

from ...values.finder import Fit, Mention, Text, find_mentions, says_it
from ...values.forms import PARTIAL_FORMS, USUAL, spelling
from ...values.mending import Edit, edited
from ...values.numerals import numerals
from ...values.terms import NUMBER, Term
from ...values.units import CURRENCIES
from ...values.words import WORD
from ..english.lexicon import stem
from ..english.places import other_names
from ..english.sentences import split_sentences
from ..results import Span
from .conventions import PLAIN, Conventions
from .translated import find_by_sound, find_written, words_in

_CLAUSE_END = re.compile(r"[,;.](?![0-9])|\b(?:and|but|while|although)\b")
_NEGATIVE_PREFIX = re.compile("un|non")
_OTHER = "other"  # the form of a mention by another name
_NEAR = 10  # mentions


class TaggedText:
    """
    Attributes:
        mentions: All, from left to right, whether or not they give their term rightly.
        right: Those that do, for each term.
        inside: Where a term has another of its names within another term's mention.
        words: The matches of all words outside mentions.
        sentences: Their spans, without the space between them.
    """

    def __init__(self, text: str, terms: Sequence[Term], conventions: Conventions = PLAIN) -> None:
        self.text, self.terms, self.conventions = text, terms, conventions
        self.mentions = find_mentions(text, terms)
        self.inside: dict[int, int] = {}
        if conventions.names or not conventions.is_strict:
            self._add([*self._by_other_names(), *(() if conventions.is_strict else self._by_value())])
        self._starts = [mention.start for mention in self.mentions]
        self.right: dict[int, list[Mention]] = defaultdict(list)
        for mention in self.mentions:
            if mention.form == _OTHER or says_it(text, mention, terms[mention.term]):
                self.right[mention.term].append(mention)
        self.words = [word for word in WORD.finditer(text) if not self.mention_at(word.start())]
        self.stems = {stem(word[0]) for word in self.words}
        self.sentences = split_sentences(text, [mention[:2] for mention in self.mentions])
        self._sentence_starts = [start for start, _ in self.sentences]

    def _by_other_names(self) -> Iterator[Mention]:
        conventions, prepared = self.conventions, cache(lambda: Text(self.text))
        words = words_in(self.text) if conventions.translated and conventions.names else []
        for node, term in enumerate(self.terms):
            names = conventions.names.get(term.label, ())
            if conventions.has_translation(term):
                spans = [span for name in names for span in find_written(words, name)]
                spans = spans or list(find_by_sound(words, spelling(term)))
            else:
                names = (*names, *(() if conventions.is_strict else other_names(spelling(term))))
                spans = [place[:2] for name in names for place in prepared().find(name) if place[2] != Fit.DAMAGED]
            yield from (Mention(start, end, node, _OTHER, Fit.PARAPHRASED) for start, end in spans)

    def _by_value(self) -> Iterator[Mention]:
        """Numbers in any spelling, such as "2.4 million" and "1.40"."""
        amounts = {node: term.amount for node, term in enumerate(self.terms) if term.type == NUMBER and term.amount}
        nodes = defaultdict(list)
        for node, amount in amounts.items():
            if not amount.sign.strip(CURRENCIES):
                nodes[Decimal(amount.whole.replace(",", "") + amount.fraction)].append(node)
        for start, end, values, is_sure in numerals(self.text) if nodes else ():
            for node in nodes.get(max(values), ()) if is_sure and not self.text[start:end].isdigit() else ():
                yield Mention(start, end, node, "short" if amounts[node].after else USUAL, Fit.PARAPHRASED)

    def _add(self, others: list[Mention]) -> None:
        """The longest mention wins, and then that of a term which has had fewer."""
        rivals: dict[Span, list[Mention]] = defaultdict(list)
        for mention in sorted([*self.mentions, *others], key=lambda m: (m.start - m.end, m.start)) if others else ():
            rivals[mention.start, mention.end].append(mention)
        taken: set[int] = set()
        turns: Counter[int] = Counter()
        self.mentions = [] if others else self.mentions
        for span, equals in rivals.items():
            self.inside |= {m.term: m.start for m in equals if m.form == _OTHER}
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                self.mentions.append(mention := min(equals, key=lambda m: (m.form == _OTHER, turns[m.term])))
                turns[mention.term] += 1
        self.mentions.sort()

    @cached_property
    def _uses(self) -> dict[str, list[tuple[re.Match[str], bool]]]:
        uses = defaultdict(list)
        for word in self.words:
            uses[stem(word[0])].append((word, False))
            if (prefix := _NEGATIVE_PREFIX.match(word[0].lower())) and len(word[0]) > prefix.end() + 3:
                uses[stem(word[0][prefix.end() :])].append((word, True))
            elif word[0].endswith("less"):
                uses[stem(word[0][: -len("less")])].append((word, True))
        return uses

    def uses_of(self, stem: str) -> Sequence[tuple[re.Match[str], bool]]:
        """The words outside mentions that have the stem, and whether an affix negates each."""
        return self._uses.get(stem, ())

    @cached_property
    def _clause_ends(self) -> list[Span]:
        ends = [end.span() for end in _CLAUSE_END.finditer(self.text) if not self.mention_at(end.start())]
        return sorted([*ends, *((edge, edge) for sentence in self.sentences for edge in sentence)])

    def clause_at(self, place: int) -> Span:
        index = min(bisect(self._clause_ends, (place, len(self.text))), len(self._clause_ends) - 1)
        return self._clause_ends[max(0, index - 1)][1], self._clause_ends[index][0]

    def mentions_in(self, start: int, end: int) -> list[Mention]:
        return self.mentions[bisect(self._starts, start - 1) : bisect(self._starts, end - 1)]

    def mention_at(self, place: int) -> Mention | None:
        index = bisect(self._starts, place) - 1
        return self.mentions[index] if index >= 0 and place < self.mentions[index].end else None

    def around(self, place: int) -> tuple[list[Mention], list[Mention]]:
        """The mentions before and after a place in its sentence, the nearest first."""
        start, end = self.sentence_at(place)
        first, last = bisect(self._starts, start - 1), bisect(self._starts, end - 1)
        before, after = bisect(self._starts, place - 1), bisect(self._starts, place)
        return self.mentions[max(first, before - _NEAR) : before][::-1], self.mentions[after : min(last, after + _NEAR)]

    def leading_to(self, mention: Mention) -> tuple[Mention | None, str]:
        """The mention before it in its sentence, and the text from there."""
        previous = next(iter(self.around(mention.start)[0]), None)
        return previous, self.text[previous.end if previous else self.sentence_at(mention.start)[0] : mention.start]

    def plain(self, start: int, end: int) -> str:
        """That part of the text, with each right mention in its usual form, and no space before punctuation."""
        edits = [
            Edit(m.start - start, m.end - start, spelling(self.terms[m.term]))
            for m in self.mentions_in(start, end)
            if m.form != _OTHER
            and m in self.right.get(m.term, ())
            and not (m.form in PARTIAL_FORMS and self.terms[m.term].amount)
        ]
        return re.sub(r" ([.,])(?![0-9])", r"\1", edited(self.text[start:end], edits))

    def sentence_at(self, place: int) -> Span:
        return self.sentences[max(0, bisect(self._sentence_starts, place) - 1)]
