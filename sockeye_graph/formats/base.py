"""What a format is: how it is recognised and read, and what its graphs imply."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

from ..errors import InputError, Origin
from ..graphs.graph import Graph
from ..graphs.kinds import KINDS, GraphKind
from ..graphs.limits import Limits
from .lines import Lines
from .omissions import Omissions
from .unread import UnreadError


class TableReader(Protocol):
    """Turns rows and records into graphs. That takes knowledge of columns and their types, which is no format's."""

    def is_table(self, lines: Lines, strictly: bool) -> bool: ...

    def read_file(self, lines: Lines, settings: "ReadSettings") -> Iterator[Any]: ...

    def read_rows(self, rows: Iterable[tuple[Origin, Any]], settings: "ReadSettings") -> Iterator[Any]: ...

    def record_reader(self, first: Sequence[Any], origin: Origin, settings: "ReadSettings") -> Callable[..., Any]: ...


@dataclass(frozen=True)
class ReadSettings:
    """How to read a source. Most fields are named after their flags."""

    source_format: str | None = None
    skip_invalid: bool = False
    parser: str | None = None
    pretokenized: bool = False
    language: str | None = None
    sentence_key: str | None = None
    subject_column: str | None = None
    text_column: str | None = None
    sheet: str | None = None
    columns: Sequence[str] | None = None
    skip_columns: Sequence[str] | None = None
    per_subject: bool = False
    limits: Limits = field(default_factory=Limits)
    expect_text: bool = False
    needs_texts: bool = True  # false where the graphs' own sentences play no part
    needs_lemmas: bool = False
    trust_parser: bool = True  # false if its name came from a model folder, not from the user
    keeps_places: bool = False  # whether rows that are passed over are yielded, for a table as output
    as_rows: bool = False  # whether a record is yielded as its `Row`, which is quicker than its graph
    omissions: Omissions = field(default_factory=Omissions, compare=False)  # each file gets its own
    tables: TableReader | None = field(default=None, compare=False, repr=False)

    def table_reader(self, origin: Origin) -> TableReader:
        if not self.tables:
            raise InputError("a table or a record cannot be read here", origin)
        return self.tables


SAMPLE_ROWS = 1000  # the first records, from which it is decided how all are read
TABLE_FLAGS = ("subject_column", "text_column", "columns", "skip_columns")


# A graph, an error in a bad graph's place, or None for an empty line of a one-graph-a-line file.
# Errors are yielded, not raised, so that reading can go on after one.
Record = Graph | InputError | None
Reader = Callable[[Lines, ReadSettings], Iterator[Record]]


@dataclass(frozen=True)
class Format:
    name: str
    graph_class: type[Graph]
    read: Reader
    # Whether a stripped line gives the format away. The flag asks for certainty, as plain text is expected.
    recognises: Callable[[str, bool], object] = lambda line, strictly: False
    xml_root: str = ""  # the first element of its files, if they are XML
    openers: str = ""  # first characters that suggest it when nothing is recognised, as in a damaged file
    flags: tuple[str, ...] = ()  # the reading flags that only this format heeds

    write: Callable[..., str] | None = None  # for --save-trees; it also takes None, for an empty place

    @property
    def kind(self) -> GraphKind:
        return KINDS[self.graph_class]

    def records(self, lines: Lines, settings: ReadSettings) -> Iterator[Record]:
        return telling_omissions(partial(self.read, lines), lines.name, settings)


def attempt(parse: Callable[..., Graph], *arguments: object) -> Record:
    try:
        return parse(*arguments)
    except UnreadError:
        raise
    except InputError as error:
        return error


def telling_omissions(
    read: Callable[[ReadSettings], Iterator[Record]], name: str, settings: ReadSettings
) -> Iterator[Record]:
    """Reads to the end, and then names what was left out."""
    settings = replace(settings, omissions=Omissions())
    yield from read(settings)
    settings.omissions.report(name)


def one_per_line(parse: Callable[..., Graph]) -> Reader:
    """A reader that applies `parse(line, origin, limits)` to each line that is not empty."""

    def read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
        for number, line in lines:
            yield attempt(parse, line, Origin(lines.name, number), lines.limits) if line.strip() else None

    return read
