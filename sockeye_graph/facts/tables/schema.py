"""What a table's columns are for: their types, and which give the subject, the facts, the text and the id."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches

from ...errors import InputError, Origin
from ...formats.base import SAMPLE_ROWS, ReadSettings
from ...formats.omissions import NO_FACT, Omissions
from ...values.headers import read_header, words_of
from ...values.terms import CODE, DATE, is_year
from .columns import Column, column_of
from .header import TableForm, plain
from .notation import notation_of
from .subjects import Candidate, subject_of

_UNNAMED = re.compile(r"(?:Unnamed: [0-9]+|\.\.\.1|rownames)?")  # the index, as pandas and R write it and read it back


def place_of(names: Sequence[str], wanted: str, flag: str, origin: Origin) -> int:
    keys = list(map(plain, names))
    if wanted in names or plain(wanted) in keys:
        return names.index(wanted) if wanted in names else keys.index(plain(wanted))
    hint = "".join(f" (did you mean {name!r}?)" for name in get_close_matches(wanted, names, 1))
    raise InputError(f"{flag}: there is no column {wanted!r}{hint}; the columns are {', '.join(names):.300}", origin)


def unwanted(names: Sequence[str], settings: ReadSettings, origin: Origin) -> set[str]:
    """The `plain` names of the columns that --columns and --skip-columns leave out."""

    def named(given: Sequence[str], flag: str) -> set[str]:
        items = (part for item in given for part in ([item] if item in names else item.split(",")))
        return {plain(names[place_of(names, item.strip(), flag, origin)]) for item in items}

    skipped = named(settings.skip_columns or (), "--skip-columns")
    if settings.columns:
        always = map(plain, (settings.subject_column or "", settings.text_column or "text"))
        skipped |= set(map(plain, names)) - named(settings.columns, "--columns") - set(filter(None, always))
    return skipped


class Sample:
    """The first cells under each header, from which the file's notation and each column's type are decided once."""

    def __init__(self, cells: Iterable[tuple[str, str]], may_have_decimal_commas: bool = False) -> None:
        """`cells` each come with the words of their header."""
        self.cells: dict[str, list[str]] = defaultdict(list)
        for words, cell in cells:
            if cell and len(sampled := self.cells[words]) < SAMPLE_ROWS:
                sampled.append(cell)
        quantities = (cells for words, cells in self.cells.items() if not read_header(words).is_code)
        self.notation = notation_of(quantities, may_have_decimal_commas)
        self._columns: dict[str, Column] = {}

    def column(self, words: str, cell: str = "") -> Column:
        """A header that the sample lacks goes by this one cell."""
        if words not in self._columns:
            column = column_of(words, self.cells.get(words) or [cell], self.notation)
            if words not in self.cells:
                return column
            self._columns[words] = column
        return self._columns[words]

    def size(self, names: Sequence[str]) -> int:
        """The most cells that it has under one of these headers."""
        return max((len(self.cells.get(words_of(name), ())) for name in names), default=0)

    def values(self, words: str) -> list[str]:
        return [cell for cell in self.cells.get(words, ()) if cell not in self.column(words).missing]


class Schema:
    """For one header, or for the records of JSON that have these keys.

    Attributes:
        names: The headers as they are written.
        form: That of its file. None for records, among which others may have other keys.
        subject: The places of the columns that name a row, if any do.
        facts: The places of those that state something.
        left_out: The headers that --columns and --skip-columns keep from being read.
        unused: The places of the others, such as the id, unless they are not to be read at all.
    """

    def __init__(
        self,
        names: Sequence[str],
        sample: Sample,
        skipped: set[str],
        settings: ReadSettings,
        origin: Origin,
        form: TableForm | None = None,
    ) -> None:
        self.names, self.sample, self.origin = names, sample, origin
        self.form = form
        self.columns = [sample.column(words_of(name)) for name in names]
        keys = list(map(plain, names))
        wanted = settings.text_column or settings.sentence_key
        self.text = place_of(names, wanted, "--text-column", origin) if wanted else _place(keys, "text")
        self.id = _place(keys, "id")
        self._values = [sample.values(words_of(name)) for name in names]
        self.left_out = [name for name, key in zip(names, keys, strict=True) if key and key in skipped]
        kept = [place for place, key in enumerate(keys) if key not in skipped and (key or self._values[place])]
        aside = (self.text,) if "id" in map(plain, settings.columns or ()) else (self.text, self.id)
        rows = sample.size(names)
        read = self._with_index([place for place in kept if place not in aside], rows)
        iris = self._labelled(read)
        self.subject = self._subject([place for place in read if place not in iris], rows, settings.subject_column)
        self.facts = [place for place in read if place not in (*iris, *self.subject)]
        self.unused = sorted(filter(self._is_filled, {*kept} - {*read, *self.subject}))
        self._tell(settings, iris)

    def _is_filled(self, place: int) -> bool:
        return bool(self._values[place]) or place == self.text

    def _subject(self, read: list[int], rows: int, wanted: str | None) -> tuple[int, ...]:
        if not wanted:
            return subject_of({place: Candidate(self.columns[place], self._values[place], rows) for place in read})
        titles = [self.columns[0].words if _UNNAMED.fullmatch(name) else name for name in self.names]
        return (place_of(titles, wanted, "--subject-column", self.origin),)

    def _with_index(self, read: list[int], rows: int) -> list[int]:
        """A first column with no header is dropped if it counts the rows, and otherwise called by what it holds."""
        if 0 not in read or not _UNNAMED.fullmatch(self.names[0]):
            return read
        values = self._values[0]
        are_years = all(map(is_year, values))
        if all(map(str.isdecimal, values)) and not are_years and min(map(int, values)) <= 10 * len(values):
            return read[1:]
        column = column_of("year" if are_years else "index", values)
        has_names = 2 * len(values) > rows and any(map(str.isalpha, "".join(values)))
        words = "date" if column.type == DATE else "name" if has_names else column.words
        column = replace(column, type=CODE) if words == "index" else column
        is_taken = words in map(plain, self.names)
        self.columns[0] = replace(column, words="index" if is_taken else words)
        return read

    def _labelled(self, read: list[int]) -> list[int]:
        """The columns of IRIs that another names and stands in for, as SPARQL's `townLabel` does for `town`."""
        labels = {self.names[place][: -len("Label")]: place for place in read if self.names[place].endswith("Label")}
        iris = []
        for place in read:
            name, values = self.names[place], self._values[place]
            if name in labels and all("://" in value for value in values):
                self.columns[labels[name]] = replace(self.columns[labels[name]], words=self.columns[place].words)
                iris.append(place)
        return iris

    def _tell(self, settings: ReadSettings, iris: Sequence[int]) -> None:
        if settings.as_rows:  # a wording may use those columns, and say how dates are written
            return
        for place in sorted((*self.unused, *iris)):
            if place != self.text or not settings.needs_texts:
                settings.omissions.add_once(NO_FACT, self.names[place] or "the numbers of the rows")
        self.tell_of_dates(self.facts, settings.omissions)

    def tell_of_dates(self, places: Iterable[int], omissions: Omissions) -> None:
        for place in places:
            if doubt := self.columns[place].doubt_of_dates(self._values[place]):
                omissions.remark(f"the dates of {self.names[place]} stay as they are written, as {doubt}")


def _place(keys: Sequence[str], key: str) -> int | None:
    return keys.index(key) if key in keys else None
