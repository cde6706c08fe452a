"""Judging anyone's texts against their graphs."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...codec.statistics import CorpusStatistics
from ...errors import InputError
from ...evaluation.faults import Coverage
from ...formats.base import ReadSettings
from ...formats.corpus import Corpus
from ...formats.objects import listed
from ...graphs.amr import Amr
from ...graphs.graph import Graph
from ...graphs.kinds import kind_of
from ...pretrained.t5 import SMALL
from ...system.devices import DeviceSettings, choose_devices
from ...system.files import PathLike
from ...system.runtime import load_mxnet
from ...values.finder import mentioned
from ...values.terms import NAMELESS
from ...values.words import WORD, looks_english
from ..ready import located
from ..results import Verdict
from ..tables.files import TABLES
from ..wording.applying import Wording
from .amr import check_amr
from .conventions import Conventions, translated_in
from .entailment import Judge, check_meaning
from .house_style import HouseStyle
from .prose import check_prose
from .tagging import TaggedText
from .values import judge_tagged


@dataclass(frozen=True)
class Allowances:
    """What does not count against a text.

    Attributes:
        statistics: Of the model whose style and names the text may have.
    """

    omissions: bool = False
    words: Sequence[str] = ()
    wording: Wording | None = None
    statistics: CorpusStatistics = CorpusStatistics()


class Reading(NamedTuple):
    """A text whose values have been judged."""

    graph: Graph
    tagged: TaggedText
    verdict: Verdict


def check(
    graphs: Iterable[Any],
    texts: Iterable[str] | None = None,
    *,
    checker: str | None = SMALL,
    allow_omissions: bool = False,
    allow: Iterable[str] = (),
    wording: Wording | None = None,
    model: PathLike | None = None,
) -> list[Verdict]:
    """Judges whether each text states every fact of its graph and nothing else. It needs no references.

    Args:
        graphs: Triples, records or AMRs, in any form that `Translator` takes.
        texts: One for each graph. By default, the graph's own `text`.
        checker: The T5 for the check of meaning, as a hub name or a folder. With None, only values are checked.
        allow_omissions: Whether a text may leave facts out.
        allow: Words and phrases that a text may add.
        wording: One whose words, formats and skipped columns a text may follow.
        model: One whose translated names and house style a text may have.

    >>> [verdict] = check([[("Ur", "mayor", "Ola"), ("Ur", "area", 5)]], ["Ola is the mayor of Ur."], checker=None)
    >>> verdict.ok, verdict.reasons()
    (False, ["omitted: Ur | area | 5: '5' is not in the text"])
    """
    read = [
        graph
        for graph in Corpus(None, ReadSettings(needs_texts=texts is None, tables=TABLES), graphs=listed(graphs))
        if graph
    ]
    if texts is not None:
        texts = [texts] if isinstance(texts, str) else list(texts)
        if len(texts) != len(read):
            raise InputError(f"there are {len(read)} graphs, but {len(texts)} texts")
        read = [
            graph.with_texts([str(Graph(["text"], text=text).text or "")])
            for graph, text in zip(read, texts, strict=True)
        ]
    words = [allow] if isinstance(allow, str) else list(allow)
    allowances = Allowances(allow_omissions, words, wording, statistics_of(model))
    with ExitStack() as stack:
        return judge_texts(read, judge_for(read, checker, DeviceSettings(), stack), allowances)


def statistics_of(model: PathLike | None) -> CorpusStatistics:
    from ...model.folder import ModelFolder

    return ModelFolder(located(model)).codec.statistics if model else CorpusStatistics()


def judge_for(graphs: Iterable[Graph], name: str | None, devices: DeviceSettings, stack: ExitStack) -> Judge | None:
    """Loads the judge, if any graph is of triples."""
    return load_judge(name, devices, stack) if name and any(kind_of(graph).has_facts for graph in graphs) else None


def load_judge(name: str, devices: DeviceSettings, stack: ExitStack) -> Judge:
    load_mxnet()
    from .judge import Entailment

    return Entailment.named(name, choose_devices(devices, stack)[0])


def is_checkable(graph: Graph) -> bool:
    return kind_of(graph).has_facts or isinstance(graph, Amr)


def require_checkable(graph: Graph) -> None:
    if not is_checkable(graph):
        cause = "only the texts of triples, tables and AMR can be checked, and this graph is of another kind"
        raise InputError(cause, graph.origin)
    graph.require_text(", and none was given")


def judge_texts(graphs: Sequence[Graph], judge: Judge | None, allowances: Allowances) -> list[Verdict]:
    """Judges each graph's own text, in both directions."""
    for graph in graphs:
        require_checkable(graph)
    return Checker(judge, allowances, reads_prose=True).verdicts(graphs, [graph.text or "" for graph in graphs])


