"""A source of graphs, with their targets: the one way in which every command reads its input."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Any

from ..errors import InputError, NoGraphError, OptionError, Origin, PassedOver, StrayTextError
from ..graphs.graph import Graph
from ..graphs.kinds import GraphKind
from ..graphs.limits import Limits
from . import edge_list, objects
from .base import Format, ReadSettings, Record, TableReader
from .json import files as json_files
from .lines import Lines
from .parsing import parse_sentences
from .paths import Paths, list_files
from .prose import prose_lines
from .registry import FORMATS, TABLE, detect, format_of

logger = logging.getLogger(__name__)


def _is_fault(record: Record) -> bool:
    return isinstance(record, InputError) and not isinstance(record, PassedOver)


class _FileRecords:
    """The records of one file, or of a list in memory."""

    def __init__(self, name: str, container: Format, records: Iterator[Record], skips_invalid: bool) -> None:
        self.name, self.container, self.records, self.skips_invalid = name, container, records, skips_invalid

    @cached_property
    def first(self) -> Any:
        """Its first graph or row, or else an error in their place. None if it has none."""
        ahead = []
        for record in self.records:
            ahead.append(record)
            if (record and not isinstance(record, InputError)) or (_is_fault(record) and not self.skips_invalid):
                break
        self.records = chain(ahead, self.records)
        return next(filter(None, reversed(ahead)), None)

    def __iter__(self) -> Iterator[Record]:
        _ = self.first  # which would take records from a reading that has begun
        return self.records

    @property
    def format(self) -> Format | None:
        """That of its first graph, as JSON may hold triples or plain graphs. None if it has no graph."""
        if isinstance(self.first, InputError):
            return self.container
        return format_of(self.first) if isinstance(self.first, Graph) else self.first and TABLE


class Corpus:
    """Yields each graph once, in order, and None for an empty line or a skipped graph.

    Args:
        source: Files and folders, read one after another; or the lines of a file in memory.
        target: Files with a line for each graph, which replaces its own texts.
        edges: For an edge list in two files, a file of edges for each file of nodes.
        graphs: Objects to read in the place of `source`.
    """

    def __init__(
        self,
        source: Paths | Lines | None,
        settings: ReadSettings,
        target: Paths | None = None,
        edges: Paths | None = None,
        graphs: Iterable[Any] | None = None,
    ) -> None:
        self.settings = settings
        self.skipped: set[int] = set()  # the places of bad graphs, and of empty lines that have a target
        self.gaps: dict[int, InputError] = {}  # with `keeps_places`, why a place has no graph
        self._place = 0
        limits = settings.limits
        given, source = ([source], None) if isinstance(source, Lines) else ([], source)
        self._paths = target, source, edges
        self._sources = given or [
            Lines(path, limits, cr_ends_lines=not settings.expect_text) for path in list_files(source)
        ]
        self._targets = [Lines(path, limits) for path in list_files(target)]
        self._edges = [Lines(path, limits, cr_ends_lines=True) for path in list_files(edges)]
        self._objects = list(objects.records_of(graphs or (), settings))
        self.name = _name(source) if source else given[0].name if given else objects.NAME
        if self._edges and settings.source_format not in (None, edge_list.FORMAT.name):
            raise OptionError(f"a separate file of edges does not go with --source-format {settings.source_format}")
        if self._edges and len(self._edges) != len(self._sources):
            raise OptionError(f"there are {len(self._sources)} files of nodes, but {len(self._edges)} of edges")
        self._first = self._open(0)
        self._begun: Iterator[Graph | None] | None = None

    @property
    def has_targets(self) -> bool:
        return bool(self._targets)

    @property
    def only_file(self) -> Lines | None:
        return self._sources[0] if len(self._sources) == 1 else None

    @property
    def first(self) -> Any:
        """The first graph or row, or else an error in its place."""
        return self._first.first

    @property
    def kind(self) -> GraphKind:
        """What the graphs imply, before any parser."""
        return self.format.kind

    @property
    def container(self) -> Format:
        """The format of the first file."""
        return self._first.container

    @property
    def is_hashed_as_read(self) -> bool:
        """Whether release 3.0.0 hashed what it had made of the source, which is no longer made in that way."""
        return self.kind.has_facts and (bool(self._objects) or any(lines.binary() for lines in self._sources))

    def heeds(self, flag: str) -> bool:
        """Whether a reading flag can have an effect. For objects in memory that is not known beforehand."""
        return flag in self.container.flags or not self._sources

    @property
    def format(self) -> Format:
        """The usual one for graphs like the first. JSON may hold triples or plain graphs."""
        return self._first.format or self.container

    def has_at_least(self, count: int) -> bool:
        """Reads that far ahead, and keeps what it has read, as the source may be a pipe."""
        graphs = iter(self)
        ahead = list(islice(graphs, count))
        self._begun = chain(ahead, graphs)
        return len(ahead) == count

    def __iter__(self) -> Iterator[Graph | None]:
        return self._begun or self._read()

    def _read(self) -> Iterator[Graph | None]:
        if len(self._targets) == len(self._sources) > 1:  # file by file, so that no error can shift the rest
            for part, targets in zip(self._parts(), self._targets, strict=True):
                yield from self._paired(self._graphs(part), part.name, prose_lines(targets, targets.name), targets.name)
        elif self._targets:
            graphs = _joined(map(self._graphs, self._parts()), lambda graph: graph is None)
            files = (prose_lines(lines, lines.name) for lines in self._targets)
            targets_joined = _joined(files, lambda numbered: not numbered[1].strip())
            yield from self._paired(graphs, self.name, targets_joined, _name([lines.name for lines in self._targets]))
        else:
            for part in self._parts():
                for graph in self._graphs(part):
                    yield self._counted(graph)

    def digest(self) -> str:
        """A hash of the content, which ignores the files' names, compression and line ends."""
        digest = hashlib.sha256()
        for paths, files in zip(self._paths, (self._targets, self._sources, self._edges), strict=True):
            # Saved runs hold hashes of a folder's files in the order of their characters.
            places = {name: place for place, name in enumerate(list_files(paths, order=sorted))}
            for lines in (
                sorted(files, key=lambda lines: places.get(lines.name, 0)) if len(places) == len(files) else files
            ):
                digest.update(lines.digest().encode())
        for graph in self._objects:
            digest.update(repr(graph).encode())
            if isinstance(graph, Graph) and graph.other_texts:
                digest.update(repr(graph.other_texts).encode())
        return digest.hexdigest()

    def annotations_digest(self) -> str:
        """A hash of what graphs in memory have beside their `repr`, and training reads."""
        digest = hashlib.sha256()
        for graph in self._objects:
            if isinstance(graph, Graph):
                factors = sorted((name, list(values)) for name, values in (graph.factors or {}).items())
                digest.update(repr((factors, sorted(graph.markers), list(map(tuple, graph.terms)))).encode())
        return digest.hexdigest()

    def _open(self, index: int) -> _FileRecords:
        settings = self.settings
        if not self._sources:
            return _FileRecords(self.name, json_files.LINES, iter(self._objects), settings.skip_invalid)
        lines = self._sources[index]
        if self._edges:
            return _FileRecords(
                lines.name, edge_list.FORMAT, edge_list.read_pair(lines, self._edges[index]), settings.skip_invalid
            )
        row = detect(lines, settings)
        return _FileRecords(lines.name, row, self._records(row, lines), settings.skip_invalid)

    def _records(self, row: Format, lines: Lines) -> Iterator[Record]:
        try:
            yield from row.records(lines, self.settings)
        except NoGraphError:
            if len(self._sources) == 1:
                raise

    def _parts(self) -> Iterator[_FileRecords]:
        if len(self._sources) < 2:
            yield self._first
            return
        first = None
        for part in chain([self._first], map(self._open, range(1, len(self._sources)))):
            if not part.format:
                logger.warning("%s: holds no graphs", part.name)
            elif first and first.format and part.format.graph_class is not first.format.graph_class:
                cause = f"is {part.container.name}, but {first.name} is {first.container.name}"
                raise InputError(f"{cause}; the files of a corpus must hold one kind of graph", Origin(part.name))
            first = first or (part if part.format else None)
            yield part

    def _graphs(self, part: _FileRecords) -> Iterator[Any]:
        """Graphs, None for an empty line, and the error of a graph that is skipped."""
        if self.settings.parser and not (part.format or part.container).kind.has_edges:
            return parse_sentences(self._valid(part), self.settings.parser, self.settings)
        return self._valid(part)

    def _valid(self, part: _FileRecords) -> Iterator[Any]:
        for record in part:
            if isinstance(record, InputError) and _is_fault(record):
                if not self.settings.skip_invalid:
                    record.is_skippable = True
                    raise record
                logger.warning("%s; skipped", record)
            if not isinstance(record, StrayTextError):
                yield record

    def _counted(self, record: Record, has_target: bool = False) -> Graph | None:
        self._place += 1
        if record is not None and not isinstance(record, InputError):
            return record
        if record is not None and self.settings.keeps_places:
            self.gaps[self._place] = record
        if record is not None or has_target:
            self.skipped.add(self._place)
        return None

    def _paired(
        self, records: Iterator[Record], name: str, targets: Iterable[tuple[int, str]], targets_name: str
    ) -> Iterator[Graph | None]:
        """Gives each graph its line as text. Empty lines at the end of either file do not count."""
        num_graphs = num_targets = 0
        for number, (source, target) in enumerate(zip_longest(enumerate(records), targets), 1):
            record, line = source[1] if source else None, target[1] if target else ""
            if source and (target or record):
                num_graphs = number
            if target and (source or line.strip()):
                num_targets = number
            if source and target:
                graph = self._counted(record, has_target=bool(line.strip()))
                yield graph and graph.with_texts([line])
        if num_graphs != num_targets:
            raise InputError(f"has {num_graphs} graphs, but {targets_name} has {num_targets} lines", Origin(name))


