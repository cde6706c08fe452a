"""WebNLG's XML, of every release and as DART ships it. It is parsed as a stream, and entities are refused."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from ..errors import InputError, Origin
from ..graphs.triples import Triples
from .base import Format, ReadSettings, Record, attempt
from .lines import Lines
from .triples import build_triples

_UNMARKED = "en"  # the language of a text with no `lang`
_START = re.compile(r"<(\?xml\b|!DOCTYPE\b|(benchmark|entries|entry)[\s>])")


@dataclass
class _OpenEntry:
    origin: Origin
    category: str | None
    has_shape: bool
    triples: list[str] = field(default_factory=list)
    texts: list[tuple[str, str]] = field(default_factory=list)  # each with its language, or ""
    size: int = 0


class _Entries:
    """Collects the entries that expat's events complete."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.done: list[_OpenEntry] = []
        self.blank_lines = 0  # above the XML, where expat allows none
        self.entry: _OpenEntry | None = None
        self.path: list[str] = []
        self.characters: list[str] = []
        self.has_text = False  # the enriched release has the sentence in a child of <lex>, beside templates
        self.language = ""
        self.is_webnlg = False
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._characters
        self.parser.EntityDeclHandler = lambda *_: self._fail("the XML declares entities, which are not read")
        self.parser.SkippedEntityHandler = lambda name, _: self._fail(f"the entity &{name}; is not defined")

    def __iter__(self) -> Iterator[_OpenEntry]:
        fed = 0
        for piece in self.lines.pieces():
            if not fed and not (piece := piece.lstrip()):
                self.blank_lines += 1
                continue
            self._feed(piece, "not valid XML")
            fed += len(piece.encode())
            if fed - self.parser.CurrentByteIndex > self.lines.limits.max_characters:
                raise self.lines.limits.too_long("a tag or comment", self._origin())
            yield from self.done
            self.done.clear()
        self._feed("", "the XML is cut short")
        yield from self.done
        if not self.is_webnlg:
            self._fail("the XML is not WebNLG's, which has <entries> of <entry> elements")

    def _feed(self, piece: str, fault: str) -> None:
        try:
            self.parser.Parse(piece, not piece)
        except expat.ExpatError as error:
            self._fail(f"{fault}: {expat.ErrorString(error.code)} at column {error.offset + 1}")

    def _origin(self) -> Origin:
        line = self.blank_lines + self.parser.CurrentLineNumber
        return Origin(self.lines.name, line, self.entry.origin.id if self.entry else None)

    def _fail(self, cause: str) -> NoReturn:
        raise InputError(cause, self._origin())

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.path.append(tag)
        if error := self.lines.limits.excess(self._origin(), 0, 0, len(self.path)):
            raise error
        self.is_webnlg |= tag in ("entries", "entry")
        if tag == "entry":
            origin = self._origin()._replace(id=attributes.get("eid"))
            self.entry = _OpenEntry(origin, attributes.get("category"), "shape" in attributes)
        elif tag in ("mtriple", "lex"):
            language = attributes.get("lang") or attributes.get("xml:lang", "")
            self.characters, self.language, self.has_text = [], _primary(language), False
        elif self.path[-2:] == ["lex", "text"]:
            self.characters, self.has_text = [], True
        elif tag == "br":
            self.characters.append(" ")
        self._count(len(tag))

    def _characters(self, text: str) -> None:
        is_sentence = "lex" in self.path and ("text" in self.path or not self.has_text)
        if self.entry and (is_sentence or "mtriple" in self.path):
            self.characters.append(text)
            self._count(len(text))

    def _count(self, characters: int) -> None:
        if self.entry:
            self.entry.size += characters
            if self.entry.size > self.lines.limits.max_characters:
                raise self.lines.limits.too_long("the entry", self.entry.origin)

    def _end(self, tag: str) -> None:
        self.path.pop()
        if not self.entry:
            return
        if tag == "mtriple":
            self.entry.triples.append(" ".join("".join(self.characters).split()))
        elif tag == "lex" and (words := "".join(self.characters).split()):
            self.entry.texts.append((self.language, " ".join(words)))
        elif tag == "entry":
            self.done.append(self.entry)
            self.entry = None


def _primary(language: str) -> str:
    return re.split("[-_]", language.strip().lower())[0]


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    wanted = _primary(settings.language or "")
    marks: set[str] = set()
    for entry in _Entries(lines):
        marks.update(mark for mark, _ in entry.texts)
        if len(languages := {mark or _UNMARKED for mark in marks}) > 1 and settings.needs_texts and not wanted:
            cause = f"the texts are in several languages ({', '.join(sorted(languages))}); --language picks one"
            raise InputError(cause, entry.origin)
        yield attempt(_graph, entry, wanted, settings)
    if wanted and marks and wanted not in languages and (settings.needs_texts or any(marks)):
        there = f"the languages are {', '.join(sorted(languages))}" if any(marks) else "none is marked with a language"
        raise InputError(f"no text is in {wanted}; {there}", Origin(lines.name))


def _graph(entry: _OpenEntry, wanted: str, settings: ReadSettings) -> Triples:
    texts = [text for mark, text in entry.texts if wanted in ("", mark or _UNMARKED)]
    if entry.texts and not texts:
        texts = [""]  # an empty target, which training counts and leaves out
    fields = {"text": texts, "category": entry.category, "is_later_webnlg": entry.has_shape}
    return build_triples(entry.triples, entry.origin, settings.limits, settings.omissions, **fields)


FORMAT = Format("webnlg", Triples, _read, recognises=lambda line, strictly: _START.match(line), flags=("language",))
