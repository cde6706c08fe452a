"""The parts of a triple, from the way in which files write them to words. A name is tidied; a value never."""

import html
import re
import unicodedata
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple
from urllib.parse import unquote
from uuid import UUID

import numpy as np

from ..values import spellings
from ..values.headers import split_words, words_of
from ..values.terms import BOOLEAN, NAMELESS, YEAR, is_year
from ..values.units import unit_named

NAMING = ("name", "title", "label")  # the keys by which a record names itself
_LITERAL = re.compile(r'"(.*)"(?:\^\^<?([^\s<>]+)>?|@[A-Za-z][\w-]*)?', re.DOTALL)
_QUOTED_AMOUNT = re.compile(r'"([^"]*)"\s*(\([^()]*\))')  # "52.0"(minutes)
_NUMBER = re.compile(r"[-+−]?[0-9][0-9.,eE+-]*")
_AMOUNT = re.compile(rf"({_NUMBER.pattern}) ?\((\w+)\)")
_PLAIN_TYPE = re.compile(r"(?:xsd?|rdfs?|schema):|https?://(?:www\.w3|schema)\.org/")
_BRACKETED_IRI = re.compile(r"<(\w+:[^\s<>]*)>")
_BARE_IRI = re.compile(r"https?://\S+")
_PREFIXED = re.compile(r"(db[rop]|dbpedia|dbpedia-owl|rdfs?|foaf|schema|wdt?):(\S+)")
_DBPEDIA = "http://dbpedia.org/resource/"
_NAME = re.compile(r"(?=\S*_)[^\s_]\S*(?:[^\s_]|_\([^()]*\))")
_ADDRESS = re.compile(
    r"\w+://.*|www\..*|[^@]+@[^@]+\.\w+|[\w.-]+\.[a-z]{2,}/.*|\.{0,2}/.*|[A-Z]:\\.*|.*\.[a-z][a-z0-9]{1,3}"
)
_LINKS = re.compile(
    r"\b(?:web ?site|(?:home ?)?page|url|uri|doi|link|same as|see also|image|depiction|thumbnail|logo)$"
)
_ESCAPED = re.compile(r"&(?:amp|quot|apos|lt|gt|#[0-9]+);")


class Label(NamedTuple):
    words: str
    may_tidy: bool = False
    identity: str | None = None  # an IRI: two things may have the same words
    is_literal: bool = False  # it is no other way to write a resource
    type: str = ""  # if its column or its datatype gives one
    unit: str = ""


def nameless(identity: str | None = None) -> Label:
    """Its label is what models read in a name's place, and so is part of the model format. No text has it."""
    return Label("something", identity=identity, type=NAMELESS)


class WrittenNumber(float):
    """A number of JSON that keeps its digits: 3.10 is not 3.1."""

    def __init__(self, digits: str) -> None:
        self.digits = digits

    def __str__(self) -> str:
        return self.digits


def is_label(part: Any) -> bool:
    return part is None or isinstance(part, str | Label | Real | Decimal | date | time | timedelta | np.bool_)


def is_iri(part: Any) -> bool:
    return isinstance(part, str) and any(p.fullmatch(part.strip()) for p in (_BRACKETED_IRI, _BARE_IRI, _PREFIXED))


