"""Text by a wording: drafting one, and applying it."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np

from ...counting import plural
from ...errors import InputError, Origin, WordingError
from ...formats.base import ReadSettings
from ...formats.corpus import Corpus, settings_for
from ...formats.lines import Lines
from ...formats.objects import listed
from ...graphs.graph import Graph, Sentence
from ...graphs.kinds import kind_of
from ...graphs.limits import Limits
from ...system.files import PathLike, open_output
from ..results import WRONG, Fact, Translation, Verdict
from ..tables.files import TABLES
from ..tables.records import Row
from ..tables.writing import AddRow
from . import editing, file
from .drafting import draft
from .realizer import Realizer, Worded
from .rules import FRAME
from .suggesting import Suggestion, suggestions
from .survey import Survey
from .templates import key_of, slots_of
from .things import keys_of

logger = logging.getLogger(__name__)

Example = tuple[int, Row | Graph, str]  # a row's number, the row, and a text for it
_MOST_EXAMPLES = 100
_MOST_NAMED = 6  # of the phrases that need a look


class Wording:
    """How each column or predicate is said. It needs no model.

    Args:
        text: The content of a wording file.
        name: What errors call it.

    Raises:
        WordingError: It has a mistake, whose line `origin` gives.
    """

    def __init__(self, text: str, name: str = "<wording>", *, is_draft: bool = False) -> None:
        self.text, self.name, self._is_draft = text, name, is_draft
        self.rules = file.load(text, name, is_draft)

    @classmethod
    def load(cls, path: PathLike) -> "Wording":
        lines = Lines(path, Limits())
        if not (text := lines.document("the wording")).strip():
            raise WordingError("the file is empty; sockeye-graph-word drafts a wording", Origin(lines.name))
        return cls(text, lines.name)

    def save(self, path: PathLike) -> None:
        with open_output(path) as output:
            output.write(self.text)

    @property
    def notes(self) -> list[str]:
        """What needs a look, as the file's comments say."""
        return [f"{place}: {reason}" if place else reason for _, place, reason in file.looks_in(self.text)]

    def suggestions(self, examples: Iterable[Example], settings: ReadSettings) -> list[Suggestion]:
        realizer, worded = Realizer(self.rules, settings), []
        for number, item, text in examples:
            with suppress(InputError):  # which applying the wording will report
                worded.append((number, realizer(item), text))
        return suggestions(worded)

    def suggesting(self, suggested: Iterable[Suggestion]) -> "Wording":
        """The same wording, with the sentences as comments."""
        text = editing.with_suggestions(self.text, self.name, [(one.sentence, one.advice) for one in suggested])
        return self if text == self.text else Wording(text, self.name, is_draft=self._is_draft)

    def reading(self, settings: ReadSettings) -> ReadSettings:
        """The settings, with the column that names the wording's rows as their subject."""
        columns = [slot.column for slot in slots_of(self.rules.name or ())]
        return (
            replace(settings, subject_column=settings.subject_column or columns[0]) if len(columns) == 1 else settings
        )

    def apply(self, data: Any, **options: Any) -> list[Translation]:
        """A text for each row or graph of a file, a DataFrame or a list. The options are those of `read_graphs`."""
        corpus = corpus_of(data, options)
        run = Application(self, corpus.settings, corpus.name)
        return [translation_of(result) for _, result in run.over(corpus, corpus.gaps) if isinstance(result, Worded)]


def corpus_of(data: Any, options: dict[str, Any]) -> Corpus:
    settings = replace(settings_for(TABLES, **options), as_rows=True, needs_texts=False)
    is_named = isinstance(data, str | os.PathLike) or (
        isinstance(data, list) and data and all(isinstance(item, Path) for item in data)
    )
    return Corpus(data, settings) if is_named else Corpus(None, settings, graphs=listed(data))


def draft_wording(data: Any, *, wording: Wording | None = None, **options: Any) -> Wording:
    """Drafts a wording for a file, a DataFrame or a list. A row's `text` gives suggested sentences, as comments.

    Args:
        wording: One to add to. Its lines are kept.
        options: Those of `read_graphs`.
    """
    corpus = corpus_of(data, options)
    return drafted_with_suggestions(corpus, corpus.settings, wording)


def drafted(items: Iterable[Row | Graph | None], settings: ReadSettings, old: Wording | None = None) -> Wording:
    survey = Survey(settings, old.rules if old else None, map(require_facts, filter(None, items)))
    name = old.name if old else "<wording>"
    return Wording(draft(survey, old.text if old else "", name, settings.language or ""), name, is_draft=not old)


def drafted_with_suggestions(items: Iterable[Any], settings: ReadSettings, old: Wording | None) -> Wording:
    examples: list[Example] = []

    def noted(number: int, item: Any) -> Any:
        if item and len(examples) < _MOST_EXAMPLES and isinstance(text := item.text, str) and text.strip():
            examples.append((number, item, text))
        return item

    wording = drafted(starmap(noted, enumerate(items, 1)), settings, old)
    return wording.suggesting(wording.suggestions(examples, settings))


def require_facts(item: Row | Graph) -> Row | Graph:
    if type(item) is not Row and not kind_of(item).has_facts:  # type: ignore[arg-type]
        cause = "a wording is for tables, triples and RDF; AMR, trees and text need a model of their own"
        hint = "; if this is a table, --source-format table shows what is wrong" if isinstance(item, Sentence) else ""
        raise InputError(f"{cause}, which sockeye-graph-train makes and -m names{hint}", item.origin)
    return item


