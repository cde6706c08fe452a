"""What each kind of graph implies for preparing it, whichever file it came from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from .amr import Amr
from .graph import Graph, ReadyGraph, Sentence
from .transforms.anonymize import Entity, anonymize
from .transforms.levi import to_levi
from .transforms.linearize import Step, depth_first
from .transforms.simplify import simplify
from .transforms.spell import spell_values
from .tree import Tree
from .triples import Triples, levi_in_reading_order, tagged_walk

# What an encoder reads:
#   typed      edges in both directions, each type with weights of its own
#   labelled   edges as they are given, with embedded labels
#   sequence   tokens alone
#   joined     tokens, with the Levi graph's edges between them
View = Literal["typed", "labelled", "sequence", "joined"]


SENTENCES = "sentences or their trees"


def _as_it_is(graph: Graph, **options: bool) -> tuple[Graph, list[Entity]]:
    return graph, []


def _normalize_amr(
    graph: Amr, *, anonymizes: bool = False, keep_case: bool = False, spells: bool = False
) -> tuple[Graph, list[Entity]]:
    graph, entities = anonymize(graph) if anonymizes else (graph, [])
    return simplify(spell_values(graph) if spells else graph, keep_case), entities


@dataclass(frozen=True)
class GraphKind:
    family: str = ""  # a model reads no graphs of another family than it learned from. Without one, any may be meant.
    preset: str = "small"
    large_preset: str | None = None  # for a large corpus, if it is another
    copies: bool = False  # the default of --copy
    has_edges: bool = True
    has_word_order: bool = False
    has_entities: bool = False  # which --anonymize replaces
    has_facts: bool = False  # each edge is one, between entities that the text should name, and its label is words
    is_sentence: bool = False  # its nodes are the words of a source sentence, which a parser can supply
    is_ready: bool = False  # it arrives transformed, and is used as it is

    normalize: Callable[..., tuple[Graph, list[Entity]]] = _as_it_is
    to_levi: Callable[[Graph], Graph] = to_levi
    walk: Callable[[Graph, bool], list[Step]] = depth_first  # the order of its linearisation


KINDS: dict[type[Graph], GraphKind] = {
    Amr: GraphKind("AMR", large_preset="amr-large", copies=True, has_entities=True, normalize=_normalize_amr),
    Tree: GraphKind(SENTENCES, has_word_order=True, is_sentence=True),
    Sentence: GraphKind(SENTENCES, has_edges=False, has_word_order=True, is_sentence=True),
    Triples: GraphKind("triples", "triples", has_facts=True, to_levi=levi_in_reading_order, walk=tagged_walk),
    ReadyGraph: GraphKind(is_ready=True),
    Graph: GraphKind(has_word_order=True),
}


def kind_of(graph: Graph) -> GraphKind:
    return next(KINDS[base] for base in type(graph).__mro__ if base in KINDS)
