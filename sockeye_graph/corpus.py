"""A source of graphs, with their targets: the one way in which every command reads its input."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, zip_longest

from . import formats
from .errors import InputError, OptionError, Origin, StrayTextError
from .files import PathLike
from .formats import edge_list
from .formats.limits import Limits
from .formats.lines import Lines
from .formats.records import Record
from .graph import Amr, Graph
from .parsing import parse_sentences, require_installed

logger = logging.getLogger(__name__)

Source = PathLike | Iterable[Graph]


@dataclass(frozen=True)
class Reading:
    """How to read a source. The fields are named after their flags."""

    source_format: str | None = None
    skip_invalid: bool = False
    parser: str | None = None
    pretokenized: bool = False
    expect_text: bool = False
    limits: Limits = field(default_factory=Limits)
    trust_parser: bool = True  # false if its name came from a model folder, not from the user


class Corpus:
    """Yields each graph once, in order, and None for an empty line or a skipped graph."""

    def __init__(
        self, source: Source, reading: Reading, target: PathLike | None = None, edges: PathLike | None = None
    ) -> None:
        self.reading = reading
        self.skipped: set[int] = set()  # the places of bad graphs, and of empty lines that have a target
        self._graphs: list[Graph] = []
        self._target = None if target is None else Lines(target, reading.limits)
        self._files = [self._target] if self._target else []
        self._records: Iterator[Record]
        if not isinstance(source, str | os.PathLike):
            self._graphs = list(source)
            if not all(isinstance(graph, Graph) for graph in self._graphs):
                raise InputError("expected a file's name, or Graph objects")
            self.name, self.format = "<graphs>", self._graphs[0]._format if self._graphs else "jsonl"
            self._records = iter(self._graphs)
            return
        lines = Lines(source, reading.limits, cr_ends_lines=not reading.expect_text)
        self.name = lines.name
        self._files.append(lines)
        if edges is not None:
            if reading.source_format not in (None, "edge-list"):
                raise OptionError(f"a separate file of edges does not go with --source-format {reading.source_format}")
            self._files.append(Lines(edges, reading.limits, cr_ends_lines=True))
            self.format, self._records = "edge-list", edge_list.read_pair(lines, self._files[-1])
        else:
            self.format = reading.source_format or formats.detect(lines, reading.expect_text)
            self._records = formats.READERS[self.format](lines)

    def __iter__(self) -> Iterator[Graph | None]:
        graphs = self._valid()
        if self.reading.parser and self.format == "text":
            if not self.reading.trust_parser:
                require_installed(self.reading.parser)
            graphs = parse_sentences(graphs, self.reading.parser, self.reading.pretokenized, self.reading.limits)
        return self._paired(graphs, self._target) if self._target else graphs

    def digest(self) -> str:
        """A hash of the content, which ignores the files' names, compression and line ends."""
        digest = hashlib.sha256()
        for part in (*(lines.digest() for lines in self._files), *map(repr, self._graphs)):
            digest.update(part.encode())
        return digest.hexdigest()

    def _valid(self) -> Iterator[Graph | None]:
        places = count(1)
        for record in self._records:
            if not isinstance(record, InputError):
                next(places)
                yield record
                continue
            if not self.reading.skip_invalid:
                raise record
            logger.warning("%s; skipped", record)
            if not isinstance(record, StrayTextError):
                self.skipped.add(next(places))
                yield None

    def _paired(self, graphs: Iterator[Graph | None], targets: Lines) -> Iterator[Graph | None]:
        """Gives each graph its line as text. Empty lines at the end of either file do not count."""
        pairs = zip_longest(enumerate(graphs, 1), targets)
        num_graphs = num_targets = 0
        unequal = False
        for source, target in pairs:
            graph, line = source[1] if source else None, target[1] if target else ""
            if source and (target or graph):
                num_graphs = source[0]
            if target and (source or line.strip()):
                num_targets = target[0]
            unequal = num_graphs != num_targets
            if source and target:
                if graph is None and line.strip():
                    self.skipped.add(source[0])
                yield graph and with_text(graph, line)
        if unequal:
            raise InputError(f"has {num_graphs} graphs, but {targets.name} has {num_targets} lines", Origin(self.name))


def with_text(graph: Graph, text: str) -> Graph:
    if isinstance(graph, Amr) and text.lower().split() != (graph.text or "").lower().split():
        return graph._with(text=text, alignments=None)  # they pointed into the AMR's own sentence
    return graph._with(text=text)


def read_graphs(
    path: PathLike,
    *,
    target: PathLike | None = None,
    edges: PathLike | None = None,
    source_format: str | None = None,
    max_nodes: int = Limits.max_nodes,
    max_edges: int = Limits.max_edges,
    max_nesting: int = Limits.max_nesting,
) -> list[Graph]:
    """Reads a file of AMRs, dependency trees, JSON lines, edge lists or plain sentences. Empty lines are left out.

    Args:
        path: The file, which may be compressed with gzip.
        target: A file with one sentence for each graph, which becomes the graph's `text`.
        edges: The edges of an edge list that comes in two files.
        source_format: "amr", "conllu", "jsonl", "edge-list" or "text". By default it is told from the content.

    Raises:
        InputError: The file cannot be read, or holds a bad graph or one past the limits.
    """
    if source_format is not None and source_format not in formats.READERS:
        raise OptionError(f"source_format must be one of {', '.join(formats.READERS)}")
    reading = Reading(source_format, limits=Limits(max_nodes, max_edges, max_nesting))
    return [graph for graph in Corpus(path, reading, target, edges) if graph]
