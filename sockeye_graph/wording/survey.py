"""What drafting needs to know of the data: each column or predicate with a few values, and the examples."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from ..english.words import word_list
from ..errors import InputError
from ..formats.base import ReadSettings
from ..formats.labels import Label
from ..formats.tables.records import Row, walk
from ..formats.tables.schema import SAMPLE_ROWS, Schema
from ..graph import Graph
from ..values.columns import Column, missing_marks
from ..values.headers import read_header
from ..values.terms import NAME, NAMELESS, NUMBER, Term
from . import pronouns
from .rules import Rules, first_of
from .templates import key_of, slots_of
from .things import keys_of

PEOPLE, PLACES, WORKS, THINGS, UNCLEAR = "people", "places", "works", "things", ""
_MOST_VALUES, _MOST_EXAMPLES, _MOST_COLUMNS = 200, 100, 3000


@dataclass(eq=False)
class Profile:
    """A column, or a predicate.

    Attributes:
        header: What the wording calls it.
        column: None for a predicate, whose values bring their types with them.
        facts: The first subjects, each with its value.
        subjects: What kinds of thing those are.
    """

    header: str
    words: str
    column: Column | None = None
    is_fact: bool = True
    is_list: bool = False
    is_acronym: bool = False  # its header is in capitals, and not all are
    count: int = 0
    facts: list[tuple[Term, Term]] = field(default_factory=list)
    subjects: Counter[str] = field(default_factory=Counter)

    @property
    def key(self) -> str:
        return key_of(self.words)

    @property
    def terms(self) -> list[Term]:
        return [term for _, term in self.facts]

    @property
    def type(self) -> str:
        types = Counter(term.type for term in self.terms)
        return self.column.type if self.column else types.most_common(1)[0][0] if types else NAME


class Item(NamedTuple):
    """A row, or the main subject of a graph."""

    source: Row | Graph
    cells: dict[str, list[str | Term]]  # by key
    text: str


def kind_of(name: str, predicates: Collection[str], values: Iterable[str] = (), without: str = "") -> str:
    """A predicate is no evidence for its own phrase, and so is left out as `without`."""
    others = [each for each in predicates if each != without]
    pronoun = pronouns.guess(name, predicates, values)
    if pronoun != "it":
        return PEOPLE if pronoun == "they" else UNCLEAR
    return next(
        (kind for kind in (WORKS, PLACES) if any(pronouns.has_cue(each, f"of {kind}") for each in others)), THINGS
    )


class Survey:
    """
    Attributes:
        schema: The first table's, or None if there are only triples.
        items: The first ones.
        examples: Those that have a text.
    """

    def __init__(self, settings: ReadSettings, rules: Rules | None = None, learns: bool = True) -> None:
        """What `rules` say of the rows' name and the columns' types outranks what the reader found."""
        self.settings, self._rules, self._learns = settings, rules or Rules(), learns
        self.profiles: dict[str, Profile] = {}
        self.schema: Schema | None = None
        self.items: list[Item] = []
        self._examples: list[Item] = []
        self._given: list[Item] = []
        self._count = self._with_texts = 0
        self._previous: Schema | None = None

    @property
    def examples(self) -> list[Item]:
        """Triples that mostly have texts are a corpus, whose references must not be copied into what is scored."""
        is_corpus = not self.schema and 2 * self._with_texts > self._count
        return [*self._given, *(() if is_corpus else self._examples)]

    def add(self, source: Row | Graph, example: str = "") -> None:
        """An `example` takes the place of its own text."""
        row = source if isinstance(source, Row) else source.row
        own = (
            source.text if isinstance(source, Graph) else "" if row.schema.text is None else row.cells[row.schema.text]
        )
        text = example or (own if isinstance(own, str) else next(iter(own), "") if isinstance(own, list) else "")
        text = " ".join(str(text).split()) if text and self._learns else ""
        self._count += 1
        self._with_texts += bool(text) and not example
        examples = self._given if example else self._examples
        is_example = bool(text) and len(examples) < _MOST_EXAMPLES
        is_sampled = is_example or len(self.items) < SAMPLE_ROWS
        if row and not is_sampled and row.schema is self._previous:
            return
        try:
            cells = self._add_row(row) if row else self._add_graph(source)  # type: ignore[arg-type]
        except InputError:  # which applying the wording will report
            return
        if len(self.items) < SAMPLE_ROWS:
            self.items.append(Item(row or source, cells, text))
        if is_example:
            examples.append(Item(row or source, cells, text))

    def _profile(self, header: str, words: str, column: Column | None = None) -> Profile:
        """Past a limit, columns get the plain frame."""
        if (key := key_of(words)) in self.profiles:
            return self.profiles[key]
        profile = Profile(header, words, column)
        return self.profiles.setdefault(key, profile) if len(self.profiles) < _MOST_COLUMNS else profile

    def _add_row(self, row: Row) -> dict[str, list[str | Term]]:
        schema, cells = row.schema, defaultdict[str, list[str | Term]](list)
        self.schema, self._previous = self.schema or schema, schema
        name = " ".join(str(row.cells[place]) for place in schema.subject)
        subject, top, numbers = Term(name, NAME if name else NAMELESS), Label(""), count()
        has_lower_case = any(name and not name.isupper() for name in schema.names)
        for place in (*schema.subject, *schema.facts, *(each for each in schema.unused if each == schema.id)):
            words, seen = schema.columns[place].words, Counter[tuple[Label, str]]()
            header = schema.names[place] if key_of(schema.names[place]) == key_of(words) else words
            for owner, path, given in walk(top, words, row.cells[place], numbers, row.origin, self.settings):
                is_own = owner == top and path == words
                text = given.words if isinstance(given, Label) else " ".join(given.split())
                column = (
                    schema.columns[place]
                    if is_own and words in schema.sample.cells or not schema.names[place]
                    else schema.sample.column(path, text)
                )
                column, is_thing = self._declared(column, path), isinstance(given, Label)
                if isinstance(given, Label) and given.type == NAMELESS:
                    continue
                profile = self._profile(header if is_own else path, path, None if is_thing else column)
                profile.is_fact = place not in schema.unused
                profile.is_acronym = profile.header.isupper() and profile.header.isalnum() and has_lower_case
                if not text or text in column.missing:
                    continue
                seen[owner, path] += 1
                profile.count += 1
                profile.is_list |= seen[owner, path] > 1
                cells[profile.key] += [text] * (owner == top)
                if len(profile.facts) < _MOST_VALUES:
                    profile.facts.append((subject, Term(text, NAME) if is_thing else column.fact(text)[1]))
                    profile.subjects.update([UNCLEAR] * (owner != top))
        return {key: own for key, own in cells.items() if own}

    def _declared(self, column: Column, words: str) -> Column:
        style = first_of(keys_of(words), self._rules.styles)
        if not style or style.type in ("", column.type):
            return column
        return Column(column.words, style.type, column.header.unit * (style.type == NUMBER), missing_marks(style.type))

    def _add_graph(self, graph: Graph) -> dict[str, list[str | Term]]:
        said: dict[int, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for subject, object_, predicate in graph.edges:
            said[subject][read_header(predicate).words].append(graph.terms[object_])
        for subject, facts in said.items():
            for words, terms in facts.items():
                profile = self._profile(words, words)
                profile.count += 1
                profile.is_list |= len(terms) > 1
                if len(profile.facts) < _MOST_VALUES and terms[0].type != NAMELESS:
                    profile.facts.append((graph.terms[subject], terms[0]))
                    values = (term.label for own in facts.values() for term in own)
                    profile.subjects[kind_of(graph.nodes[subject], facts, values, words)] += 1
        first = next(iter(said), 0)
        return {NAME: [graph.terms[first]], **{key_of(words): list(terms) for words, terms in said[first].items()}}

    def naming(self) -> list[Profile]:
        """The columns that name a table's rows."""
        if not self.schema:
            return []
        if self._rules.name is None:
            keys = [key_of(self.schema.columns[place].words) for place in self.schema.subject]
        else:
            keys = [key_of(slot.column) for slot in slots_of(self._rules.name)]
        return [each for key in keys for each in self.profiles.values() if key in keys_of(each.words, each.header)[:2]]

    def kind_of_rows(self, without: str = "") -> str:
        naming, headers = self.naming(), [profile.words for profile in self.profiles.values()]
        if len(naming) > 1 or any(each.words.lower().removesuffix(" name") in word_list("persons") for each in naming):
            return PEOPLE
        names = [term.label for each in naming[:1] for term in each.terms]
        are_personal = 4 * sum(map(pronouns.is_personal, names)) >= 3 * len(names) > 0
        kind = kind_of("Ola Velmor" * are_personal, headers, without=without)
        has_people, has_things = (
            any(pronouns.has_cue(each, cue) for each in headers) for cue in ("of people", "of things")
        )
        kind = UNCLEAR if kind == THINGS and has_people and not has_things else kind
        return PEOPLE if are_personal and sum(pronouns.has_cue(each, "of people") for each in headers) > 1 else kind
