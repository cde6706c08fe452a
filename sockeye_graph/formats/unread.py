"""Formats that can be recognised and are not read. The error names each, with the way out."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..errors import InputError, Origin

AS_WORKBOOK = "save it as an ordinary .xlsx workbook, or as CSV"
_AS_ROWS = "export a CSV file with a row for each node, or with the columns subject, predicate and object"
_AS_RECORDS = "convert it to JSON lines, with a record or a list of triples on each"

_BY_BYTES = {
    rb"\xd0\xcf\x11\xe0": ("an .xls workbook, or one with a password", AS_WORKBOOK),
    rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis": ("an OpenDocument file, such as .ods", AS_WORKBOOK),
    rb"%PDF-": ("a PDF", "copy its table into a spreadsheet"),
    rb"SQLite format 3\0": ("an SQLite database", "export a table as CSV"),
    rb"ARROW1\0": ("an Arrow or Feather table", "save it as Parquet or CSV"),
}
_BY_TEXT = {
    r"(?:\(\s*(?:[A-Z][\w$=-]*\s*)?)+\([A-Z][\w$=-]*\s+[^\s/]": ("constituency trees in brackets", "give CoNLL-U"),
    r'(?:[^ ]*[,;\t])?"?(?:\w*:(?:START_ID|END_ID|ID)\b|_id"?,"?_labels)': ("Neo4j's CSV", _AS_ROWS),
    r'"?~(?:id|from)"?,': ("Gremlin's CSV", _AS_ROWS),
    r"(?:\w+_1:\S+|\w+:<none>)\t\w+:\S": ("WikiBio's infoboxes", _AS_RECORDS),
    r"(?i:<!doctype html|<html|<table[ >])": ("HTML", "copy its table into a spreadsheet"),
}
_BY_XML_ROOT = {
    "sparql": ("SPARQL results in XML", "ask for them as JSON, CSV or TSV"),
    "Workbook": ("a workbook in Excel 2003's XML", AS_WORKBOOK),
    "gexf": ("GEXF", "save it as GraphML"),
}

Fields = Mapping[str, Any]


def _is_of_neo4j(value: Any) -> bool:
    return isinstance(value, Mapping) and (
        {"labels", "properties"} <= value.keys() or (value.get("type") == "relationship" and "start" in value)
    )


def _is_by_columns(fields: Fields) -> bool:
    """As pandas writes a table by default: {"town": {"0": "Ur", "1": "Orsk"}, "area": {"0": 5, "1": 7}}."""
    shapes = {tuple(v) if isinstance(v, Mapping) else len(v) if isinstance(v, list) else None for v in fields.values()}
    return (len(fields) > 1 and len(shapes) == 1 and None not in shapes) or {"columns", "data"} <= fields.keys()


_AS_TRIPLES = (
    'give its triples in three columns, or as JSON lines such as {"triples": [["a", "b", "c"]], "text": "..."}'
)
_AS_SEQUENCE = "or give it as plain text to a sequence encoder"
# Graphs that a corpus keeps in one field, which would otherwise be read as a single value.
_BY_FIELD = {
    re.compile(r"[\w( ].*? :(?i:arg[0-9]|op[0-9]|snt[0-9]|polarity|domain|mod)(?:-of)? [^\s:]"): (
        "linearised AMR with no variables",
        f"give the graphs in PENMAN, {_AS_SEQUENCE}",
    ),
    re.compile(
        r".*?(?:<H> .+ <R> .+ <T> |<head> .+ <rel> .+ <tail> |__subject__ .+ __predicate__ |<S> .+ <P> .+ <O> )"
    ): (
        "linearised triples",
        f"{_AS_TRIPLES}, {_AS_SEQUENCE}",
    ),
    re.compile(r"(?:<(?:task|method|material|metric|otherscientificterm)> ?)+$"): ("AGENDA's abstracts", _AS_TRIPLES),
    re.compile(r"\((?:ROOT|TOP|S) \([A-Z]+ "): ("constituency trees in brackets", "give CoNLL-U"),
    re.compile(r"(?:#.*\n)*1(?:\t[^\t\n]+){9}\n"): ("CoNLL-U in a field", "save those fields as one file"),
}
_BY_KEYS: dict[tuple[str, str], Callable[[Fields], bool]] = {
    ("Neo4j's JSON", _AS_ROWS): lambda fields: any(map(_is_of_neo4j, (fields, *fields.values()))),
    ("Gremlin's GraphSON", _AS_ROWS): lambda fields: (
        str(fields.get("@type")).startswith(("g:", "tinker:"))
        or ({"id", "label"} <= fields.keys() and not fields.keys().isdisjoint(("outE", "inE", "outV", "properties")))
    ),
    ("Wikidata's entity JSON", "download the entity as Turtle (.ttl)"): lambda fields: (
        {"claims", "labels"} <= fields.keys() or fields.keys() - {"success"} == {"entities"}
    ),
    ("a graph as nodes and links", "save it as GraphML"): lambda fields: {"nodes", "links"} <= fields.keys(),
    ("entities and relations as CycleGT and AGENDA list them", _AS_TRIPLES): lambda fields: (
        isinstance(fields.get("relations"), list) and isinstance(fields.get("entities"), list)
    ),
    ("dependency trees as lists", "give CoNLL-U"): lambda fields: (
        isinstance(fields.get("head", fields.get("heads")), list)
        and not fields.keys().isdisjoint(("deprel", "deprels"))
    ),
    ("ToTTo's tables", _AS_RECORDS): lambda fields: {"table", "highlighted_cells"} <= fields.keys(),
    ("a table by columns or by keys", "save it as a list of records (in pandas, orient='records')"): _is_by_columns,
}

BINARY = re.compile(b"|".join(_BY_BYTES), re.DOTALL)


class UnreadError(InputError):
    """It is about the whole file, so skipping a graph does not help."""

    def __init__(self, name: str, remedy: str, origin: Origin) -> None:
        super().__init__(f"the file holds {name}, which cannot be read; {remedy}", origin)


def refuse_bytes(content: bytes, origin: Origin) -> None:
    for pattern, known in _BY_BYTES.items():
        if re.match(pattern, content, re.DOTALL):
            raise UnreadError(*known, origin)


def refuse_text(start: str, origin: Origin) -> None:
    for pattern, known in _BY_TEXT.items():
        if re.match(pattern, start):
            raise UnreadError(*known, origin)


def refuse_fields(values: Iterable[Any], origin: Origin) -> None:
    for value in values:
        for pattern, known in _BY_FIELD.items():
            if isinstance(value, str) and pattern.match(value[:500]):
                raise UnreadError(*known, origin)


def refuse_xml(root: str, origin: Origin) -> None:
    if root in _BY_XML_ROOT:
        raise UnreadError(*_BY_XML_ROOT[root], origin)


def refuse_json(fields: Fields, origin: Origin) -> None:
    for known, matches in _BY_KEYS.items():
        if matches(fields):
            raise UnreadError(*known, origin)
