"""The results of a SPARQL query as a table. In CSV they are one already."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...errors import Origin
from ..labels import Label, literal, read_label, resource, text_of
from .header import Cells


def from_tsv(rows: Iterator[tuple[Origin, Cells]]) -> Iterator[tuple[Origin, Cells]]:
    """The header has ?variables, and the cells are written as in Turtle. Any other table stays as it is."""
    origin, header = next(rows)
    if not all(name.startswith("?") for name in header):
        yield origin, header
        yield from rows
        return
    names = [name[1:] for name in header]
    yield origin, names
    for origin, cells in rows:
        labels = [read_label(cell, False) if cell.startswith(("<", '"')) else Label(cell) for cell in cells]
        yield origin, [*(_cell(*pair, names) for pair in zip(names, labels, strict=False)), *cells[len(names) :]]


def from_binding(binding: Mapping[str, Any]) -> dict[str, str]:
    """A result in JSON, as a record."""
    return {
        name: _cell(
            name, resource(value) if term.get("type") == "uri" else literal(value, term.get("datatype")), binding
        )
        for name, term in binding.items()
        for value in [text_of(term["value"])]
    }


def is_binding(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(term, dict) and {"type", "value"} <= term.keys() for term in value.values()
    )


def _cell(name: str, label: Label, names: Iterable[str]) -> str:
    """An IRI gives its last segment, unless another column names it."""
    return label.identity if label.identity and f"{name}Label" in names else label.words
