"""WebNLG's XML, of every release and as DART ships it. It is parsed as a stream, and entities are refused."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from ..errors import InputError, Origin
from .lines import Lines
from .row import ReadSettings, Record, attempt
from .triples import Triples, build_triples, format_of_triples

_START = re.compile(r"<(\?xml\b|!DOCTYPE\b|(benchmark|entries|entry)[\s>])")


@dataclass
class _Entry:
    origin: Origin
    category: str | None
    triples: list[str] = field(default_factory=list)
    texts: list[tuple[str, str]] = field(default_factory=list)  # each with its language, or ""
    size: int = 0


class _Entries:
    """Collects the entries that expat's events complete."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.done: list[_Entry] = []
        self.blank_lines = 0  # above the XML, where expat allows none
        self.entry: _Entry | None = None
        self.path: list[str] = []
        self.characters: list[str] = []
        self.language = ""
        self.is_webnlg = False
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._characters
        self.parser.EntityDeclHandler = lambda *_: self._fail("the XML declares entities, which are not read")
        self.parser.SkippedEntityHandler = lambda name, _: self._fail(f"the entity &{name}; is not defined")

    def __iter__(self) -> Iterator[_Entry]:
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
            self.entry = _Entry(self._origin()._replace(id=attributes.get("eid")), attributes.get("category"))
        elif tag in ("mtriple", "lex"):
            self.characters, self.language = [], attributes.get("lang", "").strip().lower()
        self._count(len(tag))

    def _characters(self, text: str) -> None:
        # The enriched release has the sentence in a child of <lex>, beside templates.
        if self.entry and (self.path[-1] in ("mtriple", "lex") or self.path[-2:] == ["lex", "text"]):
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


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    wanted = (settings.language or "").lower()
    languages: set[str] = set()
    for entry in _Entries(lines):
        languages.update(language for language, _ in entry.texts if language)
        if len(languages) > 1 and settings.needs_texts and not wanted:
            cause = f"the texts are in several languages ({', '.join(sorted(languages))}); --language picks one"
            raise InputError(cause, entry.origin)
        yield attempt(_graph, entry, wanted, settings)
    if wanted and languages and wanted not in languages:
        raise InputError(
            f"no text is in {wanted}; the languages are {', '.join(sorted(languages))}", Origin(lines.name)
        )


def _graph(entry: _Entry, wanted: str, settings: ReadSettings) -> Triples:
    """A text with no language counts unless the entry has one that is marked as the wanted language."""
    marked = [text for language, text in entry.texts if language == wanted and wanted]
    texts = marked or [text for language, text in entry.texts if not (language and wanted)]
    if wanted and entry.texts and not texts:
        texts = [""]  # an empty target, which training counts and leaves out
    return build_triples(entry.triples, entry.origin, settings.limits, text=texts, category=entry.category)


FORMAT = format_of_triples(
    name="webnlg", read=_read, recognises=lambda line, strictly: _START.match(line), flags=("language",)
)
