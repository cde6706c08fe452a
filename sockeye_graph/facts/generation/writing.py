"""Plan, write, check, repair: from graphs of any size to paragraphs that state every fact.

A group whose drafts all fail is cut into smaller ones, and a single fact or list that fails is stated literally.
So it always ends, whatever the model writes.
"""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Protocol

from ...codec.statistics import CorpusStatistics
from ...graphs.graph import Graph
from ...values.avoided import any_of
from ...values.finder import mentioned
from ...values.forms import spelling
from ...values.terms import LATIN, PROSE, Term
from ...values.words import WORD
from ..checks.checker import Allowances, Checker, Reading
from ..checks.entailment import Judge
from ..checks.values import judge_tagged
from ..english.grammar import capitalized
from ..results import MEANING, OMITTED, VALUES, Fact, Verdict
from ..wording.rules import FRAME, MODEL
from ..wording.statements import PlainStatement, list_fact, state
from ..wording.things import told_apart
from .aggregation import DraftSentence, join, referents
from .agreement import in_agreement
from .filters import objections
from .planner import Group, cut, is_connected, outline, size_of, subgraph

_GROUP = 3  # facts
_JUDGED = 2  # drafts of a group whose meaning is checked, beyond those that are wanted


class Draft(Protocol):
    @property
    def text(self) -> str: ...


# From small graphs to the drafts for each, the best first. A draft that was cut short must not be among them.
Write = Callable[[list[Graph]], Sequence[Iterator[Any]]]


@dataclass(frozen=True)
class DraftingModel:
    """A model, and what is known of it."""

    write: Write
    statistics: CorpusStatistics = CorpusStatistics()
    keeps_order: bool = False  # whether the order of the triples means something to it
    lowercase: bool = False
    avoided: Sequence[str] = ()
    judge: Judge | None = None

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.judge, Allowances(statistics=self.statistics), is_strict=True)


class Passage(NamedTuple):
    """One group's text. Its facts are those of `edges`, with spans in this text."""

    edges: Sequence[int]
    text: str
    facts: Sequence[Fact]
    draft: Any = None  # None if it is literal


class Paragraph(NamedTuple):
    verdict: Verdict
    passages: Sequence[Passage]
    spans: Sequence[tuple[int, int]]  # of each passage in the text


@dataclass
class _Task:
    """A group, until it has passages to choose from, or has been cut into parts."""

    graph: Graph
    group: Group
    constraints: Sequence[str]
    genders: Collection[str]
    namesakes: Mapping[int, Term]  # as a statement calls them
    predicates: Mapping[int, Sequence[str]]  # of each subject
    choices: list[Passage] = field(default_factory=list)
    parts: list["_Task"] = field(default_factory=list)

    @property
    def edges(self) -> list[int]:
        return [edge for topic in self.group for edge in topic.edges]

    def subgraph(self) -> Graph:
        return subgraph(self.graph, self.edges).changed(constraints=self.constraints)

    def leaves(self) -> list["_Task"]:
        return [leaf for part in self.parts for leaf in part.leaves()] or [self]


def write_faithfully(graphs: Sequence[Graph], writer: DraftingModel, count: int = 1) -> list[list[Paragraph]]:
    """For each graph, up to `count` paragraphs, the best first."""
    roots = [_root(graph, writer) for graph in graphs]
    tasks = [task for root in roots if root.group for task in _writable(root, writer, writer.statistics.most_facts)]
    while tasks:
        _attempt(tasks, writer, count)
        failed, tasks = [task for task in tasks if not task.choices], []
        for task in failed:
            tasks += _writable(task, writer, size_of(task.group) - 1)
    return [_paragraphs(root, writer) for root in roots]