@dataclass(frozen=True)
class Checker:
    """Tags texts, judges their values, and then their meaning if they are English and there is a judge.

    Attributes:
        reads_prose: Whether the judge is also asked if the facts entail each sentence.
        is_strict: Whether names must be whole, as in a model's drafts, whose language is known.
    """

    judge: Judge | None = None
    allowances: Allowances = Allowances()
    reads_prose: bool = False
    is_strict: bool = False

    def tagged(self, graph: Graph, text: str) -> TaggedText:
        return TaggedText(text, graph.terms, self._conventions(graph, text))

    def verdicts(self, graphs: Sequence[Graph], texts: Sequence[str]) -> list[Verdict]:
        pairs, words = list(zip(graphs, texts, strict=True)), self.allowances.words
        of_facts = iter(self._of_facts([pair for pair in pairs if not isinstance(pair[0], Amr)]))
        verdicts = (
            check_amr(graph, text, [*words, *graph.constraints]) if isinstance(graph, Amr) else next(of_facts)
            for graph, text in pairs
        )
        return [replace(verdict, allows_omissions=self.allowances.omissions) for verdict in verdicts]

    def with_meaning(self, readings: Sequence[Reading]) -> list[Verdict]:
        verdicts = [reading.verdict for reading in readings]
        if not self.judge:
            return verdicts
        places = [place for place, reading in enumerate(readings) if self.is_strict or _may_be_english(reading)]
        graphs, texts = [readings[place].graph for place in places], [readings[place].tagged for place in places]
        judged = [verdicts[place] for place in places]
        judged = check_meaning(graphs, texts, judged, self.judge, self.allowances.statistics.lexicalizations)
        judged = check_prose(graphs, texts, judged, self.judge) if self.reads_prose else judged
        for place, verdict in zip(places, judged, strict=True):
            verdicts[place] = verdict
        return verdicts

    def _of_facts(self, pairs: Sequence[tuple[Graph, str]]) -> list[Verdict]:
        style, readings = self.allowances.wording and HouseStyle(self.allowances.wording), []
        for graph, text in pairs:
            conventions = self._conventions(graph, text)
            graph, conventions = style.adapted(graph, conventions) if style else (graph, conventions)
            tagged = TaggedText(text, graph.terms, conventions)
            readings.append(Reading(graph, tagged, judge_tagged(graph, tagged)))
        verdicts = self.with_meaning(readings)
        return list(map(style.vouched, (graph for graph, _ in pairs), verdicts)) if style else verdicts

    def _conventions(self, graph: Graph, text: str) -> Conventions:
        learned = Conventions.of(self.allowances.statistics, graph, self.is_strict)
        translated = learned.translated or (() if self.is_strict else translated_in(text, graph))
        return replace(learned, translated=translated, words=[*learned.words, *self.allowances.words])


def _may_be_english(reading: Reading) -> bool:
    """A short sentence may have no word that gives it away, and a long one has."""
    words, labels = WORD.findall(reading.tagged.text), " ".join(reading.graph.nodes).split()
    return not reading.tagged.conventions.translated and (looks_english(words) or len(words) < 8 + len(labels))


def coverage(graph: Graph | None, text: str) -> Coverage:
    """Counts what a text states of its graph, for scoring."""
    if graph is None or not is_checkable(graph):
        return Coverage()
    facts = [fact for fact in Checker().verdicts([graph], [text])[0].facts if fact.checks]
    stated = sum(not fact.doubtful for fact in facts)
    if isinstance(graph, Amr):
        names = [fact for fact in facts if fact.predicate == ":name"]
        return Coverage(sum(not name.doubtful for name in names), len(names), stated, len(facts))
    translated = translated_in(text, graph)
    terms = [term for term in graph.terms if term.kind not in translated and term.type != NAMELESS]
    return Coverage(len(mentioned(text, terms)), len(terms), stated, len(facts))
