"""Benchmarks' own ways of scoring, and of dividing their test sets."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

from ..errors import InputError, OptionError, Origin
from ..formats.lines import Lines
from ..graphs.graph import Graph
from ..graphs.limits import Limits
from ..values.terms import LATIN, script_of
from .breakdown import Groups

TOKENIZERS = ("13a", "intl", "none", "char", "zh")  # sacrebleu's

_SEEN_2017 = "airport astronaut building city comicscharacter food monument sportsteam university writtenwork"
_UNSEEN_2017 = "artist athlete celestialbody meanoftransportation politician"
_NEW_IN_2020 = ("company", "film", "musicalwork", "scientist")
_PARTS_2020 = {"type1": "seen", "type2": "unseen entities", "type3": "unseen categories"}
_USE_2020 = "use --protocol webnlg-2020 for WebNLG 2020 and later, and no --protocol for other data"


class Protocol(NamedTuple):
    normalize: Callable[[str], str]
    lowercase: bool
    tokenize: str
    most_references: int | None
    check_texts: Callable[[Sequence[Sequence[str]]], None]
    parts: Callable[[Sequence[Graph | None], Sequence[str] | None], Groups]  # given any --seen-categories


def _normalize_2017(text: str) -> str:
    """
    >>> _normalize_2017("São Paulo's area is 1.5 km².")
    "sao paulo ' s area is 1 . 5 km2 ."
    """
    return " ".join(re.findall(r"\w+|[^\w\s]", anyascii(text).lower()))


def _check_2017(references: Sequence[Sequence[str]]) -> None:
    """Its rules would romanise another script, which raises BLEU."""
    words = [word for texts in references[:: 1 + len(references) // 200] for word in texts[0].split() if word.isalpha()]
    if 2 * sum(not word.isascii() and script_of(word) != LATIN for word in words) > len(words):
        raise OptionError(f"--protocol webnlg is for the English data of 2017, and these are not English; {_USE_2020}")


def _parts_2017(graphs: Sequence[Graph | None], seen: Sequence[str] | None) -> Groups:
    for graph in filter(None, graphs):
        category = (graph.category or "").lower()
        is_foreign = category not in ("", *_SEEN_2017.split(), *_UNSEEN_2017.split()) and not seen
        if graph.is_later_webnlg or category in _NEW_IN_2020 or is_foreign:
            cause = f"--protocol webnlg is for the data of 2017, and this entry ({graph.category}) is not of it"
            raise InputError(f"{cause}; {_USE_2020}", graph.origin)
    return _by_category(graphs, seen or _SEEN_2017.split())


def _parts_2020(graphs: Sequence[Graph | None], seen: Sequence[str] | None) -> Groups:
    """They cut across the categories, and come from a file that the release keeps beside its test set."""
    if seen:
        return _by_category(graphs, seen)
    origins = [graph.origin for graph in graphs if graph and graph.origin]
    if len(origins) == len(graphs) and len({origin.file for origin in origins}) == 1:
        for path in sorted(Path(origins[0].file).parent.glob("*instance-types.json*")):
            types = _instance_types(path)
            if all(origin.id in types for origin in origins):
                return _grouped(_PARTS_2020.values(), [_PARTS_2020.get(types[str(origin.id)]) for origin in origins])
    return {}


def _instance_types(path: Path) -> dict[str, str]:
    try:
        return {id: str(kind) for id, kind in json.loads("".join(Lines(path, Limits()).pieces())).items()}
    except (json.JSONDecodeError, AttributeError):
        raise InputError("is no JSON object of entries and their types", Origin(str(path))) from None


def _by_category(graphs: Sequence[Graph | None], seen: Sequence[str]) -> Groups:
    known = {name.lower() for name in seen}
    categories = [graph.category if graph else None for graph in graphs]
    return _grouped(
        ("seen", "unseen"),
        [category and ("seen" if category.lower() in known else "unseen") for category in categories],
    )


def _grouped(order: Iterable[str], names: Sequence[str | None]) -> Groups:
    return {part: [index for index, name in enumerate(names) if name == part] for part in order if part in names}


PROTOCOLS = {
    "webnlg": Protocol(_normalize_2017, True, "none", 3, _check_2017, _parts_2017),
    "webnlg-2020": Protocol(str, False, "13a", None, lambda references: None, _parts_2020),
}
