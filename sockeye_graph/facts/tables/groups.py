"""Tables in which several rows make one graph: a triple in each row, or E2E's slots with a reference in each."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ...errors import InputError, Origin, PassedOver
from ...formats import omissions
from ...formats.base import ReadSettings, Record, attempt
from ...formats.labels import Label, is_iri, literal, nameless, predicate_words
from ...formats.triples import build_triples, graph_of, warn_of_twins
from ...graphs.triples import Triples
from ...values.terms import NAME, NUMBER
from .columns import with_unit
from .header import Cells
from .schema import Sample

Line = tuple[Origin, Cells]

_SLOT = re.compile(r"([^\[\],()]+)\[([^\[\]]*)\]")


def _text(cell: Any) -> str:
    return " ".join(str(cell).split())


def _graphs(lines: Iterable[Line | InputError], key: int, graph: Callable[[list[Line]], Triples]) -> Iterator[Record]:
    """Yields the groups' graphs in order of first mention."""
    groups: dict[Any, Any] = {}
    for line in lines:
        if not isinstance(line, InputError):
            groups.setdefault(_text(line[1][key]), []).append(line)
        elif not isinstance(line, PassedOver):
            groups[line] = line.of(())
    for group in groups.values():
        yield group if isinstance(group, InputError) else attempt(graph, group)


def _texts(lines: Sequence[Line], text: int | None) -> list[str]:
    return [] if text is None else [str(cells[text]) for _, cells in lines if _text(cells[text])] or [""]


def triple_graphs(
    given: Iterable[Line | InputError],
    parts: Mapping[str, int],
    text: int | None,
    settings: ReadSettings,
    may_have_decimal_commas: bool,
) -> Iterator[Record]:
    """A graph for each id, or else for each subject. The values of one predicate are its column."""
    lines, id = list(given), parts.get("id")
    subject, predicate, object_ = (parts[name] for name in ("subject", "predicate", "object"))
    rows = (line[1] for line in lines if not isinstance(line, InputError))
    sample = Sample(
        ((predicate_words(_part(row[predicate])), _text(row[object_])) for row in rows), may_have_decimal_commas
    )

    def triple(origin: Origin, cells: Cells) -> tuple[Any, Any, Any]:
        head, relation, value = (_part(cells[place]) for place in (subject, predicate, object_))
        if Label("") in (head, relation):
            raise InputError("the row lacks its subject or its predicate", origin)
        if not isinstance(value, Label) or not value.words:
            return head, relation, value
        column = sample.column(predicate_words(relation))
        if value.words in column.missing:
            settings.omissions.add(omissions.MISSING, value.words)
            return head, relation, None
        if "unit" in parts and (unit := _text(cells[parts["unit"]])):
            return (
                head,
                relation,
                Label(with_unit((column.type == NUMBER and column.value(value.words)) or value.words, unit)),
            )
        words, term = column.fact(value.words)
        return head, Label(words), Label(term.label, type=term.type)

    def graph(group: list[Line]) -> Triples:
        origin, first = group[0]
        origin = origin if id is None else origin._replace(id=_text(first[id]))
        fields: dict[str, Any] = {"text": list(dict.fromkeys(_texts(group, text)))}
        fields["record"] = [*([] if id is None else [("id", first[id])]), ("subject", first[subject])]
        return build_triples([triple(*line) for line in group], origin, settings.limits, settings.omissions, **fields)

    if id is None:
        warn_of_twins(list({_text(line[1][subject]): None for line in lines if not isinstance(line, InputError)}), None)
    return _graphs(lines, subject if id is None else id, graph)


def _part(cell: Any) -> Any:
    return cell if is_iri(cell) else Label(_text(cell))


def slot_graphs(
    lines: Iterable[Line | InputError], header: Sequence[str], place: int, text: int | None, settings: ReadSettings
) -> Iterator[Record]:
    """A graph for each meaning representation, such as `name[The Mill], area[riverside]`."""
    for name in (name for other, name in enumerate(header) if name and other not in (place, text)):
        settings.omissions.add(omissions.NO_FACT, name)

    def graph(group: list[Line]) -> Triples:
        origin, slots = group[0][0], str(group[0][1][place])
        pairs = [(key.strip(), value) for key, value in _SLOT.findall(slots)]
        if not pairs or not re.fullmatch(r"[\s,]*(?:\w+\([\s,]*\))?[\s,]*", _SLOT.sub("", slots)):
            raise InputError(f"expected slots such as name[...], area[...], not {slots!r:.80}", origin)
        name = next((value for key, value in pairs if key == "name" and value), "")
        subject = Label(_text(name), type=NAME) if name else nameless()
        triples = [
            (subject, Label(key), literal(value))
            for key, value in pairs
            if (key, value) != ("name", name) and value.strip()
        ]
        fields: dict[str, Any] = {"text": _texts(group, text), "record": [("mr", slots)]}
        if not triples:
            return graph_of([], origin, settings.limits, subject, **fields)
        return build_triples(triples, origin, settings.limits, settings.omissions, **fields)

    return _graphs(lines, place, graph)