def _root(graph: Graph, writer: DraftingModel) -> _Task:
    if writer.lowercase:
        graph = graph.changed(constraints=[phrase.lower() for phrase in graph.constraints])
    genders = {referent.possessive or "" for referent in referents(graph).values()}
    constraints = [" ".join(phrase.split()) for phrase in graph.constraints if phrase.strip()]
    topics = outline(graph, writer.keeps_order)
    in_order = [node for topic in topics for node in (topic.subject, *topic.objects)]
    namesakes = told_apart(graph.terms, in_order) if writer.statistics.is_english else {}
    return _Task(graph, topics, constraints, genders, namesakes, graph.predicates_by_subject())


def _writable(task: _Task, writer: DraftingModel, most: int) -> list[_Task]:
    """The task itself if the model may try it, or else its parts. What cannot be cut is stated literally."""
    group, size = task.group, size_of(task.group)
    if size <= most and all(len(topic.edges) <= _GROUP for topic in group) and is_connected(group):
        nodes = [node for topic in group for node in (topic.subject, *topic.objects)]
        terms = [*map(task.graph.terms.__getitem__, nodes), *(Term(topic.predicate) for topic in group)]
        if all(term.type != PROSE for term in terms) and task.namesakes.keys().isdisjoint(nodes):
            return [task]
    if len(group) == 1:
        task.choices = [_literal(task, writer)]
        return []
    most = min(_GROUP, writer.statistics.most_facts, math.ceil(size / 2))
    usual = _usual_record(group, writer.statistics)
    groups = [usual, *cut(tuple(t for t in group if t not in usual), most)] if usual else cut(group, most)
    task.parts = [replace(task, group=part, constraints=[], choices=[], parts=[]) for part in groups]
    for phrase in task.constraints:  # it goes to the part that it has most to do with
        part = max(task.parts, key=lambda part: len(mentioned(phrase, part.subgraph().terms)))
        part.constraints = [*part.constraints, phrase]
    return [subtask for part in task.parts for subtask in _writable(part, writer, max(_GROUP, size_of(usual)))]


def _usual_record(group: Group, statistics: CorpusStatistics) -> Group:
    """A record without the fields that its model has no wording for, if that leaves one like those of training."""
    worded = set(statistics.lexicalizations.values())
    usual = tuple(topic for topic in group if topic.predicate in worded)
    is_record = len({topic.subject for topic in group}) == 1
    return usual if is_record and len(usual) < len(group) and _GROUP < size_of(usual) <= statistics.most_facts else ()


def _attempt(tasks: list[_Task], writer: DraftingModel, count: int) -> None:
    """Writes all groups at once, and keeps the drafts that pass."""
    graphs = [task.subgraph() for task in tasks]
    passing = [_passing(*attempt, writer) for attempt in zip(tasks, graphs, writer.write(graphs), strict=True)]
    for _ in range(count + (_JUDGED if writer.judge else 0)):
        candidates = [
            (task, draft, reading)
            for task, drafts in zip(tasks, passing, strict=True)
            for draft, reading in islice(drafts, int(len(task.choices) < count))
        ]
        verdicts = writer.checker.with_meaning([reading for *_, reading in candidates])
        for (task, draft, _), verdict in zip(candidates, verdicts, strict=True):
            if verdict.ok:
                task.choices.append(
                    Passage(task.edges, verdict.text, [replace(fact, source=MODEL) for fact in verdict.facts], draft)
                )


def _passing(
    task: _Task, graph: Graph, drafts: Iterator[Draft], writer: DraftingModel
) -> Iterator[tuple[Draft, Reading]]:
    seen, avoided = set(), any_of((*writer.avoided, *graph.avoid))
    for draft in drafts:
        text = " ".join(draft.text.split())
        if writer.statistics.is_english:
            text = in_agreement(text, graph)
        if not (writer.lowercase or text.islower()) and text.partition(" ")[0].isalpha():
            text = capitalized(text)
        text = text if re.search(r"[.!?。！？।][\"”')]*$", text) else f"{text}."
        if text in seen or text == "." or any(phrase not in text for phrase in task.constraints):
            continue
        seen.add(text)
        tagged = writer.checker.tagged(graph, text)
        verdict = judge_tagged(graph, tagged)
        if not verdict.ok or (avoided and avoided.search(text)):
            continue
        if not any(objections(graph, tagged, writer.statistics, task.genders)):
            yield draft, Reading(graph, tagged, verdict)


