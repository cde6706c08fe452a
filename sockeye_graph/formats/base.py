"""What a format is: how it is recognised and read, and what its graphs imply."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ..errors import InputError, Origin
from ..graph import Graph
from ..transforms.anonymize import Entity
from ..transforms.levi import to_levi
from ..transforms.linearize import Step, depth_first
from .limits import Limits
from .lines import Lines
from .omissions import Omissions
from .unread import UnreadError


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


SENTENCES = "sentences or their trees"
TABLE_FLAGS = ("subject_column", "text_column", "columns", "skip_columns")


# A graph, an error in a bad graph's place, or None for an empty line of a one-graph-a-line file.
# Errors are yielded, not raised, so that reading can go on after one.
Record = Graph | InputError | None
Reader = Callable[[Lines, ReadSettings], Iterator[Record]]


def _as_it_is(graph: Graph, anonymize: bool, keep_case: bool) -> tuple[Graph, list[Entity]]:
    return graph, []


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

    family: str = ""  # a model reads no graphs of another family than it learned from. Without one, any may be meant.
    preset: str = "small"
    large_preset: str | None = None  # for a large corpus, if it is another
    copies: bool = False  # the default of --copy
    has_edges: bool = True
    has_word_order: bool = False
    has_entities: bool = False  # which --anonymize replaces
    has_facts: bool = False  # each edge is one, between entities that the text should name, and its label is words
    is_sentence: bool = False  # its nodes are the words of a source sentence, which a parser can supply
    is_ready: bool = False  # it arrives transformed, and is used as it is

    normalize: Callable[..., tuple[Graph, list[Entity]]] = _as_it_is
    to_levi: Callable[[Graph], Graph] = to_levi
    walk: Callable[[Graph, bool], list[Step]] = depth_first  # the order of its linearisation
    write: Callable[..., str] | None = None  # for --save-trees; it also takes None, for an empty place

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
