"""Cuts a graph's facts into small connected groups, in the order in which a paragraph should state them."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...graphs.graph import Graph

# A reader first wants to know what a thing is, and where and when it began; and last how it ended.
_FIRST = re.compile(r"^(?:type|instance of|category|description)$")
_EARLY = re.compile(
    r"\b(?:birth|born|full name|occupation|founded|foundation|founding|inception|location|city|country)\b"
)
_LATE = re.compile(r"\b(?:death|died|burial|resting|dissolved|closed|retirement|website|homepage)\b")


class Topic(NamedTuple):
    """The facts with one subject and predicate. They stay together, so that they can become a list."""

    subject: int
    predicate: str
    objects: tuple[int, ...]
    edges: tuple[int, ...]  # their indices in the graph


Group = tuple[Topic, ...]


def size_of(group: Sequence[Topic]) -> int:
    return sum(len(topic.edges) for topic in group)


def outline(graph: Graph, keeps_order: bool) -> Group:
    """From the main subject outwards, a subject at a time. Unless `keeps_order`, the file's order plays no part."""
    by_subject: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    keys = [(term.label, not term.may_tidy) for term in graph.terms]
    said: dict[int, list[object]] = defaultdict(list)  # what tells namesakes apart
    for subject, object_, predicate in sorted(graph.edges, key=lambda edge: (edge[2], keys[edge[1]])):
        said[subject].append((predicate, keys[object_]))

    def key(edge: int) -> object:
        subject, object_, predicate = graph.edges[edge]
        return _rank(predicate), predicate, keys[object_], said.get(object_, [])[:3], keys[subject]

    edges = range(len(graph.edges))
    for edge in edges if keeps_order else sorted(edges, key=key):  # type: ignore[arg-type]
        by_subject[graph.edges[edge][0]][graph.edges[edge][2]].append(edge)

    objects = {object_ for subject, object_, _ in graph.edges if subject != object_}
    starts = sorted(
        by_subject, key=lambda n: (n in objects, -len(said[n]), () if keeps_order else (keys[n], said[n][:3]))
    )
    topics, stack = [], starts[::-1]
    while stack:
        subject = stack.pop()
        its_topics = [
            Topic(subject, predicate, tuple(graph.edges[edge][1] for edge in members), tuple(members))
            for predicate, members in by_subject.pop(subject, {}).items()
        ]
        topics += its_topics
        stack += reversed([node for topic in its_topics for node in topic.objects])
    return tuple(topics)


def _rank(predicate: str) -> int:
    return 0 if _FIRST.search(predicate) else 1 if _EARLY.search(predicate) else 3 if _LATE.search(predicate) else 2


def cut(topics: Group, most: int) -> list[Group]:
    """Groups of at most `most` facts, but for longer lists. A lone fact about a value joins the fact that gave it."""
    by_subject: dict[int, list[Topic]] = defaultdict(list)
    for topic in topics:
        by_subject[topic.subject].append(topic)
    groups: list[list[Topic]] = []
    first_named_in: dict[int, list[Topic]] = {}
    for subject, its_topics in by_subject.items():
        parent = first_named_in.get(subject)
        if parent and size_of(its_topics) == 1 and size_of(parent) < most:
            parent += its_topics
            first_named_in.setdefault(its_topics[0].objects[0], parent)
            continue
        total = size_of(its_topics)
        even = math.ceil(total / math.ceil(total / most))  # four facts are two and two
        for index, topic in enumerate(its_topics):
            if not index or size_of(groups[-1]) + len(topic.edges) > even:
                groups.append([])
            groups[-1].append(topic)
        for node in (node for topic in groups[-1] for node in topic.objects):  # an earlier one would be interrupted
            first_named_in.setdefault(node, groups[-1])
    return list(map(tuple, groups))


def is_connected(topics: Group) -> bool:
    """Whether a few topics form one graph."""
    reached = {topics[0].subject}
    for topic in topics * len(topics):
        if not reached.isdisjoint(nodes := (topic.subject, *topic.objects)):
            reached.update(nodes)
    return all(topic.subject in reached for topic in topics)


def subgraph(graph: Graph, edges: Sequence[int]) -> Graph:
    """The graph of those facts alone, in that order, with no texts."""
    places: dict[int, int] = {}
    kept = [
        (places.setdefault(a, len(places)), places.setdefault(b, len(places)), predicate)
        for a, b, predicate in map(graph.edges.__getitem__, edges)
    ]
    return graph.with_texts([]).changed(
        nodes=tuple(graph.nodes[node] for node in places),
        terms=[graph.terms[node] for node in places],
        edges=tuple(kept),
    )
