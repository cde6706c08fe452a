"""Records as graphs: a table's row, or a JSON object with lists and nested objects. Every cell is a value."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from ...errors import InputError, Origin
from ...graph import NAMELESS, Term
from ..base import ReadSettings
from ..labels import Label, is_label, literal, predicate_words, read_label
from ..triples import Triples, build_triples

NAMING = ("name", "title", "label")
_NO_FACTS = ("id", "constraints", "avoid")

Fields = Sequence[tuple[str, Any]]


def plain(key: Any) -> str:
    """A column's name, whatever its case and separators."""
    return " ".join(str(key).replace("_", " ").lower().split())


def cell(value: Any) -> Label:
    return Label(literal(value).words) if isinstance(value, str) else Label(read_label(value).words)


def column(names: Sequence[str], wanted: str | None, usual: Sequence[str], flag: str, origin: Origin) -> int | None:
    """The place of the column that a flag names, or else of the first with a usual name."""
    keys = list(map(plain, names))
    if wanted and plain(wanted) not in keys:
        raise InputError(f"{flag}: there is no column {wanted!r}; the columns are {', '.join(names):.300}", origin)
    return next((keys.index(name) for name in ([plain(wanted)] if wanted else usual) if name in keys), None)


def record_graph(fields: Fields, origin: Origin, settings: ReadSettings) -> Triples:
    names = [str(name) for name, _ in fields]
    text = column(names, settings.text_column or settings.sentence_key, ["text"], "--text-column", origin)
    subject = column(names, settings.subject_column, NAMING, "--subject-column", origin)
    if subject is None:
        subject = next((place for place in range(len(names)) if place != text), None)
    if subject is None or not is_label(fields[subject][1]) or not (name := cell(fields[subject][1])).words:
        cause = (
            f"the subject, {names[subject]!r}, is empty or no single value" if subject is not None else "it is empty"
        )
        advice = "--subject-column picks another, and a row of units belongs in the header"
        raise InputError(f"the record has no subject: {cause}; {advice}", origin)
    own = {plain(key): value for key, value in fields}
    if is_label(own.get("id")) and (id := cell(own.get("id")).words):
        origin = origin._replace(id=id)
    rest = [field for place, field in enumerate(fields) if place not in (subject, text)]
    facts = list(
        _facts(name, "", [each for each in rest if plain(each[0]) not in _NO_FACTS], count(), origin, settings)
    )
    extras: dict[str, Any] = {key: own[key] for key in ("constraints", "avoid") if isinstance(own.get(key), list)}
    extras |= {"keys": names} if text is None else {"text": fields[text][1] or ""}
    if not facts:
        return Triples([name.words], origin=origin, terms=[Term(name.words)], record=fields, **extras)
    return build_triples(facts, origin, settings.limits, record=fields, **extras)


def _facts(
    subject: Label, prefix: str, fields: Fields, numbers: Iterator[int], origin: Origin, settings: ReadSettings
) -> Iterator[tuple[Label, str, Label]]:
    """A nested object with a name is a thing of its own, and so is one of several. Any other lengthens its keys."""
    if error := settings.limits.excess(origin, 0, 0, prefix.count("\0")):
        raise error
    for key, given in fields:
        predicate = f"{prefix}{predicate_words(Label(str(key)))}"
        values = given if isinstance(given, list | tuple) else [given]
        words = " ".join(predicate.replace("\0", " ").split())
        for value in values:
            if is_label(value):
                if (label := cell(value)).words:
                    yield subject, words, label
                continue
            if not isinstance(value, Mapping):
                raise InputError(f"{key!r} holds {value!r:.40}, which is no value, and no object of values", origin)
            inner = list(value.items())
            place = column(list(map(str, value)), None, NAMING, "", origin)
            name = cell(inner.pop(place)[1]).words if place is not None and is_label(inner[place][1]) else ""
            if name or len(values) > 1:
                thing = Label(name) if name else Label(NAMELESS, identity=f"_:{next(numbers)}")
                yield subject, words, thing
                yield from _facts(thing, "\0" * (prefix.count("\0") + 1), inner, numbers, origin, settings)
            else:
                yield from _facts(subject, f"{predicate}\0", inner, numbers, origin, settings)