def read_label(part: Any, takes_iri: bool = True, is_link: bool = False) -> Label:
    """An entity. Its words are empty if it is missing. Its letters stay as they are, since McDonald is no camelCase.

    Args:
        takes_iri: Whether an address with no brackets identifies a resource.
        is_link: Whether the address itself is what the triple gives.

    >>> [read_label(part).words for part in ("HOK_(firm)", '"VD_18"@en', "8.3 (squareMetres)", 1e-5, False, None)]
    ['HOK (firm)', 'VD_18', '8.3 (square metres)', '0.00001', 'false', '']
    """
    if isinstance(part, Label):
        return part
    if not isinstance(part, str):
        return literal(text_of(part))
    text = part.strip()
    if match := _QUOTED_AMOUNT.fullmatch(text):
        return literal(" ".join(match.groups()))
    if match := _LITERAL.fullmatch(text):
        return literal(match[1], match[2])
    if match := _BRACKETED_IRI.fullmatch(text):
        return resource(match[1], is_link)
    if match := _PREFIXED.fullmatch(text):
        return _name(unquote(match[2]), _DBPEDIA + match[2] if match[1] in ("dbr", "dbpedia") else text)
    if _BARE_IRI.fullmatch(text) and (takes_iri or text.startswith(_DBPEDIA)):
        return resource(text, is_link)
    if _NAME.fullmatch(text) and not _ADDRESS.fullmatch(text):
        return _name(text)
    return Label(literal(text).words)


def literal(text: str, datatype: str | None = None) -> Label:
    """
    >>> literal("185.0", "http://dbpedia.org/datatype/centimetre").words, literal("0", "xsd:boolean").words
    ('185.0 (centimetre)', 'false')
    """
    text = " ".join(unicodedata.normalize("NFC", text).split())
    kind = re.split("[/#:]", datatype or "")[-1]
    if kind.lower() == "boolean" and (truth := spellings.boolean(text)):
        return Label(truth, is_literal=True, type=BOOLEAN)
    if kind == "gYear" and is_year(text):
        return Label(text, is_literal=True, type=YEAR)
    if kind.lower().startswith("date"):
        text = spellings.without_midnight(text, is_date=True)
    elif datatype and not _PLAIN_TYPE.match(datatype) and _NUMBER.fullmatch(text):
        text = f"{text} ({_unit_words(kind)})"
    elif (match := _AMOUNT.fullmatch(text)) and unit_named(unit := _unit_words(match[2])):
        text = f"{match[1]} ({unit})"
    return Label(text, is_literal=True)


def resource(iri: str, is_link: bool = False) -> Label:
    """It is called by the last segment of its IRI, unless the address is the point.

    >>> [resource(f"http://dbpedia.org/resource/{end}").words for end in ("S%C3%A3o_Paulo", "AC/DC", "2001:_A_Trip")]
    ['São Paulo', 'AC/DC', '2001: A Trip']
    """
    scheme, _, rest = iri.partition(":")
    if scheme in ("mailto", "tel"):
        return Label(unquote(rest), is_literal=True)
    if is_link or re.match(r"//(?:dx\.)?doi\.org/|//[^/#]+/?$", rest):
        return Label(iri, is_literal=True)
    titled = re.search(r"/(?:resource|wiki)/(.+)", rest)
    end = titled[1] if titled else re.split("[/#]" if re.search("[/#]", rest) else ":", rest.rstrip("/#"))[-1]
    return _name(unquote(end) or iri, iri)


def predicate_words(part: Any) -> str:
    """
    >>> [predicate_words(label) for label in ("cityServed", "LOCATION", "ISBN_number", "1st_runway_SurfaceType", "pH")]
    ['city served', 'location', 'ISBN number', '1st runway surface type', 'pH']
    """
    return words_of(read_label(part).words)


def is_link(predicate: str) -> bool:
    return bool(_LINKS.search(predicate.lower()))


def _name(text: str, identity: str | None = None) -> Label:
    words = _ESCAPED.sub(lambda escaped: html.unescape(escaped[0]), unicodedata.normalize("NFC", text))
    return Label(" ".join(words.replace("_", " ").split()) or text, True, identity)


def text_of(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return spellings.without_exponent(str(value))


def as_cell(value: Any) -> Any:
    """A single value as its text. A list or an object stays as it is."""
    if isinstance(value, str):
        return value if value.isascii() else unicodedata.normalize("NFC", value)
    if is_label(value) or isinstance(value, UUID):
        return text_of(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _unit_words(text: str) -> str:
    return text if unit_named(text) else split_words(text)