def _literal(task: _Task, writer: DraftingModel) -> Passage:
    """A phrase that is to be avoided outranks a fact."""
    graph, [topic] = task.graph, task.group
    subject, avoided = graph.terms[topic.subject], any_of((*writer.avoided, *graph.avoid))

    def statements(nodes: Sequence[int]) -> Iterator[PlainStatement]:
        first, *values = (task.namesakes.get(node, graph.terms[node]) for node in (topic.subject, *nodes))
        name, *named = (_as_written(term, writer.statistics) for term in (first, *values))
        candidates = [PlainStatement(list_fact(name, topic.predicate, named), FRAME)] if nodes else []
        if nodes and writer.statistics.is_english:
            candidates.insert(0, state(first, topic.predicate, values, task.predicates[topic.subject]))
        for text, source in candidates:
            if not (avoided and avoided.search(text.lower() if writer.lowercase else text)):
                yield PlainStatement(text.lower() if writer.lowercase else text, source)

    stated = {node: None for node in topic.objects if not avoided or any(statements([node]))}
    text, source = next(statements(list(stated)), ("", FRAME))
    facts = [
        Fact(subject.label, topic.predicate, graph.nodes[node], (0, len(text)), literal=True, source=source)
        if text and node in stated
        else Fact(
            subject.label,
            topic.predicate,
            graph.nodes[node],
            reason="it needs an avoided phrase",
            score=0,
            finding=OMITTED,
            is_sure=True,
        )
        for node in topic.objects
    ]
    missing = [phrase if phrase.endswith(".") else f"{phrase}." for phrase in task.constraints if phrase not in text]
    return Passage(task.edges, " ".join([text, *missing]).strip(), facts)


def _as_written(term: Term, statistics: CorpusStatistics) -> Term:
    """A learned name that may be only a part of its label has that beside it."""
    if not (ways := statistics.names.get(term.label)):
        return term
    is_whole = 3 * len(WORD.findall(ways[0])) >= 2 * len(WORD.findall(spelling(term)))
    return Term(ways[0] if is_whole else f"{ways[0]} ({spelling(term)})", term.type)


def _paragraphs(root: _Task, writer: DraftingModel) -> list[Paragraph]:
    """The second has the second choice of each group that has one, and so on."""
    if not root.group:  # a record with nothing but its name
        graph = root.graph
        return [Paragraph(Verdict(graph.origin and graph.origin.id, f"{graph.nodes[0].rstrip('.')}.", []), [], [])]
    choices = [leaf.choices for leaf in root.leaves()]
    ranks = range(max(map(len, choices)))
    return [
        _paragraph(root, [passages[min(rank, len(passages) - 1)] for passages in choices], writer) for rank in ranks
    ]


def _paragraph(root: _Task, passages: list[Passage], writer: DraftingModel) -> Paragraph:
    """The whole text is checked. Where joining has done harm, the sentences stay as they were."""
    graph, avoided = root.graph, any_of((*writer.avoided, *root.graph.avoid))
    pieces = [(index, *piece) for index, passage in enumerate(passages) for piece in _sentences(root, passage, writer)]
    sentences = [sentence for _, _, sentence in pieces]
    apart = [("", sentence.text) for sentence in sentences]
    joined = apart
    if writer.statistics.is_english and not writer.lowercase:
        joined = list(join(graph, sentences, lambda text: not (avoided and avoided.search(text))))
    paragraph, faults = _checked(_assembled(root, passages, pieces, joined, writer), root, writer)
    if faults and joined != apart:
        other, other_faults = _checked(_assembled(root, passages, pieces, apart, writer), root, writer)
        return other if other_faults < faults else paragraph
    return paragraph


