"""Applies a wording to rows and graphs. Rows whose values have the same shapes share one layout."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, count
from operator import attrgetter, getitem
from typing import Any, NamedTuple

from ...errors import InputError, Origin
from ...formats.base import ReadSettings
from ...formats.labels import Label
from ...formats.omissions import MISSING, NO_FACT, Omissions
from ...graphs.graph import Graph
from ...values.headers import read_header
from ...values.spellings import DAY_FIRST, DECIMAL_COMMA, MONTH_FIRST
from ...values.terms import NAME, NAMELESS, Term
from ...values.words import word_list
from ..tables.notation import Notation, notation_of
from ..tables.records import Row, walk
from ..tables.schema import Schema
from .conditions import compare
from .formatting import GROUPED, TEXT, Formatter, Value
from .layout import Layout, lay_out
from .rules import AUTO, PronounColumn, Rules, Style, first_of
from .templates import key_of, slots_of
from .things import UNNAMED, Attribute, Thing, is_gender_column, keys_of, things_of
from .writer import Ref

Span = tuple[int, int]
_MOST_LAYOUTS, _MOST_LOOKS = 4096, 1000


class Said(NamedTuple):
    """A fact, and how a text says it."""

    subject: str
    predicate: str
    object: str
    span: Span
    value_span: Span | None
    source: str
    doubt: str | None


@dataclass(eq=False)
class Plan:
    """A layout, made quick to fill."""

    layout: Layout
    main: Thing
    fill: Callable[..., str] = field(init=False)
    odd: list[Attribute] = field(init=False)
    is_framed: bool = False  # whether a fact has no phrase that fits, and so gets a plain frame

    def __post_init__(self) -> None:
        parts = (
            f"{{{segment.place}[{segment.form}]}}"
            if isinstance(segment, Ref)
            else segment.replace("{", "{{").replace("}", "}}")
            for segment in self.layout.segments
        )
        self.fill = "".join(parts).format


class Worded(NamedTuple):
    text: str
    item: Row | Graph
    plan: Plan
    values: Sequence[Any]

    @property
    def origin(self) -> Origin | None:
        return (self.item.identified() if isinstance(self.item, Row) else self.item).origin

    def doubts(self) -> list[str]:
        return [_doubt(entry, self.values[entry.place]) for entry in self.plan.odd]

    def facts(self) -> list[Said]:
        """The facts that were stated, in the order in which they were read."""
        (segments, statements), values = self.plan.layout, self.values
        sizes = (
            len(values[segment.place][segment.form] if isinstance(segment, Ref) else segment) for segment in segments
        )
        offsets = [0, *accumulate(sizes)]
        facts = []
        for thing, entry, line, start, end, at in sorted(
            statements, key=lambda statement: (statement.entry.edge, statement.entry.place)
        ):
            value, value_span = values[entry.place], None if at is None else (offsets[at], offsets[at + 1])
            if value_span and value[TEXT] in (written := self.text[slice(*value_span)]):  # without its article
                first = value_span[0] + written.index(value[TEXT])
                value_span = first, first + len(value[TEXT])
            subject = " ".join(values[place].label for place in thing.name)
            doubt = _doubt(entry, value) if value.shape.is_odd else None
            facts.append(
                Said(subject, entry.words, value.label, (offsets[start], offsets[end]), value_span, line.source, doubt)
            )
        return facts


def _doubt(entry: Attribute, value: Value) -> str:
    return f"{value.label!r:.60} is not like the other values of {entry.words}"


class Realizer:
    """
    Attributes:
        counts: Of texts, of facts, and of texts with an odd value or a plain frame.
        framed: The columns that got one.
        looks: Why a line that was used needs a look, by the column that it is for.
        seen: The columns and predicates that it has met, by key.
    """

    def __init__(self, rules: Rules, settings: ReadSettings, omissions: Omissions | None = None) -> None:
        self.rules, self.settings, self.omissions = rules, settings, omissions or Omissions()
        self.counts: Counter[str] = Counter()
        self.looks: dict[str, str] = {}
        self.framed: dict[str, None] = {}
        self.seen: dict[str, str] = {}
        self.formatter = lru_cache(maxsize=2048)(self._formatter)
        self._table = lru_cache(maxsize=256)(lambda schema: _Table(self, schema))
        self._looked: set[int] = set()  # the numbers of those lines
        self._names = Formatter("name", Style(NAME), rules.language)

    def _formatter(self, words: str, header: str = "", notation: Notation | None = None) -> Formatter:
        rules, keys = self.rules, keys_of(words, header)
        self.seen |= dict.fromkeys(keys, header or words) if len(self.seen) < 10_000 else {}
        branches = set(first_of(keys, rules.phrases) or ()) - {""}
        if isinstance(rules.pronoun, PronounColumn) and rules.pronoun.column in keys:
            branches |= rules.pronoun.pronouns.keys()
        elif rules.pronoun == AUTO and is_gender_column(words):
            branches |= word_list("he") | word_list("she")
        style = first_of(keys, rules.styles) or Style()
        if rules.version == 1 and not (style.format or read_header(words).is_code):  # it needed no line for that
            style = style._replace(format=GROUPED)
        return Formatter(words, style, rules.language, branches, notation)

    def __call__(self, item: Row | Graph) -> Worded:
        row = item if isinstance(item, Row) else item.row
        if row is not None:
            worded = self._table(row.schema).word(row)
        else:
            assert isinstance(item, Graph)
            things, values = things_of(item, self.formatter, self._names)
            plan = self.plan(things, values, item.origin)
            worded = Worded(plan.fill(*values), item, plan, values)
        self.counts["texts"] += 1
        self.counts["facts"] += len(worded.plan.layout.statements)
        if worded.plan.odd:
            self.counts["odd"] += 1
        if worded.plan.is_framed:
            self.counts["framed"] += 1
        return worded

    def plan(self, things: Sequence[Thing], values: Sequence[Any], origin: Origin | None) -> Plan:
        try:
            plan = Plan(lay_out(things, values, self.rules), things[0])
        except InputError as error:
            raise InputError(error.cause, origin) from None
        plan.odd = [stated.entry for stated in plan.layout.statements if values[stated.entry.place].shape.is_odd]
        for _, entry, line, *_ in plan.layout.statements:
            if line.template and not line.number:
                plan.is_framed = True
                self.framed[entry.words] = None
            if line.look and len(self.looks) < _MOST_LOOKS and (not line.number or line.number not in self._looked):
                self._looked.add(line.number)
                self.looks.setdefault(entry.words, line.look)
        return plan


def _require_written(written: str, schema: Schema, place: int) -> None:
    """Refuses a column that is written otherwise than the wording says, as its unclear cells would be misread."""
    notation = notation_of([schema.sample.values(schema.columns[place].words)])
    by_spelling = {DECIMAL_COMMA: notation.decimals, DAY_FIRST: notation.dates, MONTH_FIRST: notation.dates}.get(
        written
    )
    if by_spelling and by_spelling != written:
        cause = f"the wording has `written: {written}` for {schema.names[place]}, but its cells have the {by_spelling}"
        raise InputError(cause, schema.origin)


_shape_of = attrgetter("shape")


class _Table:
    """The rows of one header."""

    def __init__(self, realizer: Realizer, schema: Schema) -> None:
        rules, self.realizer, self.schema = realizer.rules, realizer, schema
        self.asked = asked = {*map(key_of, rules.slot_names()), *rules.phrases}
        keys = [keys_of(column.words, name) for name, column in zip(schema.names, schema.columns, strict=True)]
        extras = [
            place
            for place in schema.unused
            if not (asked | rules.skip).isdisjoint(keys[place]) and place != schema.text
        ]
        self.places = sorted([*schema.subject, *schema.facts, *extras])
        self.keys = [keys[place] for place in self.places]
        self.formatters = [
            realizer.formatter(schema.columns[place].words, schema.names[place], schema.sample.notation)
            for place in self.places
        ]
        self.columns = frozenset(key for column_keys in self.keys for key in column_keys)
        self.is_fact = [place not in extras for place in self.places]
        self.name = self._naming(rules)
        self.conditions = list(
            dict.fromkeys(self._condition(condition) for line in rules.sentences for condition in line.when)
        )
        self.plans: dict[tuple[Any, ...], Plan] = {}
        self.is_whole = self.places == list(range(len(schema.names)))
        self._report(extras, keys)

    def _at(self, key: str) -> list[int]:
        return sorted(
            (index for index, column_keys in enumerate(self.keys) if key in column_keys),
            key=lambda index: self.keys[index].index(key),
        )

    def _condition(self, condition: Any) -> tuple[int | None, str, int | str]:
        left, right = self._at(key_of(condition.left)), [] if condition.is_quoted else self._at(key_of(condition.right))
        return left[0] if left else None, condition.operator, right[0] if right else condition.right

    def word(self, row: Row) -> Worded:
        cells = row.cells if self.is_whole else [row.cells[place] for place in self.places]
        try:
            values = list(map(getitem, self.formatters, cells))
        except TypeError:  # a list or an object
            return self._nested(row, cells)
        if None in values:
            self._count_missing(cells, values)
            key: list[Any] = [value and value.shape for value in values]
        else:
            key = list(map(_shape_of, values))
        for left, sign, right in self.conditions:
            try:
                other = right if isinstance(right, str) else values[right]
                key.append(compare(None if left is None else values[left], sign, other))
            except InputError as error:
                raise InputError(error.cause, row.origin).of(row.record) from None
        if (plan := self.plans.get(shapes := tuple(key))) is None:
            if len(self.plans) == _MOST_LAYOUTS:
                self.plans.clear()
            plan = self.plans[shapes] = self._plan([self._thing(row, values)], values, row)
        return Worded(plan.fill(*values), row, plan, values)

    def _plan(self, things: list[Thing], values: Sequence[Any], row: Row) -> Plan:
        plan = self.realizer.plan(things, values, row.origin)
        if not plan.layout.segments:
            raise InputError("the record has no subject and no facts", row.origin).of(row.record)
        return plan

    def _count_missing(self, cells: Sequence[Any], values: Sequence[Value | None]) -> None:
        for cell, value in zip(cells, values, strict=True):
            if cell and value is None and cell.strip():
                self.realizer.omissions.add(MISSING, cell.strip())

    def _thing(self, row: Row, values: Sequence[Value | None]) -> Thing:
        name = [index for index in self.name if values[index] is not None]
        if self.name and not name:
            raise row.without_subject(self.places[self.name[0]])
        entries = [
            Attribute(self.keys[index], self.schema.columns[place].header.words, index, is_fact=self.is_fact[index])
            for index, place in enumerate(self.places)
            if values[index] is not None
        ]
        return Thing(name, entries, self.columns, is_row=True)

    def _naming(self, rules: Rules) -> list[int]:
        """The columns that name a row. Their cells are read as names."""
        naming = [key_of(slot.column) for slot in slots_of(rules.name or ())]
        name = (
            [self.places.index(place) for place in self.schema.subject]
            if rules.name is None
            else [index for key in naming for index in self._at(key)[:1]]
        )
        for index in name:
            if not self.formatters[index].style.type:  # "1984" and "No" may be names
                self.formatters[index] = Formatter(
                    "name", self.formatters[index].style._replace(type=NAME), rules.language
                )
        return name

    def _report(self, extras: Sequence[int], keys: Sequence[Any]) -> None:
        """Tells what is left out or unclear, and refuses a notation that the cells contradict."""
        schema, realizer, rules = self.schema, self.realizer, self.realizer.rules
        for place in schema.unused:
            if place not in extras and place != schema.text:
                realizer.omissions.add_once(NO_FACT, schema.names[place] or "the numbers of the rows")
        unsettled = (
            place
            for place, formatter in zip(self.places, self.formatters, strict=True)
            if formatter.style.type in ("", schema.columns[place].type)
            and formatter.style.written not in (DAY_FIRST, MONTH_FIRST)
            and rules.skip.isdisjoint(keys[place])
        )
        schema.tell_of_dates(unsettled, realizer.omissions)
        for place, formatter in zip(self.places, self.formatters, strict=True):
            if written := formatter.style.written:
                _require_written(written, schema, place)

    def _nested(self, row: Row, cells: Sequence[Any]) -> Worded:
        """A record of JSON with lists or objects, whose layout is its own."""
        realizer, top, numbers = self.realizer, Label(""), count()
        flat = [cell if isinstance(cell, str) else "" for cell in cells]
        values: list[Any] = list(map(getitem, self.formatters, flat))
        self._count_missing(flat, values)
        things = {top: self._thing(row, values)}
        for index, cell in enumerate(cells):
            words = self.schema.columns[self.places[index]].words
            is_skipped = not realizer.rules.skip.isdisjoint(self.keys[index])
            if isinstance(cell, str) or (is_skipped and self.asked.isdisjoint(self.keys[index])):
                continue
            for owner, path, given in walk(top, words, cell, numbers, row.origin, realizer.settings):
                if is_skipped and (owner, path) != (top, words):
                    continue
                child = None
                if isinstance(given, Label):
                    is_named = given.type != NAMELESS
                    values.append(realizer.formatter(path)[Term(given.words, NAME) if is_named else UNNAMED])
                    child = things.setdefault(given, Thing([len(values) - 1] if is_named else [], given_by=[path]))
                else:
                    values.append(realizer.formatter(path)[given])
                    self._count_missing([given], values[-1:])
                if values[-1] is not None:
                    keys = self.keys[index] if path == words and owner == top else keys_of(path)
                    things[owner].entries.append(Attribute(keys, path, len(values) - 1, child))
        realizer.settings.limits.check(row.origin, len(values))
        plan = self._plan(_described(list(things.values())), values, row)
        return Worded(plan.fill(*values), row, plan, values)


def _described(things: Sequence[Thing]) -> list[Thing]:
    """The first thing, and those others that have facts. The rest become plain values."""
    for entry in (entry for thing in things for entry in thing.entries):
        entry.thing = entry.thing if entry.thing and entry.thing.entries else None
    return [things[0], *(thing for thing in things[1:] if thing.entries)]
