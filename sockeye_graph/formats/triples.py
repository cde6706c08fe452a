"""Knowledge-graph triples, whichever file they come from, as a graph."""

import logging
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ..errors import InputError, Origin
from ..graph import CODE, NAME, VALUE, Graph, Term
from ..transforms.levi import to_levi
from ..transforms.linearize import Step
from ..values.forms import USUAL, as_amount, forms
from .base import Format
from .labels import Label, is_code, is_iri, is_label, is_link, predicate_words, read_label, unit_in
from .limits import Limits

logger = logging.getLogger(__name__)

PART_KEYS = (
    ("subject", "subj", "sub", "s", "head", "h"),
    ("predicate", "property", "relation", "pred", "rel", "p", "r"),
    ("object", "obj", "o", "tail", "t", "value"),
)


class Triples(Graph):
    """A node for each entity, however often it occurs, and an edge for each triple. The labels are words."""


def build_triples(triples: Sequence[Any], origin: Origin | None, limits: Limits, **fields: Any) -> Triples:
    """From (subject, predicate, object) as they are written. `fields` go to the graph."""
    limits.check(origin, edges=len(triples))
    if not triples:
        raise InputError("the graph has no triples", origin)
    facts = _facts([_parts(triple, origin) for triple in triples], origin)
    resources = defaultdict(set)
    for label in (label for subject, _, object_ in facts for label in (subject, object_) if label.identity):
        resources[label.words].add(label.identity)
    nodes: dict[tuple[str, str | None], int] = {}
    labels: dict[int, list[Label]] = defaultdict(list)

    def node_of(label: Label) -> int:
        identity, same = label.identity, resources.get(label.words, ())
        if not identity and not label.is_literal and len(same) == 1:
            [identity] = same
        node = nodes.setdefault((label.words, identity), len(nodes))
        labels[node].append(label)
        return node

    edges = list(dict.fromkeys([(node_of(subject), node_of(object_), words) for subject, words, object_ in facts]))
    limits.check(origin, len(nodes))
    terms = _terms(list(labels.values()), edges)
    _warn_of_twins([term.label for term in terms], origin)
    return Triples([term.label for term in terms], edges, origin=origin, terms=terms, **fields)


def _parts(triple: Any, origin: Origin | None) -> Sequence[Any]:
    parts = triple
    if isinstance(triple, str):
        spaced = triple.split(" | ")
        parts = [part for part in (spaced if len(spaced) == 3 else triple.split("|")) if part.strip()]
    elif isinstance(triple, Mapping):
        named = {str(key).strip().lower(): part for key, part in triple.items()}
        parts = [named[keys[0]] for names in PART_KEYS if (keys := [key for key in names if key in named])]
    if isinstance(parts, list | tuple) and len(parts) == 3 and all(map(is_label, parts)):
        return parts
    raise InputError(f"a triple must have three parts (subject, predicate, object), not {triple!r:.80}", origin)


def _facts(triples: Sequence[Sequence[Any]], origin: Origin | None) -> list[tuple[Label, str, Label]]:
    """A triple whose object is missing is no fact. A bare address is a resource only among other IRIs."""
    subjects, facts = {subject for subject, _, _ in triples}, []
    for triple in triples:
        subject, words = read_label(triple[0]), predicate_words(triple[1])
        if not (subject.words and words):
            raise InputError(f"a triple must have three parts (subject, predicate, object), not {triple!r:.80}", origin)
        is_subject = triple[2] in subjects
        object_ = read_label(triple[2], is_subject or any(map(is_iri, triple[:2])), is_link(words) and not is_subject)
        if object_.words:
            facts.append((subject, words, object_))
    if not facts:
        raise InputError("the graph has no facts, as the object of every triple is empty", origin)
    return facts


def _terms(labels: Sequence[Sequence[Label]], edges: Sequence[tuple[int, int, str]]) -> list[Term]:
    """From all the ways in which each node was written, and the predicates that it is the object of."""
    predicates = defaultdict(list)
    for _, node, words in edges:
        predicates[node].append(words)
    terms, namesakes = [], Counter[str]()
    for node, own in enumerate(labels):
        words, role, unit = own[0].words, NAME if all(label.role == NAME for label in own) else VALUE, ""
        if as_amount(words):
            units = set(map(unit_in, predicates[node]))
            role, unit = CODE if any(map(is_code, predicates[node])) else VALUE, units.pop() if len(units) == 1 else ""
        is_resource = any(label.identity for label in own)
        terms.append(Term(words, role, unit, namesakes[words] + 1 if is_resource else 0))
        namesakes[words] += is_resource
    # Mercury_(planet) and Mercury_(element) need their brackets in one text.
    tidied = Counter(usual for usual, _ in {(forms(term)[USUAL], term.label) for term in terms})
    return [t._replace(role=VALUE) if t.role == NAME and tidied[forms(t)[USUAL]] > 1 else t for t in terms]


def _warn_of_twins(entities: list[str], origin: Origin | None) -> None:
    """Apple and apple may be two things, or one that was typed in two ways."""
    firsts: dict[str, str] = {}
    for entity in entities:
        first = firsts.setdefault(unicodedata.normalize("NFKC", entity).casefold().rstrip("."), entity)
        if first != entity:
            logger.warning("%s", InputError(f"{first!r:.40} and {entity!r:.40} are read as two entities", origin))
            return


def _walk(graph: Graph, scoped: bool) -> list[Step]:
    """<H> head <R> predicate <T> tail for each triple, as in Ribeiro et al. 2021. The tags are its scopes."""
    steps = []
    for edge, (head, tail, predicate) in enumerate(graph.edges):
        parts = Step(graph.nodes[head], node=head), Step(predicate, edge=edge), Step(graph.nodes[tail], node=tail)
        for tag, part in zip(("<H>", "<R>", "<T>"), parts, strict=True):
            steps += [Step(tag), part] if scoped else [part]
    return steps


def reading_order(graph: Graph) -> list[int]:
    """Of the Levi graph's nodes: each predicate between its entities."""
    triples = [(head, len(graph.nodes) + edge, tail) for edge, (head, tail, _) in enumerate(graph.edges)]
    return list(dict.fromkeys([*(node for triple in triples for node in triple), *range(len(graph.nodes))]))


def _to_levi(graph: Graph) -> Graph:
    """Nodes come in the order of reading, for encoders that heed order."""
    place = {node: index for index, node in enumerate(reading_order(graph))}
    return to_levi(graph).reordered([place[node] for node in range(len(place))])


format_of_triples = partial(Format, graph_class=Triples, preset="triples", has_facts=True, to_levi=_to_levi, walk=_walk)
