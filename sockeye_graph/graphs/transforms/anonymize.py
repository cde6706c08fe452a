"""Anonymises the names, quantities and dates of an AMR graph (Beck et al. 2018, Appendix A)."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..amr import Amr

# The named-entity types of the AMR guidelines, in clusters. Every type that is not listed is `other`.
_TYPES = {
    "person": "person family animal man woman boy girl child",
    "org": """organization company government-organization military criminal-organization political-party
        market-sector school university research-institute team league
        nationality ethnic-group regional-group religious-group political-movement""",
    "loc": """location city city-district county state province territory country local-region country-region
        world-region continent ocean sea lake river gulf bay strait canal peninsula mountain volcano valley
        canyon island desert forest moon planet star constellation
        facility airport station port tunnel bridge road railway-line building theater museum palace hotel
        worship-place market sports-facility park zoo amusement-park""",
}
_CLUSTERS = {concept: cluster for cluster, concepts in _TYPES.items() for concept in concepts.split()}
_DATE_PARTS = {":day": "day", ":month": "month", ":year": "year"}
_OP = re.compile(r":op([0-9]{1,9})")
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,eE+-]*|\.[0-9]+")


class Entity(NamedTuple):
    """What a placeholder stands for."""

    kind: str
    number: int
    value: str
    aligned: Sequence[Sequence[int]]  # for each part of the value, the tokens that it is aligned to

    @classmethod
    def from_placeholder(cls, placeholder: str, value: str) -> "Entity":
        kind, _, number = placeholder.rpartition("_")
        return cls(kind, int(number), value, ())

    @property
    def placeholder(self) -> str:
        return f"{self.kind}_{self.number}"


def anonymize(amr: Amr) -> tuple[Amr, list[Entity]]:
    """Replaces entities by placeholders, numbered in the order of the file. Alignments play no part in that.

    A named node becomes its cluster's placeholder and loses its name, but keeps its other children.
    A quantity becomes `quantity_N` and loses its number, but keeps its unit.
    """
    below: dict[int, list[tuple[str, int]]] = {}
    for a, b, role in amr.edges:
        below.setdefault(a, []).append((role, b))
    nodes, constants, alignments = list(amr.nodes), amr.constants, amr.alignments or {}
    entities: list[Entity] = []
    counts: Counter[str] = Counter()
    dropped: set[int] = set()
    owner_of_name: dict[int, int] = {}
    name_edges = set()

    def replace(node: int, kind: str, parts: list[int]) -> None:
        value = " ".join(" ".join([amr.nodes[part] for part in parts]).split())
        entities.append(Entity(kind, counts[kind], value, [alignments.get(part, ()) for part in parts]))
        counts[kind] += 1
        nodes[node] = entities[-1].placeholder
        dropped.update(part for part in parts if part != node)

    def name_parts(name: int) -> list[int]:
        if name in constants:
            return [name]
        ops = [(_OP.fullmatch(role), b) for role, b in below.get(name, ()) if b in constants]
        return [b for _, b in sorted((int(match[1]), b) for match, b in ops if match)]

    for node in sorted(below):
        concept = amr.nodes[node].lower()
        if node in dropped:
            continue
        for role, child in below[node]:
            if role == ":name" and child not in (0, node) and (parts := name_parts(child)):
                replace(node, _CLUSTERS.get(concept, "other"), parts)
                name_edges.add((node, child, role))
                if child not in constants and nodes[child] == amr.nodes[child]:
                    owner_of_name.setdefault(child, node)
                    dropped.add(child)
                break
            if child in constants and _NUMBER.fullmatch(amr.nodes[child]):
                if role == ":quant" and concept.endswith("-quantity"):
                    replace(node, "quantity", [child])
                    break
                if concept == "date-entity" and role in _DATE_PARTS:
                    replace(child, _DATE_PARTS[role], [child])
    if not entities:
        return amr, []
    owner = owner_of_name.get  # whatever else hung on a name now hangs on its owner
    edges = [(owner(a, a), owner(b, b), role) for a, b, role in amr.edges if (a, b, role) not in name_edges]
    return amr.changed(nodes=nodes).without(dropped, edges), entities
