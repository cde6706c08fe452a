"""Knowledge-graph triples, whichever file they come from, as a graph."""

import logging
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError, Origin
from ..graphs.limits import Limits
from ..graphs.triples import Triples
from ..values.forms import USUAL, forms
from ..values.terms import BOOLEAN, CODE, NAME, Term, type_of
from ..values.types import is_missing, term_of
from .labels import Label, is_iri, is_label, is_link, predicate_words, read_label
from .omissions import MISSING, Omissions

logger = logging.getLogger(__name__)

PART_KEYS = (
    ("subject", "subj", "sub", "s", "head", "h"),
    ("predicate", "property", "relation", "pred", "rel", "p", "r"),
    ("object", "obj", "o", "tail", "t", "value"),
)


Fact = tuple[Label, str, Label]


def build_triples(
    triples: Sequence[Any], origin: Origin | None, limits: Limits, omissions: Omissions | None = None, **fields: Any
) -> Triples:
    """From (subject, predicate, object) as they are written. `fields` go to the graph."""
    limits.check(origin, edges=len(triples))
    if not triples:
        raise InputError("the graph has no triples", origin)
    parts = [_parts(triple, origin) for triple in triples]
    graph = graph_of(_facts(parts, origin, omissions or Omissions()), origin, limits, read_label(parts[0][0]), **fields)
    warn_of_twins(graph.nodes, origin)
    return graph


def graph_of(facts: Sequence[Fact], origin: Origin | None, limits: Limits, alone: Label, **fields: Any) -> Triples:
    """From typed labels. With no facts, its one node is the subject `alone`."""
    limits.check(origin, edges=len(facts))
    resources = defaultdict(set)
    for label in (label for subject, _, object_ in facts for label in (subject, object_) if label.identity):
        resources[label.words].add(label.identity)
    nodes: dict[tuple[str, str | None, bool], int] = {}
    labels: dict[int, list[Label]] = defaultdict(list)

    def node_of(label: Label) -> int:
        identity, same = label.identity, resources.get(label.words, ())
        if not identity and not label.is_literal and len(same) == 1:
            [identity] = same
        node = nodes.setdefault((label.words, identity, label.type == BOOLEAN), len(nodes))
        labels[node].append(label)
        return node

    edges = list(dict.fromkeys([(node_of(subject), node_of(object_), words) for subject, words, object_ in facts]))
    limits.check(origin, len(nodes))
    terms = _terms(list(labels.values()) or [[alone]])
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


def _facts(triples: Sequence[Sequence[Any]], origin: Origin | None, omissions: Omissions) -> list[Fact]:
    """A triple whose object is missing is no fact. A bare address is a resource only among other IRIs."""
    subjects, facts, has_objects = {subject for subject, _, _ in triples}, [], False
    for triple in triples:
        subject, words = read_label(triple[0]), predicate_words(triple[1])
        if not (subject.words and words):
            raise InputError(f"a triple must have three parts (subject, predicate, object), not {triple!r:.80}", origin)
        is_subject = triple[2] in subjects
        object_ = read_label(triple[2], is_subject or any(map(is_iri, triple[:2])), is_link(words) and not is_subject)
        has_objects |= bool(object_.words)
        if is_subject or object_.type or object_.identity:
            facts.append((subject, words, object_))
        elif is_missing(object_.words, words):
            omissions.add(MISSING, object_.words)
        elif object_.words:
            term = term_of(object_.words, words)
            facts.append((subject, words, object_._replace(words=term.label, type=term.type, unit=term.unit)))
    if not has_objects:
        raise InputError("the graph has no facts, as the object of every triple is empty", origin)
    return facts


def _terms(labels: Sequence[Sequence[Label]]) -> list[Term]:
    """From all the ways in which each node was written."""
    terms, namesakes = [], Counter[str]()
    for spellings in labels:
        words, typed = spellings[0].words, [label for label in spellings if label.type]
        types, units = [label.type for label in typed], {label.unit for label in typed}
        type = CODE if CODE in types else types[0] if types else NAME if type_of(words) == BOOLEAN else ""
        is_resource = any(label.identity for label in spellings)
        namesakes[words] += is_resource
        unit, may_tidy = units.pop() if len(units) == 1 else "", all(label.may_tidy for label in spellings)
        terms.append(Term(words, type, unit, namesakes[words] * is_resource, may_tidy))
    if not any(term.may_tidy for term in terms):
        return terms
    # Mercury_(planet) and Mercury_(element) need their brackets in one text.
    tidied = Counter(usual for usual, _ in {(forms(term)[USUAL], term.label) for term in terms})
    return [term._replace(may_tidy=False) if tidied[forms(term)[USUAL]] > 1 else term for term in terms]


def warn_of_twins(entities: Sequence[str], origin: Origin | None) -> None:
    """Apple and apple may be two things, or one that was typed in two ways."""
    firsts: dict[str, str] = {}
    for entity in entities:
        first = firsts.setdefault(unicodedata.normalize("NFKC", entity).casefold().rstrip("."), entity)
        if first != entity:
            logger.warning("%s", InputError(f"{first!r:.40} and {entity!r:.40} are read as two entities", origin))
            return
