"""The way from graphs to texts, for the command and for `Translator`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from ..amr_graph import Amr
from ..checks.entailment import Judge, check_meaning
from ..checks.tagging import TaggedText
from ..checks.values import judge_tagged
from ..errors import InputError, OptionError
from ..formats.registry import format_of
from ..formats.triples import reading_order
from ..graph import Graph
from ..model.folder import ModelFolder
from ..options.presets import is_of_a_paper
from ..options.settings import SearchSettings
from ..planning.generation import Paragraph, Writer, write_faithfully
from ..system.devices import DeviceSettings
from .amr_repair import checked_amr, repaired_amrs
from .translation import Translation

if TYPE_CHECKING:
    from .sockeye.ensemble import Ensemble


class Generator:
    """Checks and repairs the texts of triples, which it plans, and of AMR. Other graphs get the model's own text."""

    def __init__(self, folder: ModelFolder, ensemble: "Ensemble") -> None:
        self.ensemble, settings, codec = ensemble, ensemble.settings, ensemble.codec
        self._plans = not is_of_a_paper(folder.info.preset) if settings.plan is None else settings.plan
        self._is_ready, self.judge = folder.storage.is_ready, _judge(folder, ensemble)
        self._writer = Writer(
            self._drafts,
            codec.statistics,
            keeps_order=codec.pipeline.view in ("sequence", "joined"),
            lowercase=codec.pipeline.lowercase,
            avoided=settings.avoided,
            judge=self.judge,
        )

    @classmethod
    def load(
        cls, folders: Sequence[ModelFolder], devices: DeviceSettings, settings: SearchSettings, stack: ExitStack
    ) -> "Generator":
        """Takes a device, whose lock `stack` holds."""
        from .sockeye.ensemble import Ensemble

        return cls(folders[0], Ensemble.load(folders, devices, settings, stack))

    def translate(self, graphs: Sequence[Graph]) -> list[Translation]:
        for graph in graphs:
            if self.ensemble.settings.plan and not (format_of(graph).has_facts or isinstance(graph, Amr)):
                raise InputError("--plan is for triples and AMR, and this graph is of another kind", graph.origin)
            if self._is_ready and not format_of(graph).has_facts:
                cause = "the ready model reads triples, tables and RDF; AMR, trees and text need a model of their own"
                raise InputError(f"{cause}, which sockeye-graph-train makes and -m names", graph.origin)
        ways = list(map(self._way, graphs))
        results = {
            way: iter(way([graph for graph, own in zip(graphs, ways, strict=True) if own == way]))
            for way in dict.fromkeys(ways)
        }
        return [next(results[way]) for way in ways]

    def _way(self, graph: Graph) -> Callable[[list[Any]], list[Translation]]:
        if self._plans and format_of(graph).has_facts:
            return self._planned
        return self._repaired if self._plans and isinstance(graph, Amr) else self._whole

    def _repaired(self, graphs: list[Amr]) -> list[Translation]:
        return repaired_amrs(graphs, self.ensemble)

    def _whole(self, graphs: list[Graph]) -> list[Translation]:
        """The model's own text, with what the checks make of it."""
        writer, results = self._writer, self.ensemble.translate(list(map(self.ensemble.codec.pipeline.source, graphs)))
        places = [index for index, graph in enumerate(graphs) if format_of(graph).has_facts]
        own = [graphs[index] for index in places]
        texts = [TaggedText(results[i].text, graphs[i].terms, writer.statistics.conventions(graphs[i])) for i in places]
        verdicts = list(map(judge_tagged, own, texts))
        if writer.judge:
            verdicts = check_meaning(own, texts, verdicts, writer.judge, writer.statistics.lexicalizations)
        for index, verdict in zip(places, verdicts, strict=True):
            results[index] = replace(results[index], verdict=verdict)
        pairs = zip(graphs, results, strict=True)
        return [checked_amr(graph, result) if isinstance(graph, Amr) else result for graph, result in pairs]

    def _drafts(self, groups: list[Graph]) -> list[Iterator[Translation]]:
        return self.ensemble.drafts(list(map(self.ensemble.codec.pipeline.source, groups)))

    def _planned(self, graphs: list[Graph]) -> list[Translation]:
        results = []
        for graph, paragraphs in zip(
            graphs, write_faithfully(graphs, self._writer, self.ensemble.settings.nbest_size), strict=True
        ):
            labels = (*graph.nodes, *(predicate for _, _, predicate in graph.edges))
            nodes = tuple(labels[node] for node in reading_order(graph))
            nbest = [
                Translation(
                    each.verdict.text,
                    fmean([passage.draft.score for passage in each.passages if passage.draft] or [0]),
                    nodes,
                    partial(_attention, graph, each),
                    id=each.verdict.id,
                    verdict=each.verdict,
                )
                for each in paragraphs
            ]
            results.append(replace(nbest[0], nbest=tuple(nbest)))
        return results


def _judge(folder: ModelFolder, ensemble: "Ensemble") -> Judge | None:
    """That of --checker, or else the model's own T5, if that is untouched."""
    from .sockeye.entailment import Entailment

    name, codec, base, pretrained = ensemble.settings.checker, ensemble.codec, ensemble.base, folder.info.pretrained
    ensemble.base = None
    if name and not codec.statistics.is_english:
        raise OptionError(f"--checker reads English only, and {folder.path} does not write it")
    if name:
        return Entailment.named(name, ensemble.context)
    if name is None and base and pretrained and codec.statistics.is_english:
        return Entailment.inside(codec, pretrained.shape, base)
    return None


def _attention(graph: Graph, paragraph: Paragraph) -> np.ndarray:
    """A word that the model wrote keeps its attention. Any other attends evenly to its passage's facts."""
    text = paragraph.verdict.text
    matrix = np.zeros((len(text.split()), len(graph.nodes) + len(graph.edges)), np.float32)
    top = 0
    for passage, (start, end) in zip(paragraph.passages, paragraph.spans, strict=True):
        words = text[start:end].split()
        columns: dict[str, int] = {}
        for edge in passage.edges:
            subject, object_, predicate = graph.edges[edge]
            columns |= {graph.nodes[node].lower(): node for node in (subject, object_)}
            columns[predicate.lower()] = len(graph.nodes) + edge
        rows = matrix[top : top + len(words)]
        rows[:, list(columns.values())] = 1e-9
        if draft := passage.draft:
            before, after = ([word.rstrip(".,") for word in each] for each in (draft.text.split(), words))
            for old, new, size in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
                for node, label in enumerate(draft.nodes):
                    if label.lower() in columns:
                        rows[new : new + size, columns[label.lower()]] += draft.attention[old : old + size, node]
        top += len(words)
    matrix[top:] = 1
    return matrix[:, reading_order(graph)] / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-30)