def _checked(paragraph: Paragraph, root: _Task, writer: DraftingModel) -> tuple[Paragraph, int]:
    """With its values' spans and any doubts about what the model wrote, and with the number of all that failed."""
    verdict, terms = paragraph.verdict, [root.namesakes.get(node, term) for node, term in enumerate(root.graph.terms)]
    tagged = writer.checker.tagged(graph := root.graph.changed(terms=terms), verdict.text)
    whole = judge_tagged(graph, tagged)
    # Translated passages are not joined, and the names of other passages would only be taken for their own.
    facts, is_settled = [], LATIN in tagged.conventions.translated
    for (_, node, _), drafted, rechecked in zip(root.graph.edges, verdict.facts, whole.facts, strict=True):
        start, end = drafted.span or (0, 0)
        value_span = next(((m.start, m.end) for m in tagged.right.get(node, ()) if start <= m.start < end), None)
        judged = drafted if drafted.literal or drafted.doubtful or is_settled else rechecked
        facts.append(
            replace(
                drafted, value_span=value_span, reason=judged.reason, finding=judged.finding, is_sure=judged.is_sure
            )
        )
    faults = sum(fact.doubtful for fact in whole.facts) + len(whole.unsupported)
    return paragraph._replace(verdict=replace(verdict, facts=facts)), faults


def _assembled(
    root: _Task,
    passages: list[Passage],
    pieces: Sequence[tuple[int, int, DraftSentence]],
    joined: Sequence[tuple[str, str]],
    writer: DraftingModel,
) -> Paragraph:
    graph = root.graph
    parts: list[str] = []
    places: list[dict[int, tuple[int, int]]] = [{} for _ in passages]  # by where each sentence began in its passage
    length = 0
    for (index, start, _), (link, text), (next_link, _) in zip(pieces, joined, [*joined[1:], ("", "")], strict=False):
        before, text = f"{link} " if parts else "", text[:-1] if next_link else text
        parts += [before, text]
        length += len(before) + len(text)
        places[index][start] = length - len(text), length
    spans = [(min(sentences.values())[0], max(sentences.values())[1]) if sentences else (0, 0) for sentences in places]
    facts = {
        edge: replace(fact, span=fact.span and (places[index][fact.span[0]] if fact.checks else spans[index]))
        for index, passage in enumerate(passages)
        for edge, fact in zip(passage.edges, passage.facts, strict=True)
    }
    id, checks = graph.origin.id if graph.origin else None, (VALUES, MEANING) if writer.judge else (VALUES,)
    return Paragraph(
        Verdict(id, "".join(parts), [facts[edge] for edge in sorted(facts)], checks=checks), passages, spans
    )


def _sentences(root: _Task, passage: Passage, writer: DraftingModel) -> Iterator[tuple[int, DraftSentence]]:
    """Yields the passage's sentences, each with its start."""
    graph, is_fixed = root.graph, any(phrase in passage.text for phrase in root.constraints)
    if passage.draft is None:
        if passage.text:
            yield 0, DraftSentence(passage.text, graph.edges[passage.edges[0]][0], is_fixed)
        return
    nodes = list(dict.fromkeys(node for edge in passage.edges for node in graph.edges[edge][:2]))
    tagged = writer.checker.tagged(graph.changed(terms=[graph.terms[node] for node in nodes], edges=()), passage.text)
    for start, end in tagged.sentences:
        pairs = zip(passage.edges, passage.facts, strict=True)
        subjects = {graph.edges[edge][0] for edge, fact in pairs if fact.span == (start, end)}
        first = next((nodes[mention.term] for mention in tagged.mentions if start <= mention.start < end), None)
        topic = subjects.pop() if len(subjects) == 1 else None
        is_about = topic == first or passage.text.startswith(("It ", "Its ", "He ", "His ", "She ", "Her "), start)
        yield start, DraftSentence(passage.text[start:end], topic if is_about else None, is_fixed)
