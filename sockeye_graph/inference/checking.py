"""Judging anyone's texts against their graphs."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

from ..amr_graph import Amr
from ..checks.amr import check_amr
from ..checks.conventions import Conventions, translated_in
from ..checks.entailment import Judge, check_meaning
from ..checks.prose import check_prose
from ..checks.tagging import TaggedText
from ..checks.values import judge_tagged
from ..checks.verdicts import Verdict
from ..english.lexicon import WORD, looks_english
from ..errors import InputError
from ..formats.base import ReadSettings
from ..formats.corpus import Corpus
from ..formats.objects import listed
from ..formats.registry import format_of
from ..graph import Graph
from ..planning.statistics import CorpusStatistics
from ..pretrained.t5 import SMALL
from ..system.devices import DeviceSettings, choose_devices
from ..system.files import PathLike
from .house_style import HouseStyle
from .worded import Wording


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
    read = [graph for graph in Corpus(None, ReadSettings(needs_texts=texts is None), graphs=listed(graphs)) if graph]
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
    from ..model.folder import open_ensemble

    return open_ensemble([model])[0].codec.statistics if model else CorpusStatistics()


def judge_for(graphs: Iterable[Graph], name: str | None, devices: DeviceSettings, stack: ExitStack) -> Judge | None:
    """Only triples and tables need one."""
    return load_judge(name, devices, stack) if name and any(format_of(graph).has_facts for graph in graphs) else None


def load_judge(name: str, devices: DeviceSettings, stack: ExitStack) -> Judge:
    from .sockeye.entailment import Entailment

    return Entailment.named(name, choose_devices(devices, stack)[0])


def require_checkable(graph: Graph) -> None:
    if not (format_of(graph).has_facts or isinstance(graph, Amr)):
        cause = "only the texts of triples, tables and AMR can be checked, and this graph is of another kind"
        raise InputError(cause, graph.origin)
    graph.require_text(", and none was given")


def judge_texts(graphs: Sequence[Graph], judge: Judge | None, allowances: Allowances) -> list[Verdict]:
    """Of each graph's own text."""
    for graph in graphs:
        require_checkable(graph)
    others = iter(_judge_facts([graph for graph in graphs if not isinstance(graph, Amr)], judge, allowances))
    verdicts = (
        check_amr(graph, graph.text or "", allowances.words) if isinstance(graph, Amr) else next(others)
        for graph in graphs
    )
    return [replace(verdict, allows_omissions=allowances.omissions) for verdict in verdicts]


def _judge_facts(graphs: Sequence[Graph], judge: Judge | None, allowances: Allowances) -> list[Verdict]:
    """Meaning is checked where the text is English."""
    style = HouseStyle(allowances.wording) if allowances.wording else None
    pairs = [(graph, _conventions(graph, allowances)) for graph in graphs]
    pairs = [style.adapted(*pair) for pair in pairs] if style else pairs
    texts = [TaggedText(graph.text or "", graph.terms, conventions) for graph, conventions in pairs]
    verdicts = [judge_tagged(graph, tagged) for (graph, _), tagged in zip(pairs, texts, strict=True)]
    places = [i for i, (graph, own) in enumerate(pairs) if not own.translated and _may_be_english(texts[i].text, graph)]
    if judge:
        english = [pairs[i][0] for i in places], [texts[i] for i in places]
        judged = check_meaning(*english, [verdicts[i] for i in places], judge, allowances.statistics.lexicalizations)
        for index, verdict in zip(places, check_prose(*english, judged, judge), strict=True):
            verdicts[index] = verdict
    return list(map(style.vouched, graphs, verdicts)) if style else verdicts


def _conventions(graph: Graph, allowances: Allowances) -> Conventions:
    own = allowances.statistics.conventions(graph)
    translated = own.translated or translated_in(graph.text or "", graph)
    return replace(own, translated=translated, words=[*own.words, *allowances.words])


def _may_be_english(text: str, graph: Graph) -> bool:
    """A short sentence may have no word that gives it away, and a long one has."""
    words = WORD.findall(text)
    return looks_english(words) or len(words) < 8 + len(" ".join(graph.nodes).split())
