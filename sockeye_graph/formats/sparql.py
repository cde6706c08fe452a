"""The results of a SPARQL query as a table. In CSV they are one already."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from ..errors import Origin
from .labels import Label, is_link, literal, predicate_words, read_label, resource, text_of
from .triples import PART_KEYS

_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|U(000[0-9A-Fa-f]{5})|(.))")


def from_tsv(rows: Iterator[tuple[Origin, Sequence[Any]]]) -> Iterator[tuple[Origin, Sequence[Any]]]:
    """The header has ?variables, and the cells are written as in Turtle. Any other table stays as it is."""
    origin, header = next(rows)
    if not all(name.startswith("?") for name in header):
        yield origin, header
        yield from rows
        return
    names = [name[1:] for name in header]
    yield origin, names
    for origin, cells in rows:
        yield origin, [*(_from_turtle(*pair, names) for pair in zip(names, cells, strict=False)), *cells[len(names) :]]


def _from_turtle(name: str, cell: str, names: Collection[str]) -> str:
    if cell.startswith("<"):
        return _from_iri(name, cell.strip("<>"), names)
    return read_label(_ESCAPE.sub(_unescaped, cell)).words if cell.startswith('"') else cell


def _unescaped(escape: re.Match[str]) -> str:
    character = escape[3] or chr(int(escape[1] or escape[2], 16)).encode(errors="replace").decode()
    return " " if escape[3] and character in "tnrbf" else character


def from_binding(binding: Any) -> Any:
    """A result in JSON, as a record. Anything else stays as it is."""
    terms = binding.values() if isinstance(binding, dict) else [None]
    if not all(isinstance(term, dict) and {"type", "value"} <= term.keys() for term in terms):
        return binding
    return {name: _from_term(name, term, binding) for name, term in binding.items()}


def _from_term(name: str, term: Mapping[str, Any], names: Collection[str]) -> str:
    value = text_of(term["value"])
    return _from_iri(name, value, names) if term["type"] == "uri" else literal(value, term.get("datatype")).words


def _from_iri(name: str, iri: str, names: Collection[str]) -> str:
    """An IRI gives its last segment, unless another column names it, or it is an address or part of a triple."""
    if f"{name}Label" in names or are_parts(names):
        return iri
    return resource(iri, is_link(predicate_words(Label(name)))).words


def are_parts(names: Collection[str]) -> bool:
    """Whether the variables are those of a triple, such as s, p and o."""
    return len(names) == len(PART_KEYS) and all(any(name in keys for name in names) for keys in PART_KEYS)
