"""What the page shows while a wording is edited. The first rows of its data stay in memory for a while."""

import secrets
import threading
import time
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

from ..errors import InputError
from ..facts.tables.records import Row
from ..facts.wording.applying import Application, Example, Wording
from ..facts.wording.editing import Addition, with_additions
from ..facts.wording.file import looks_in
from ..facts.wording.realizer import Worded
from ..facts.wording.survey import Survey
from ..facts.wording.things import keys_of
from ..formats.base import ReadSettings

MOST_KEPT, KEPT_SECONDS = 16, 1800
_MOST_ROWS, _MOST_CHARACTERS = 1000, 2_000_000  # of a sample
_SHOWN, _FEWEST_SHOWN, _MOST_COMPARED = 8, 4, 10


class KeptRows(NamedTuple):
    items: dict[int, Any]  # by their numbers among all rows
    settings: ReadSettings
    kept_until: float


class Samples:
    """Each is found by a key that only its sender has."""

    def __init__(self) -> None:
        self._samples: dict[str, KeptRows] = {}
        self._lock = threading.Lock()

    def keep(self, items: Sequence[Any], settings: ReadSettings) -> str:
        kept, size = {}, 0
        for number, item in enumerate(items[:_MOST_ROWS], 1):
            if item and size < _MOST_CHARACTERS:
                kept[number] = item
                size += len(str(item.cells if isinstance(item, Row) else item.nodes))
        key = secrets.token_urlsafe(16)
        with self._lock:
            self._samples[key] = KeptRows(kept, settings, time.monotonic() + KEPT_SECONDS)
            self._samples = dict(list(self._samples.items())[-MOST_KEPT:])
        return key

    def find(self, key: str) -> KeptRows | None:
        self.forget_old()
        return self._samples.get(key)

    def forget_old(self) -> None:
        with self._lock:
            self._samples = {
                key: sample for key, sample in self._samples.items() if sample.kept_until > time.monotonic()
            }


def _worded(sample: KeptRows, wording: Wording) -> dict[int, Worded]:
    run, worded = Application(wording, sample.settings, "the data"), {}
    for number, item in sample.items.items():
        try:
            worded[number] = run(item)
        except InputError as error:
            if not error.record:  # the wording's fault, and not the row's
                raise
    return worded


def preview(sample: KeptRows, wording: Wording, wanted: Sequence[int]) -> dict[str, Any]:
    """The texts of the `wanted` rows, and of others that differ: by empty cells, by their lines, or by odd values."""
    worded = _worded(sample, wording)
    numbers, seen = [number for number in wanted if number in worded], set[object]()
    for number, row in worded.items():
        if len(numbers) < _SHOWN and not (traits := _traits(row)) <= seen:
            numbers.append(number)
            seen |= traits
    numbers += [number for number in worded if number not in numbers][: max(0, _FEWEST_SHOWN - len(set(numbers)))]
    looks = [{"line": line, "about": about, "reason": reason} for line, about, reason in looks_in(wording.text)]
    survey = Survey(sample.settings, wording.rules, list(sample.items.values())[:200])
    rows = [_shown(number, worded[number]) for number in sorted(set(numbers))]
    return {"rows": rows, "looks": looks, **_understood(survey, wording)}


def trial(sample: KeptRows, wording: Wording, example: Example) -> dict[str, Any]:
    """The wording as it would be with an example's sentences, and its texts for the rows least like that example."""
    suggested = wording.suggestions([example], sample.settings)
    additions = [Addition(None, suggestion.sentence) for suggestion in suggested]
    accepted = Wording(with_additions(wording.text.rstrip("\n") + "\n", wording.name, "sentences", additions))
    worded = _worded(sample, accepted)
    features = {number: _features(row) for number, row in worded.items()}
    numbers, seen = [example[0]], features.pop(example[0], set())
    while features and len(numbers) < _FEWEST_SHOWN:
        numbers.append(max(features, key=lambda number: len(features[number] - seen)))
        seen |= features.pop(numbers[-1])
    return {
        "wording": accepted.text,
        "sentences": [suggestion.sentence for suggestion in suggested],
        "doubts": [doubt for suggestion in suggested for doubt in suggestion.doubts],
        "rows": [_shown(number, worded[number]) for number in numbers if number in worded],
    }


def _features(worded: Worded) -> set[object]:
    """What a sentence's plain words may restate: a cell that is no number, or which of two numbers is larger."""
    ranks = {entry.words: worded.values[entry.place].rank for entry in worded.plan.main.entries}
    numbers = [(words, rank) for words, rank in ranks.items() if isinstance(rank, float)][:_MOST_COMPARED]
    orders = {(one, other, a < b, a == b) for (one, a), (other, b) in combinations(numbers, 2)}
    return {*orders, *(cell for cell in ranks.items() if isinstance(cell[1], str))}


def _traits(worded: Worded) -> set[object]:
    statements = worded.plan.layout.statements
    shapes = (
        (statement.entry.words, statement.line.number, worded.values[statement.entry.place].shape)
        for statement in statements
    )
    return {
        frozenset(statement.entry.words for statement in statements),
        *((words, line, shape.is_odd, shape.is_one, shape.branch) for words, line, shape in shapes),
    }


def _shown(number: int, worded: Worded) -> dict[str, Any]:
    item, facts = worded.item, worded.facts()
    if isinstance(item, Row):
        pairs = zip(item.schema.names, item.schema.columns, item.cells, strict=True)
        cells = {
            column.header.words: {"column": name or column.words, "cell": f"{cell!s:.200}"}
            for name, column, cell in pairs
        }
    else:
        cells = {}
    values = [
        {"span": fact.value_span, "doubt": fact.doubt}
        | cells.get(fact.predicate, {"column": fact.predicate, "cell": fact.object})
        for fact in facts
        if fact.value_span
    ]
    return {"number": number, "text": worded.text, "values": values}


def _understood(survey: Survey, wording: Wording) -> dict[str, Any]:
    rules, naming = wording.rules, survey.naming()
    columns = []
    for profile in survey.profiles.values():
        keys = keys_of(profile.words, profile.header)
        is_said = rules.skip.isdisjoint(keys) and (profile.is_fact or any(key in rules.phrases for key in keys))
        example = next((term.label for term in profile.terms), "")
        columns.append({"header": profile.header, "type": profile.type, "said": is_said, "example": f"{example:.60}"})
    headers = list(filter(None, survey.schema.names)) if survey.schema else []
    return {"columns": columns, "subject": [profile.header for profile in naming], "headers": headers}
