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
from ..checks.amr import check_amr
from ..checks.entailment import Judge, check_meaning
from ..checks.tagging import TaggedText
from ..checks.values import judge_tagged
from ..errors import InputError, OptionError
from ..formats.registry import format_of
from ..formats.triples import reading_order
from ..graph import Graph
from ..model.folder import ModelFolder
from ..options.settings import SearchSettings
from ..planning.generation import Paragraph, Writer, write_faithfully
from ..system.devices import DeviceSettings
from .translation import Translation

if TYPE_CHECKING:
    from .sockeye.ensemble import Ensemble


class Generator:
    """Plans the texts of triples, unless told not to. Any other graph gets the model's own text.

    Only with --plan does an AMR get the best hypothesis that passes the check.
    """

    def __init__(self, ensemble: "Ensemble") -> None:
        self.ensemble, self.judge, pipeline = ensemble, _judge(ensemble), ensemble.codec.pipeline
        self._writer = Writer(
            self._drafts,
            ensemble.codec.statistics,
            keeps_order=pipeline.view in ("sequence", "joined"),
            lowercase=pipeline.lowercase,
            avoided=ensemble.settings.avoided,
            judge=self.judge,
        )

    @classmethod
    def load(
        cls, folders: Sequence[ModelFolder], devices: DeviceSettings, settings: SearchSettings, stack: ExitStack
    ) -> "Generator":
        """Takes a device, whose lock `stack` holds."""
        from .sockeye.ensemble import Ensemble

        return cls(Ensemble.load(folders, devices, settings, stack))

    def translate(self, graphs: Sequence[Graph]) -> list[Translation]:
        for graph in graphs:
            self.ensemble.require_kind(graph)
        ways = list(map(self._way, graphs))
        results = {
            way: iter(way([graph for graph, own in zip(graphs, ways, strict=True) if own == way]))
            for way in dict.fromkeys(ways)
        }
        return [next(results[way]) for way in ways]

    def _way(self, graph: Graph) -> Callable[[list[Any]], list[Translation]]:
        plan = self.ensemble.settings.plan
        if format_of(graph).has_facts:
            return self._whole if plan is False else self._planned
        if plan and not isinstance(graph, Amr):
            raise InputError("--plan is for triples and AMR, and this graph is of another kind", graph.origin)
        return self._first_passing if plan else self._whole

    def _first_passing(self, graphs: list[Amr]) -> list[Translation]:
        """For each AMR, the best hypothesis that passes the check, or else the model's own text."""
        results, searched = [], self.ensemble.translate_with_drafts(list(map(self.ensemble.source, graphs)))
        for graph, (own, drafts) in zip(graphs, searched, strict=True):
            result = _checked_amr(graph, own)
            passing = (draft for draft in map(partial(_checked_amr, graph), drafts) if _passes(draft))
            if not _passes(result) and (best := next(passing, None)):
                best, others = replace(best, is_own=False), [other for other in own.nbest if other.text != best.text]
                result = replace(best, nbest=(best, *others)[: self.ensemble.settings.nbest_size])
            results.append(result)
        return results

    def _whole(self, graphs: list[Graph]) -> list[Translation]:
        """The model's own text, with what the checks make of it."""
        writer, results = self._writer, self.ensemble.translate(list(map(self.ensemble.source, graphs)))
        places = [index for index, graph in enumerate(graphs) if format_of(graph).has_facts]
        own = [graphs[index] for index in places]
        texts = [TaggedText(results[i].text, graphs[i].terms, writer.statistics.conventions(graphs[i])) for i in places]
        verdicts = list(map(judge_tagged, own, texts))
        if writer.judge:
            verdicts = check_meaning(own, texts, verdicts, writer.judge, writer.statistics.lexicalizations)
        for index, verdict in zip(places, verdicts, strict=True):
            results[index] = replace(results[index], verdict=verdict)
        pairs = zip(graphs, results, strict=True)
        return [_checked_amr(graph, result) if isinstance(graph, Amr) else result for graph, result in pairs]

    def _drafts(self, groups: list[Graph]) -> list[Iterator[Translation]]:
        """A draft is marked as the model's own text only if it is the best of its beam."""
        searched = self.ensemble.translate_with_drafts(list(map(self.ensemble.source, groups)))
        return [_marked(drafts, own.text) for own, drafts in searched]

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
                    is_own=_is_own(each),
                )
                for each in paragraphs
            ]
            results.append(replace(nbest[0], nbest=tuple(nbest)))
        return results


def _checked_amr(graph: Amr, result: Translation) -> Translation:
    return replace(result, verdict=check_amr(graph, result.text, graph.constraints))


def _passes(result: Translation) -> bool:
    return bool(result.verdict and result.verdict.ok)


def _marked(drafts: Iterator[Translation], own_text: str) -> Iterator[Translation]:
    return (replace(draft, is_own=draft.text == own_text) for draft in drafts)


def _is_own(paragraph: Paragraph) -> bool:
    """Whether it is just what the model writes best for the whole graph."""
    draft = paragraph.passages[0].draft if len(paragraph.passages) == 1 else None
    return bool(draft and draft.is_own and draft.text == paragraph.verdict.text)


def _judge(ensemble: "Ensemble") -> Judge | None:
    """That of --checker, or else a model's own T5, if that is untouched."""
    from .sockeye.entailment import Entailment

    name, codec, base = ensemble.settings.checker, ensemble.codec, ensemble.base
    ensemble.base = None
    if name and not codec.statistics.is_english:
        raise OptionError(f"--checker reads English only, and {ensemble.folders[0].path} does not write it")
    if name:
        return Entailment.named(name, ensemble.context)
    pretrained = next((folder.info.pretrained for folder in ensemble.folders if folder.has_untouched_base), None)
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
