"""Judging anyone's texts against their graphs."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Any

from ..checks.entailment import Judge, check_meaning
from ..checks.values import check_values, uncheckable_in
from ..checks.verdicts import Verdict
from ..english.lexicon import WORD, looks_english
from ..errors import InputError
from ..formats.base import ReadSettings
from ..formats.corpus import Corpus
from ..formats.objects import listed
from ..formats.registry import format_of
from ..graph import Graph
from ..pretrained.t5 import SMALL
from ..system.devices import DeviceSettings, choose_devices


def check(graphs: Iterable[Any], texts: Iterable[str] | None = None, *, checker: str | None = SMALL) -> list[Verdict]:
    """Judges whether each text states every fact of its graph and nothing else. It needs no references.

    Args:
        graphs: Triples, in any form that `Translator` takes.
        texts: One for each graph. By default, the graph's own `text`.
        checker: The T5 for the check of meaning, as a hub name or a folder. With None, only values are checked.

    >>> [verdict] = check([[("Ur", "mayor", "Ola"), ("Ur", "area", 5)]], ["Ola is the mayor of Ur."], checker=None)
    >>> verdict.ok, verdict.reasons()
    (False, ["Ur | area | 5: '5' is not in the text"])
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
    with ExitStack() as stack:
        return judge_texts(read, load_judge(checker, DeviceSettings(), stack) if checker else None)


def load_judge(name: str, devices: DeviceSettings, stack: ExitStack) -> Judge:
    from .sockeye.entailment import Entailment

    return Entailment.named(name, choose_devices(devices, stack)[0])


def require_checkable(graph: Graph) -> None:
    if not format_of(graph).has_facts:
        raise InputError("only the texts of triples can be checked, and this graph is of another kind", graph.origin)
    graph.require_text(", and none was given")


def judge_texts(graphs: Sequence[Graph], judge: Judge | None) -> list[Verdict]:
    """Of each graph's own text. Meaning is checked where that is English."""
    for graph in graphs:
        require_checkable(graph)
    uncheckable = [uncheckable_in(graph.text or "", graph) for graph in graphs]
    verdicts = [check_values(graph, graph.text or "", kinds) for graph, kinds in zip(graphs, uncheckable, strict=True)]
    if judge:
        places = [
            i for i, graph in enumerate(graphs) if not uncheckable[i] and _may_be_english(verdicts[i].text, graph)
        ]
        judged = check_meaning([graphs[i] for i in places], [verdicts[i] for i in places], judge)
        for index, verdict in zip(places, judged, strict=True):
            verdicts[index] = verdict
    return verdicts


def _may_be_english(text: str, graph: Graph) -> bool:
    """A short sentence may have no word that gives it away, and a long one has."""
    words = WORD.findall(text)
    return looks_english(words) or len(words) < 8 + len(" ".join(graph.nodes).split())
