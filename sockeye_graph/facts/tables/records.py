"""A record as a graph: a table's row, or a JSON object with lists and nested objects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from ...errors import InputError, Origin
from ...formats import omissions
from ...formats.base import ReadSettings, attempt
from ...formats.labels import NAMING, Label, as_cell, nameless
from ...formats.triples import Fact, graph_of
from ...formats.unread import refuse_fields
from ...graphs.triples import Triples
from ...values.headers import words_of
from ...values.terms import DATE, NAME, Term
from .header import Cells, plain
from .schema import Sample, Schema, unwanted

FIRST_FEW = 20  # records, in which a graph that is kept in a field would show

Fields = Sequence[tuple[str, Any]]


class Row(NamedTuple):
    """Its cells are strings, but for the lists and objects of JSON."""

    origin: Origin
    schema: Schema
    cells: Cells

    @property
    def record(self) -> Fields:
        return list(zip(self.schema.names, self.cells, strict=True))

    @property
    def text(self) -> Any:
        return None if self.schema.text is None else self.cells[self.schema.text]

    def subject(self) -> Label:
        schema = self.schema
        parts = [(self.cells[place], schema.columns[place]) for place in schema.subject]
        names = [
            " ".join(cell.split()) for cell, column in parts if isinstance(cell, str) and cell not in column.missing
        ]
        if not (name := " ".join(filter(None, names))):
            if parts:
                raise self.without_subject(schema.subject[0])
            return nameless("_:row")
        return _label(parts[0][1].fact(name)[1]) if parts[0][1].type == DATE else Label(name, type=NAME)

    def without_subject(self, place: int) -> InputError:
        cause = f"the record has no subject: {self.schema.names[place]!r} is empty or no single value"
        advice = "--subject-column picks another, and a row of units belongs in the header"
        return InputError(f"{cause}; {advice}", self.origin).of(self.record)

    def identified(self) -> "Row":
        """The row with its id in its origin."""
        id = "" if self.schema.id is None else self.cells[self.schema.id]
        return self._replace(origin=self.origin._replace(id=id.strip())) if isinstance(id, str) and id.strip() else self

    def as_record(self, settings: ReadSettings) -> Any:
        record = self if settings.as_rows else attempt(self.graph, settings)
        return record.of(self.record) if isinstance(record, InputError) else record

    def graph(self, settings: ReadSettings) -> Triples:
        origin, schema, cells = row = self.identified()
        subject = row.subject()
        fields: dict[str, Any] = {"keys": schema.names} if schema.text is None else {"text": cells[schema.text]}
        if not (facts := list(self._facts(subject, settings))) and not schema.subject:
            raise InputError("the record has no subject and no facts", origin)
        return graph_of(facts, origin, settings.limits, subject, record=self.record, row=row, **fields)

    def _facts(self, subject: Label, settings: ReadSettings) -> Iterator[Fact]:
        schema, numbers = self.schema, count()
        for place in schema.facts:
            cell, column = self.cells[place], schema.columns[place]
            is_flat = (isinstance(cell, str) and column.words in schema.sample.cells) or not schema.names[place]
            leaves = (
                [(subject, column.words, cell)]
                if is_flat
                else walk(subject, column.words, cell, numbers, self.origin, settings)
            )
            for owner, words, value in leaves:
                if isinstance(value, Label):
                    yield owner, words, value
                elif value := " ".join(value.split()):
                    leaf_column = column if is_flat else schema.sample.column(words, value)
                    if value in leaf_column.missing:
                        settings.omissions.add(omissions.MISSING, value)
                    else:
                        predicate, term = leaf_column.fact(value)
                        yield owner, predicate, _label(term)


def _label(term: Term) -> Label:
    return Label(term.label, type=term.type)


def walk(
    owner: Label, words: str, given: Any, numbers: Iterator[int], origin: Origin, settings: ReadSettings, depth: int = 0
) -> Iterator[tuple[Label, str, Label | str]]:
    """A nested object with a name is a thing of its own, and so is one of several. Any other lengthens its keys."""
    if error := settings.limits.excess(origin, 0, 0, depth):
        raise error
    values = given if isinstance(given, list | tuple) else [given]
    for value in map(as_cell, values):
        if isinstance(value, str):
            yield owner, words, value
            continue
        if not isinstance(value, Mapping):
            raise InputError(f"{words!r} holds {value!r:.40}, which is no value, and no object of values", origin)
        inner = {words_of(str(key)): as_cell(item) for key, item in value.items()}
        key = next((key for key in NAMING if isinstance(inner.get(key), str) and inner[key].strip()), None)
        thing, prefix = owner, f"{words} "
        if key or len(values) > 1:
            thing = Label(" ".join(inner.pop(key).split()), type=NAME) if key else nameless(f"_:{next(numbers)}")
            prefix = ""
            yield owner, words, thing
        for key, item in inner.items():
            yield from walk(thing, prefix + key, item, numbers, origin, settings, depth + 1)


def sample_of(records: Iterable[Fields], settings: ReadSettings, may_have_decimal_commas: bool = False) -> Sample:
    """A record that is there several times, with other texts, counts once."""
    text = plain(settings.text_column or settings.sentence_key or "text")

    def leaves(fields: Fields) -> Iterator[tuple[str, str]]:
        for name, cell in (field for field in fields if plain(field[0]) != text):
            try:
                for _, words, value in walk(Label(""), words_of(name), cell, count(), Origin(""), settings):
                    if isinstance(value, str):
                        yield words, " ".join(value.split())
            except InputError:  # which the record's own graph will report
                continue

    distinct = dict.fromkeys(tuple(leaves(fields)) for fields in records)
    return Sample((leaf for record in distinct for leaf in record), may_have_decimal_commas)


class Records:
    """Objects that need not all have the same keys."""

    def __init__(self, first: Sequence[Mapping[Any, Any]], settings: ReadSettings, origin: Origin) -> None:
        fields = [[(str(key), value) for key, value in record.items()] for record in first]
        sample, names = sample_of(fields, settings), list({name: None for record in fields for name, _ in record})
        skipped = unwanted(names, settings, origin)
        for record in fields[:FIRST_FEW]:
            refuse_fields((value for name, value in record if plain(name) not in skipped), origin)

        def schema(keys: tuple[str, ...]) -> Schema:
            late = set(map(plain, keys)) - set(map(plain, names)) if settings.columns else set()
            return Schema(keys, sample, skipped | late, settings, origin)

        self._schema = lru_cache(maxsize=1024)(schema)

    def row(self, record: Mapping[Any, Any], origin: Origin) -> Row:
        try:
            return Row(origin, self._schema(tuple(map(str, record))), list(map(as_cell, record.values())))
        except InputError as error:
            raise InputError(error.cause, origin) from None