def _joined(files: Iterable[Iterable[Any]], is_blank: Any) -> Iterator[Any]:
    """One file after another, less the blank lines with which any but the last ends."""
    blanks: list[Any] = []
    for items in files:
        blanks = []
        for item in items:
            if is_blank(item):
                blanks.append(item)
                continue
            yield from blanks
            yield item
            blanks = []
    yield from blanks


def _name(paths: Paths) -> str:
    first, *others = [paths] if isinstance(paths, str | os.PathLike) else paths
    name = "<stdin>" if first == "-" else os.fspath(first)
    return f"{name} (and {len(others)} more)" if others else name


def settings_for(
    tables: TableReader,
    *,
    source_format: str | None = None,
    language: str | None = None,
    sentence_key: str | None = None,
    subject_column: str | None = None,
    text_column: str | None = None,
    sheet: str | None = None,
    columns: Sequence[str] | None = None,
    skip_columns: Sequence[str] | None = None,
    per_subject: bool = False,
    max_nodes: int = Limits.max_nodes,
    max_edges: int = Limits.max_edges,
    max_nesting: int = Limits.max_nesting,
) -> ReadSettings:
    """From the options of `read_graphs`."""
    if source_format is not None and source_format not in FORMATS:
        raise OptionError(f"source_format must be one of {', '.join(FORMATS)}")
    return ReadSettings(
        source_format,
        language=language,
        sentence_key=sentence_key,
        subject_column=subject_column,
        text_column=text_column,
        sheet=sheet,
        columns=[columns] if isinstance(columns, str) else columns,
        skip_columns=[skip_columns] if isinstance(skip_columns, str) else skip_columns,
        per_subject=per_subject,
        limits=Limits(max_nodes, max_edges, max_nesting),
        tables=tables,
    )
