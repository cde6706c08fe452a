"""The way from graphs to texts, for the command and for `Translator`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import InputError, OptionError
from ...graphs.amr import Amr
from ...graphs.graph import Graph
from ...graphs.kinds import kind_of
from ...graphs.triples import reading_order
from ...model.folder import ModelFolder
from ...pretrained.t5 import T5Shape
from ...search.hypothesis import Hypothesis
from ...search.settings import SearchSettings
from ...system.devices import DeviceSettings
from ...system.runtime import load_mxnet
from ..checks.checker import Allowances, Checker, is_checkable
from ..checks.entailment import Judge
from ..results import Translation
from .writing import DraftingModel, Paragraph, write_faithfully

if TYPE_CHECKING:
    from ...search.ensemble import Ensemble


class Generator:
    """Plans the texts of triples, unless told not to. Any other graph gets the model's own text.

    Only with --plan does an AMR get the best hypothesis that passes the check.
    """

    def __init__(self, ensemble: "Ensemble", judge: Judge | None) -> None:
        self.ensemble, self.judge, pipeline = ensemble, judge, ensemble.codec.pipeline
        self._checker = Checker(judge, Allowances(statistics=ensemble.codec.statistics))
        self._writer = DraftingModel(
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
        load_mxnet()
        from ...search.ensemble import Ensemble

        bases: list[tuple[ModelFolder, Any]] = []
        ensemble = Ensemble.load(folders, devices, settings, stack, lambda *base: bases.append(base))
        return cls(ensemble, _judge(ensemble, bases))

    def translate(self, graphs: Sequence[Graph]) -> list[Translation]:
        for graph in graphs:
            self.ensemble.require_kind(graph)
        ways = list(map(self._way, graphs))
        results = {
            way: iter(way([graph for graph, its_way in zip(graphs, ways, strict=True) if its_way == way]))
            for way in dict.fromkeys(ways)
        }
        return [next(results[way]) for way in ways]

    def _way(self, graph: Graph) -> Callable[[list[Any]], list[Translation]]:
        plan = self.ensemble.settings.plan
        if kind_of(graph).has_facts:
            return self._whole if plan is False else self._planned
        if plan and not isinstance(graph, Amr):
            raise InputError("--plan is for triples and AMR, and this graph is of another kind", graph.origin)
        return self._first_passing if plan else self._whole

    def _first_passing(self, graphs: list[Amr]) -> list[Translation]:
        """For each AMR, the best hypothesis that passes the check, or else the model's own text."""
        results, searched = [], self.ensemble.translate_with_drafts(list(map(self.ensemble.source, graphs)))
        for graph, (first, drafts) in zip(graphs, searched, strict=True):
            result = self._checked(graph, first)
            passing = (draft for draft in map(partial(self._checked, graph), drafts) if _passes(draft))
            if not _passes(result) and (best := next(passing, None)):
                best, others = replace(best, is_own=False), [other for other in result.nbest if other.text != best.text]
                result = replace(best, nbest=(best, *others)[: self.ensemble.settings.nbest_size])
            results.append(result)
        return results

    def _checked(self, graph: Graph, hypothesis: Hypothesis) -> Translation:
        return Translation.of(hypothesis, verdict=self._checker.verdicts([graph], [hypothesis.text])[0])

    def _whole(self, graphs: list[Graph]) -> list[Translation]:
        """The model's own text, with what the checks make of it."""
        results = self.ensemble.translate(list(map(self.ensemble.source, graphs)))
        places = [place for place, graph in enumerate(graphs) if is_checkable(graph)]
        verdicts = self._checker.verdicts(
            [graphs[place] for place in places], [results[place].text for place in places]
        )
        by_place = dict(zip(places, verdicts, strict=True))
        return [Translation.of(result, verdict=by_place.get(place)) for place, result in enumerate(results)]

    def _drafts(self, groups: list[Graph]) -> list[Iterator[Translation]]:
        """A draft is marked as the model's own text only if it is the best of its beam."""
        searched = self.ensemble.translate_with_drafts(list(map(self.ensemble.source, groups)))
        return [_marked(drafts, first.text) for first, drafts in searched]

    def _planned(self, graphs: list[Graph]) -> list[Translation]:
        results = []
        for graph, paragraphs in zip(
            graphs, write_faithfully(graphs, self._writer, self.ensemble.settings.nbest_size), strict=True
        ):
            labels = (*graph.nodes, *(predicate for _, _, predicate in graph.edges))
            nodes = tuple(labels[node] for node in reading_order(graph))
            sources = tuple(labels[node] if node < len(graph.nodes) else None for node in reading_order(graph))
            nbest = [
                Translation(
                    paragraph.verdict.text,
                    fmean([passage.draft.score for passage in paragraph.passages if passage.draft] or [0]),
                    nodes,
                    partial(_attention, graph, paragraph),
                    id=paragraph.verdict.id,
                    sources=sources,
                    verdict=paragraph.verdict,
                    is_own=_is_own(paragraph),
                )
                for paragraph in paragraphs
            ]
            results.append(replace(nbest[0], nbest=tuple(nbest)))
        return results


def _passes(result: Translation) -> bool:
    return bool(result.verdict and result.verdict.ok)


def _marked(drafts: Iterator[Hypothesis], own_text: str) -> Iterator[Translation]:
    return (Translation.of(draft, is_own=draft.text == own_text) for draft in drafts)


def _is_own(paragraph: Paragraph) -> bool:
    """Whether it is just what the model writes best for the whole graph."""
    draft = paragraph.passages[0].draft if len(paragraph.passages) == 1 else None
    return bool(draft and draft.is_own and draft.text == paragraph.verdict.text)


def _judge(ensemble: "Ensemble", bases: Sequence[tuple[ModelFolder, Any]]) -> Judge | None:
    """That of --checker, or else a model's own T5, if that is untouched."""
    from ..checks.judge import Entailment

    name, codec = ensemble.settings.checker, ensemble.codec
    if name and not codec.statistics.is_english:
        raise OptionError(f"--checker reads English only, and {ensemble.folders[0].path} does not write it")
    if name:
        return Entailment.named(name, ensemble.context)
    for folder, parameters in bases if name is None and codec.statistics.is_english else ():
        if (pretrained := folder.info.pretrained) and isinstance(pretrained.shape, T5Shape):
            return Entailment.inside(codec, pretrained.shape, parameters)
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
            before, after = ([word.rstrip(".,") for word in version] for version in (draft.text.split(), words))
            for old, new, size in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
                for node, label in enumerate(draft.nodes):
                    if label.lower() in columns:
                        rows[new : new + size, columns[label.lower()]] += draft.attention[old : old + size, node]
        top += len(words)
    matrix[top:] = 1
    return matrix[:, reading_order(graph)] / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-30)
