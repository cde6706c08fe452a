"""A text as the checks see it: its sentences, its mentions of a graph's terms, and the words that are left."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence

from ..english.lexicon import WORD, stem
from ..values.finder import Mention, find_mentions, says_it
from ..values.forms import PARTIAL_FORMS, spelling
from ..values.mending import Edit, edited
from ..values.terms import (
    Term,
)
from .verdicts import Span

_SENTENCE_END = re.compile(r"[.!?]+[\"”')]*\s+|[。！？।]\s*")
_ABBREVIATION = re.compile(r"(?:\b[^\W\d_]|\b(?:Mr|Mrs|Ms|Dr|St|No|Jr|Sr|Inc|Ltd|Co|vs|approx))\.\s+$")
_NEAR = 10  # mentions


class TaggedText:
    """
    Attributes:
        mentions: All, from left to right, whether or not they give their term rightly.
        right: Those that do, for each term.
        words: The matches of all words outside mentions.
        sentences: Their spans, without the space between them.
    """

    def __init__(self, text: str, terms: Sequence[Term]) -> None:
        self.text, self.terms = text, terms
        self.mentions = find_mentions(text, terms)
        self._starts = [mention.start for mention in self.mentions]
        self.right: dict[int, list[Mention]] = defaultdict(list)
        for mention in self.mentions:
            if says_it(text, mention, terms[mention.term]):
                self.right[mention.term].append(mention)
        self.words = [word for word in WORD.finditer(text) if not self.mention_at(word.start())]
        self.stems = {stem(word[0]) for word in self.words}
        self.sentences = self._split()
        self._sentence_starts = [start for start, _ in self.sentences]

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
        inside = self.mentions[bisect(self._starts, start - 1) : bisect(self._starts, end - 1)]
        edits = [
            Edit(m.start - start, m.end - start, spelling(self.terms[m.term]))
            for m in inside
            if m in self.right.get(m.term, ()) and not (m.form in PARTIAL_FORMS and self.terms[m.term].amount)
        ]
        return re.sub(r" ([.,])(?![0-9])", r"\1", edited(self.text[start:end], edits))

    def sentence_at(self, place: int) -> Span:
        return self.sentences[max(0, bisect(self._sentence_starts, place) - 1)]

    def _split(self) -> list[Span]:
        text, spans, start = self.text, [], 0
        is_cased = text != text.lower()
        for stop in _SENTENCE_END.finditer(text):
            inside, following = self.mention_at(stop.start()), text[stop.end() : stop.end() + 1]
            if inside and (inside.end > stop.end() or not following.isupper()):
                continue
            is_short = _ABBREVIATION.search(text, max(0, stop.start() - 7), stop.end()) and not inside
            if is_short and not self.mention_at(stop.start() - 1):
                continue
            if following and not (is_cased and following.islower() and not self.mention_at(stop.end())):
                spans.append((start, stop.start() + len(stop[0].rstrip())))
                start = stop.end()
        return [*spans, (start, len(text))]
