"""Several systems on one test set: the one way to their scores, for the command, for Python and for experiments."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..errors import OptionError
from ..formats.base import ReadSettings
from ..formats.corpus import Corpus
from ..graphs.graph import Graph
from .faults import Cover
from .metrics import Metrics, Sentences, with_references
from .protocols import PROTOCOLS, TOKENIZERS
from .report import SystemScores, compare
from .sentences import Reference, common_length, read_references, reference_sets
from .tables import score_columns, to_text


@dataclass(frozen=True)
class Scoring:
    """The fields are named after the flags of sockeye-graph-evaluate."""

    lowercase: bool = False
    tokenize: str | None = None
    protocol: str | None = None
    seen_categories: Sequence[str] | None = None
    ter: bool = True

    def __post_init__(self) -> None:
        if self.tokenize not in (None, *TOKENIZERS) or self.protocol not in (None, *PROTOCOLS):
            raise OptionError(
                f"tokenize must be one of {', '.join(TOKENIZERS)}, and protocol one of {', '.join(PROTOCOLS)}"
            )


@dataclass(frozen=True, repr=False)
class Comparison:
    """The scores of several systems. It prints as tables, and `comparison[name]` is one's part of `to_json()`."""

    systems: Sequence[SystemScores]
    signatures: Mapping[str, str]

    def __getitem__(self, name: str) -> dict[str, Any]:
        return {system.name: system for system in self.systems}[name].to_json()

    def to_json(self) -> dict[str, Any]:
        systems = [system.to_json() for system in self.systems]
        return {"systems": systems, "sentences": self.systems[0].whole.graphs, "signatures": self.signatures}

    def __repr__(self) -> str:
        return to_text(self.systems, self.signatures)

    def _repr_html_(self) -> str:
        columns = {"system": [system.name for system in self.systems], **score_columns(self.systems)}
        rows = [("th", list(columns)), *(("td", row) for row in zip(*columns.values(), strict=True))]
        cells = ("".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) for tag, row in rows)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


class TestSet:
    """References, and any graphs that go with them. Entries with no reference are left out.

    Args:
        references: Each set of them, with its name.
        graphs: With their name, for scores by their properties.

    Attributes:
        kept: The indices of the entries that are scored.
        entries: The graph of each of those, from the references or from `graphs`, or None.
    """

    __test__ = False  # for pytest

    def __init__(
        self,
        references: Sequence[tuple[str, Sequence[Reference]]],
        graphs: tuple[str, Sequence[Graph | None]] | None,
        scoring: Scoring,
        cover: Cover,
    ) -> None:
        self._files: list[tuple[str, Sequence[Any]]] = [*references, *filter(None, [graphs])]
        self.scoring, self._cover = scoring, cover
        size = common_length(self._files)
        by_entry = [[entries[index] for _, entries in references] for index in range(size)]
        texts = [[text for reference in entry for text in reference.texts] for entry in by_entry]
        self.kept = with_references(texts)
        self.texts = [texts[index] for index in self.kept]
        self._graphs = [graphs[1][index] for index in self.kept] if graphs else []
        self.entries = [
            _fullest([*(one.graph for one in by_entry[index]), graphs and graphs[1][index]]) for index in self.kept
        ]
        protocol = scoring.protocol
        self._splits = PROTOCOLS[protocol].parts(self.entries, scoring.seen_categories) if protocol else None
        self.metrics = Metrics(self.texts, scoring.lowercase, scoring.tokenize, protocol)

    def scored(self, name: str, lines: Sentences) -> list[str]:
        """The lines that have a reference."""
        common_length([*self._files, (name, lines)])
        return [lines[index] for index in self.kept]

    def bleu(self, name: str, lines: Sentences) -> float:
        return self.metrics.score("bleu", self.scored(name, lines))

    def compare(self, systems: Sequence[tuple[str, Sentences]]) -> Comparison:
        outputs = [(name, self.scored(name, lines)) for name, lines in systems]
        scores = compare(self.metrics, outputs, self._graphs, self._splits, self.scoring.ter, self._cover)
        return Comparison(scores, self.metrics.signatures())


def _fullest(graphs: Sequence[Any]) -> Graph | None:
    return max(graphs, key=lambda graph: (bool(graph and graph.category), bool(graph)))


def read_reference_sets(
    paths: Sequence[str], reading: ReadSettings, expected: int
) -> list[tuple[str, list[Reference]]]:
    return [(path, read_references(path, reading, expected)) for path in reference_sets(paths)]


def read_sources(paths: Sequence[str], edges: Sequence[str] | None, reading: ReadSettings) -> tuple[str, list[Any]]:
    corpus = Corpus(paths, replace(reading, needs_texts=False), edges=edges)
    return corpus.name, list(corpus)