class Application:
    """One run of a wording over some data, with what there is to say at its end."""

    def __init__(self, wording: Wording, settings: ReadSettings, name: str) -> None:
        self.wording, self.name = wording, name
        self.realizer = Realizer(wording.rules, settings)
        self._checked: Any = None  # the last table whose header was compared with the wording
        self._has_tables = self._is_steered = False

    def __call__(self, item: Row | Graph) -> Worded:
        row = item if type(item) is Row else require_facts(item).row  # type: ignore[union-attr]
        if row is None:
            self._is_steered |= bool(item.constraints or item.avoid)  # type: ignore[union-attr]
        elif row.schema is not self._checked:
            self._checked = schema = row.schema
            if schema.form:
                places = (*schema.subject, *schema.facts, *schema.unused)
                names = {
                    key: schema.names[p] or schema.columns[p].words
                    for p in places
                    for key in keys_of(schema.columns[p].words, schema.names[p])
                }
                names |= {key_of(name): name for name in schema.left_out}
                self._has_tables = True
                for mistake, is_fault in self._mistakes(names):
                    if is_fault:
                        raise mistake
        return self.realizer(item)

    def _mistakes(self, names: dict[str, str]) -> Iterator[tuple[WordingError, bool]]:
        """The names that the data lacks. One is a fault if a sentence needs it, or if it looks like a slip."""
        mentions = self.wording.rules.mentions
        unworded = set(names.values()) - {
            names.get(key_of(name)) for mention in mentions for name in mention.names if not mention.is_style
        }
        for mention in mentions:
            if any(key_of(name) in names for name in mention.names):
                continue
            name, choices = mention.names[-1], set(names.values()) if mention.is_needed else unworded
            by_key = {key_of(choice): choice for choice in choices}
            nearest = [
                by_key[key] for key in get_close_matches(key_of(name), by_key, 1, 0.4 if mention.is_needed else 0.75)
            ]
            hint = "".join(f" (did you mean {near!r}?)" for near in nearest)
            error = WordingError(f"{self.name} has no column {name!r}{hint}", Origin(self.wording.name, mention.number))
            if nearest or mention.is_needed:
                yield error, True

    def over(
        self, items: Iterable[Any], gaps: dict[int, InputError]
    ) -> Iterator[tuple[Any, Worded | InputError | None]]:
        """Each item with its text, or with why it has none. At the end it warns of what was left out."""
        for number, item in enumerate(items, 1):
            try:
                result = gaps.pop(number, None) if item is None else self(item)
            except InputError as error:
                error.is_skippable = bool(error.record)
                if not (self.realizer.settings.skip_invalid and error.is_skippable):
                    raise
                logger.warning("%s; skipped", result := error)
            yield item, result
        self._finish()

    def _finish(self) -> None:
        self.realizer.omissions.report(self.name)
        for mistake, _ in () if self._has_tables or not self.realizer.seen else self._mistakes(self.realizer.seen):
            logger.warning("%s", mistake)
        if self._is_steered:
            logger.warning(
                "%s: `constraints` and `avoid` steer a model, and a wording leaves them unheeded; add -m ready",
                self.name,
            )

    @property
    def looks(self) -> list[str]:
        """What needs a look: in the file as a whole, in the lines that were used, and in the values."""
        looks = [reason for _, place, reason in file.looks_in(self.wording.text) if not place]
        looks += [f"{place} ({reason})" for place, reason in self.realizer.looks.items()]
        counts, framed = self.realizer.counts, ", ".join(self.realizer.framed)
        kinds = {"odd": "a value unlike its column's", "framed": f"a plain frame, as no phrase fits {framed:.200}"}
        return [f"{plural(counts[kind], 'text')} with {what}" for kind, what in kinds.items() if counts[kind]] + looks

    def summary(self, remedy: str) -> str:
        """Nothing has checked a wording's words, so it is never an all-clear."""
        counts, looks = self.realizer.counts, self.looks
        more = [f"and {len(looks) - _MOST_NAMED} more"] if len(looks) > _MOST_NAMED else []
        told = f" Look at: {'; '.join([*looks[:_MOST_NAMED], *more])}." if looks else ""
        totals = f"{plural(counts['facts'], 'fact')} in {plural(counts['texts'], 'text')}"
        return f"{totals}. No check reads the words between the values; {remedy}.{told}"


def add_row(add: AddRow, item: Any, result: Worded | InputError | None) -> None:
    """Adds it to the table that is written."""
    if isinstance(result, Worded):
        add(item, result.text, "; ".join(result.doubts()) if result.plan.odd else "")
    else:
        add(result, "", result.cause if result else "")


def translation_of(worded: Worded) -> Translation:
    facts = [
        Fact(
            said.subject,
            said.predicate,
            said.object,
            said.span,
            said.source == FRAME,
            said.doubt,
            checks=(),
            value_span=said.value_span,
            source=said.source,
            finding=said.doubt and WRONG,
        )
        for said in worded.facts()
    ]
    id, size = worded.origin.id if worded.origin else None, len(worded.text.split())
    nodes: Sequence[str] = list(
        dict.fromkeys(label for fact in facts for label in (fact.subject, fact.predicate, fact.object))
    )
    entities = {label for fact in facts for label in (fact.subject, fact.object)}
    result = Translation(
        worded.text,
        0.0,
        nodes,
        lambda: np.full((size, len(nodes)), 1 / max(1, len(nodes))),
        id=id,
        is_own=False,
        sources=[label if label in entities else None for label in nodes],
        verdict=Verdict(id, worded.text, facts, checks=()),
    )
    return replace(result, nbest=(result,))
