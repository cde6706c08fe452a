"""Turns an example text into sentences with a slot for each cell that it holds. Nothing applies them unasked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...values.finder import Fit, Mention, find_mentions
from ...values.forms import PARTIAL_FORMS
from ...values.terms import BOOLEAN, NUMBER, Term
from ...values.units import CURRENCIES
from ..english.grammar import definite
from ..english.sentences import split_sentences
from ..tables.records import Row
from .formatting import TEXT
from .realizer import Worded
from .templates import NAME, A, escaped, slot_for

_MOST_SUGGESTIONS = 12
_PRONOUN = re.compile(r"^(?:It|Its)\b|\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er(?= \w| $))\b")
_ARTICLE = re.compile(r"\b(?:([Aa]n?)|[Tt]he) $")


class Suggestion(NamedTuple):
    sentence: str  # as a wording has it
    rows: Sequence[int]
    doubts: Sequence[str]

    @property
    def advice(self) -> list[str]:
        rows = f"rows {', '.join(map(str, self.rows[:5]))}" if len(self.rows) > 1 else f"row {self.rows[0]}"
        those = "those rows" if len(self.rows) > 1 else "that row"
        return [
            f"Suggested by {rows}. Its words may be true of {those} alone: add a `when`, if they are.",
            *self.doubts,
        ]


def suggestions(examples: Iterable[tuple[int, Worded, str]]) -> list[Suggestion]:
    """From rows with their numbers and texts. Examples that give the same sentence give one suggestion."""
    rows: dict[str, list[int]] = defaultdict(list)
    doubts: dict[str, list[str]] = {}
    for number, worded, text in examples:
        for sentence, unclear in _sentences(worded, " ".join(text.split())):
            rows[sentence].append(number)
            doubts[sentence] = [doubt for doubt in doubts.get(sentence, unclear) if doubt in unclear]
    commonest = sorted(rows, key=lambda sentence: -len(rows[sentence]))[:_MOST_SUGGESTIONS]
    return [Suggestion(sentence, rows[sentence], doubts[sentence]) for sentence in rows if sentence in commonest]


def _spellings(worded: Worded) -> dict[Term, list[str]]:
    """The ways to write each cell that lose nothing, each with the columns that have it."""
    item, main = worded.item, worded.plan.main
    row = item if isinstance(item, Row) else item.row
    headers = dict(zip((c.header.words for c in row.schema.columns), row.schema.names, strict=True)) if row else {}
    cells = [(NAME, place) for place in main.name if not row]
    cells += [(headers.get(entry.words) or entry.words, entry.place) for entry in main.entries]
    columns: dict[Term, list[str]] = defaultdict(list)
    for column, place in cells:
        value = worded.values[place]
        bare = value.label.strip(CURRENCIES) if value.shape.type == NUMBER else value.label
        for spelling in dict.fromkeys((value.label, value[TEXT], bare)) if value.shape.type != BOOLEAN else ():
            columns[Term(spelling)].append(column)
    return columns


def _loses_nothing(mention: Mention, term: Term) -> bool:
    """A number may lack its unit, which the slot brings."""
    return mention.fit != Fit.DAMAGED and (mention.form not in PARTIAL_FORMS or bool(term.amount))


def _sentences(worded: Worded, text: str) -> Iterator[tuple[str, list[str]]]:
    """Each sentence of the text, with the doubts about its slots. Equal cells take their mentions in turn."""
    columns = _spellings(worded)
    terms, used = list(columns), set[str]()
    mentions = [mention for mention in find_mentions(text, terms) if _loses_nothing(mention, terms[mention.term])]
    for start, end in split_sentences(text, [mention[:2] for mention in mentions]):
        template, doubts = "", dict[str, None]()
        for mention in [mention for mention in mentions if start <= mention.start < end]:
            equal, written = columns[terms[mention.term]], text[mention.start : mention.end]
            used.add(column := next((name for name in equal if name not in used), equal[0]))
            if len(equal) > 1:
                doubts[f"{' and '.join(equal)} are equal there, so check which stands where."] = None
            words, form = text[start : mention.start], ""
            if (article := _ARTICLE.search(words)) and (article[1] or definite(written) != written):
                words, form = words[: article.start()], A if article[1] else ""
            template += escaped(words) + slot_for(column, form)
            start = mention.end
        yield _PRONOUN.sub(_as_slot, template + escaped(text[start:end])), list(doubts)


def _as_slot(pronoun: re.Match[str]) -> str:
    return "{it}" if pronoun[0].lower() in ("it", "he", "she") else "{its}"
