"""What drafting needs to know of the data: each column or predicate with a few values."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from ...errors import InputError
from ...formats.base import SAMPLE_ROWS, ReadSettings
from ...formats.labels import Label
from ...graphs.graph import Graph
from ...values.headers import read_header
from ...values.terms import NAME, NAMELESS, NUMBER, Term
from ...values.words import word_list
from ..tables.columns import Column, missing_marks
from ..tables.records import Row, walk
from ..tables.schema import Schema
from . import pronouns
from .rules import Rules, first_of
from .templates import key_of, slots_of
from .things import keys_of

PEOPLE, PLACES, WORKS, THINGS, UNCLEAR = "people", "places", "works", "things", ""
_MOST_VALUES, _MOST_COLUMNS = 200, 3000


@dataclass(eq=False)
class Profile:
    """A column, or a predicate.

    Attributes:
        header: What the wording calls it.
        column: None for a predicate, whose values bring their types with them.
        terms: Its first values.
        subjects: What kinds of thing those are said of.
    """

    header: str
    words: str
    column: Column | None = None
    is_fact: bool = True
    is_list: bool = False
    is_acronym: bool = False  # its header is in capitals, and not all are
    terms: list[Term] = field(default_factory=list)
    subjects: Counter[str] = field(default_factory=Counter)

    @property
    def key(self) -> str:
        return key_of(self.words)

    @property
    def type(self) -> str:
        types = Counter(term.type for term in self.terms)
        return self.column.type if self.column else types.most_common(1)[0][0] if types else NAME

    def add(self, term: Term, is_another: bool, subject: str | None) -> None:
        """Notes a value, which may be another of one subject's, and the kind of that subject if it is no row."""
        self.is_list |= is_another
        if len(self.terms) < _MOST_VALUES:
            self.terms.append(term)
            self.subjects.update([] if subject is None else [subject])


def _term(text: str, column: Column | None) -> Term | None:
    if column is None:
        return Term(text, NAME)
    return column.fact(text)[1] if text and text not in column.missing else None


def kind_of(name: str, predicates: Collection[str], values: Iterable[str] = (), without: str = "") -> str:
    """A predicate is no evidence for its own phrase, and so is left out as `without`."""
    others = [predicate for predicate in predicates if predicate != without]
    pronoun = pronouns.guess(name, predicates, values)
    if pronoun != "it":
        return PEOPLE if pronoun == "they" else UNCLEAR
    return next(
        (kind for kind in (WORKS, PLACES) if any(pronouns.has_cue(other, f"of {kind}") for other in others)), THINGS
    )


class Survey:
    """The columns or predicates of some data.

    Attributes:
        schema: The first table's, or None if there are only triples.
        left_out: The headers that the reading's flags left out.
    """

    def __init__(self, settings: ReadSettings, rules: Rules | None = None, items: Iterable[Row | Graph] = ()) -> None:
        """What `rules` say of the rows' name and the columns' types outranks what the reader found."""
        self.settings, self._rules = settings, rules or Rules()
        self.profiles: dict[str, Profile] = {}
        self.schema: Schema | None = None
        self.left_out: dict[str, None] = {}
        previous = None
        for number, item in enumerate(items):
            row = item if isinstance(item, Row) else item.row
            with suppress(InputError):  # which applying the wording will report
                if row is None and isinstance(item, Graph):
                    self._add_graph(item)
                elif number < SAMPLE_ROWS or row.schema is not previous:
                    self._add_row(row)
            previous = row and row.schema

    def _profile(self, header: str, words: str, column: Column | None = None) -> Profile:
        """Past a limit, columns get the plain frame."""
        if (key := key_of(words)) in self.profiles:
            return self.profiles[key]
        profile = Profile(header, words, column)
        return self.profiles.setdefault(key, profile) if len(self.profiles) < _MOST_COLUMNS else profile

    def _add_row(self, row: Row) -> None:
        schema, top, numbers = row.schema, Label(""), count()
        self.schema = self.schema or schema
        self.left_out |= dict.fromkeys(schema.left_out)
        has_lower_case = any(name and not name.isupper() for name in schema.names)
        for place in (*schema.subject, *schema.facts, *([schema.id] if schema.id in schema.unused else [])):
            words, seen = schema.columns[place].words, set()
            header = schema.names[place] if key_of(schema.names[place]) == key_of(words) else words
            for owner, path, given in walk(top, words, row.cells[place], numbers, row.origin, self.settings):
                if isinstance(given, Label) and given.type == NAMELESS:
                    continue
                is_own, text = (owner, path) == (top, words), given.words if isinstance(given, Label) else given
                column = None if isinstance(given, Label) else self._column(schema, place, path, is_own, text)
                profile = self._profile(header if is_own else path, path, column)
                profile.is_fact = place not in schema.unused
                profile.is_acronym = has_lower_case and profile.header.isupper() and profile.header.isalnum()
                if term := _term(" ".join(text.split()), column):
                    profile.add(term, (owner, path) in seen, None if owner == top else UNCLEAR)
                    seen.add((owner, path))

    def _column(self, schema: Schema, place: int, path: str, is_own: bool, text: str) -> Column:
        is_flat = (is_own and path in schema.sample.cells) or not schema.names[place]
        column = schema.columns[place] if is_flat else schema.sample.column(path, text)
        style = first_of(keys_of(path), self._rules.styles)
        if not style or style.type in ("", column.type):
            return column
        unit = column.header.unit if style.type == NUMBER else ""
        return Column(column.words, style.type, unit, missing_marks(style.type))

    def _add_graph(self, graph: Graph) -> None:
        said: dict[int, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for subject, object_, predicate in graph.edges:
            said[subject][read_header(predicate).words].append(graph.terms[object_])
        for subject, facts in said.items():
            for words, terms in facts.items():
                profile = self._profile(words, words)
                profile.is_list |= len(terms) > 1
                if len(profile.terms) < _MOST_VALUES and terms[0].type != NAMELESS:
                    values = (term.label for listed in facts.values() for term in listed)
                    profile.add(terms[0], False, kind_of(graph.nodes[subject], facts, values, words))

    def naming(self) -> list[Profile]:
        """The columns that name a table's rows."""
        if not self.schema:
            return []
        if self._rules.name is None:
            keys = [key_of(self.schema.columns[place].words) for place in self.schema.subject]
        else:
            keys = [key_of(slot.column) for slot in slots_of(self._rules.name)]
        return [
            profile
            for key in keys
            for profile in self.profiles.values()
            if key in keys_of(profile.words, profile.header)[:2]
        ]

    def kind_of_rows(self, without: str = "") -> str:
        naming, headers = self.naming(), [profile.words for profile in self.profiles.values()]
        if len(naming) > 1 or any(
            profile.words.lower().removesuffix(" name") in word_list("persons") for profile in naming
        ):
            return PEOPLE
        names = [term.label for profile in naming[:1] for term in profile.terms]
        are_personal = 4 * sum(map(pronouns.is_personal, names)) >= 3 * len(names) > 0
        kind = kind_of(next(filter(pronouns.is_personal, names)) if are_personal else "", headers, without=without)
        has_people, has_things = (
            any(pronouns.has_cue(header, cue) for header in headers) for cue in ("of people", "of things")
        )
        kind = UNCLEAR if kind == THINGS and has_people and not has_things else kind
        return PEOPLE if are_personal and sum(pronouns.has_cue(header, "of people") for header in headers) > 1 else kind
