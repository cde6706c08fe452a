"""A request's body, and the data in it. A request can name no file and no address."""

import binascii
import gzip
import io
import json
import re
import threading
import zipfile
import zlib
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from fastapi import HTTPException

from ..errors import InputError, OptionError
from ..facts.wording.applying import Example, Wording, require_facts
from ..formats.base import ReadSettings
from ..formats.corpus import Corpus
from ..formats.labels import WrittenNumber
from ..formats.lines import Lines
from ..formats.registry import FORMATS

MOST_ROWS = 200_000
_MOST_UNPACKED = 200_000_000  # bytes, of a workbook or a gzip file
_OPTIONS: dict[str, Any] = dict.fromkeys(
    ("source_format", "language", "sentence_key", "subject_column", "text_column", "sheet"), str
)
_OPTIONS |= {"columns": list, "skip_columns": list, "per_subject": bool, "skip_invalid": bool}
_KINDS = {str: "a string", list: "a list", bool: "true or false", dict: "an object", int: "a whole number"}


class StoppedError(Exception):
    """The client has gone."""


class Question:
    def __init__(self, content: bytes, stopped: threading.Event) -> None:
        try:
            self.body = json.loads(content, parse_float=WrittenNumber)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the body is not valid JSON ({str(error)[:100]})") from None
        if not isinstance(self.body, dict):
            raise InputError("the body must be a JSON object")
        self.stopped = stopped

    def get(self, key: str, kind: type, of: type | None = None) -> Any:
        """None if it is absent. `of` is the kind of a list's items or an object's values."""
        value = self.body.get(key)
        parts = value.values() if isinstance(value, dict) else value or ()
        if value is not None and type(value) is not kind:
            raise InputError(f'"{key}" must be {_KINDS[kind]}')
        if of and any(type(part) is not of for part in parts):
            raise InputError(f'each of "{key}" must be {_KINDS[of]}')
        return value

    def wording(self) -> Wording | None:
        return None if (text := self.get("wording", str)) is None else Wording(text)

    def corpus(self, reading: ReadSettings, **changes: Any) -> Corpus:
        given = {key: self.get(key, kind, str if kind is list else None) for key, kind in _OPTIONS.items()}
        options = {key: value for key, value in given.items() if value is not None}
        if options.get("source_format", "table") not in FORMATS:
            raise OptionError(f'"source_format" must be one of {", ".join(FORMATS)}')
        settings = replace(reading, **options | changes)
        suffix = re.search(r"\.[ct]sv$|$", self.get("name", str) or "", re.IGNORECASE)
        name = f"<input>{suffix[0] if suffix else ''}"
        if (graphs := self.get("graphs", list)) is not None:
            self.require_at_most(len(graphs), MOST_ROWS)
            return Corpus(None, settings, graphs=graphs)
        if (text := self.get("input", str)) is not None:
            return Corpus(Lines(name, settings.limits, content=text), settings)
        if (file := self.get("file", str)) is not None:
            return Corpus(Lines(name, settings.limits, cr_ends_lines=True, content=_unpacked(file)), settings)
        raise InputError('the body needs "graphs", "input" or "file"')

    def items(self, corpus: Iterable[Any], most: int = MOST_ROWS, remedy: str = "") -> list[Any]:
        """All of them, so that a request past its limit is refused before any text is written."""
        items = []
        for item in self.while_wanted(corpus):
            items.append(item)
            self.require_at_most(len(items), most, remedy)
        return items

    def facts(self, corpus: Corpus) -> list[Any]:
        """Its rows or graphs, of which at least one can be worded. Otherwise the error gives the cause."""
        if not (
            corpus.container.kind.has_facts or corpus.container.name == "jsonl"
        ):  # it may be a table that is broken
            self.items(self.corpus(corpus.settings, source_format="table", skip_invalid=False))
            raise InputError("the data is no table with a header, and no JSON or RDF")
        if not any(items := self.items(corpus)):
            self.items(self.corpus(corpus.settings, skip_invalid=False))
            raise InputError("the data has no rows")
        return [item and require_facts(item) for item in items]

    def examples(self, items: Mapping[int, Any]) -> list[Example]:
        given, rows = self.get("examples", dict, str) or {}, {str(n): n for n, item in items.items() if item}
        if not given.keys() <= rows.keys():
            raise InputError(f'each key of "examples" must be the number of a row, from 1 to {len(items)}')
        return [(rows[key], items[rows[key]], text) for key, text in given.items()]

    def while_wanted(self, items: Any) -> Iterator[Any]:
        for item in items:
            if self.stopped.is_set():
                raise StoppedError
            yield item

    @staticmethod
    def require_at_most(count: int, most: int, remedy: str = "") -> None:
        if count > most:
            raise HTTPException(413, f"the data has more than {most:,} rows{remedy and '; '}{remedy}")


def _unpacked(file: str) -> bytes:
    try:
        content = b64decode(file, validate=True)
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(_MOST_UNPACKED + 1)
    except (binascii.Error, ValueError, OSError, EOFError, zlib.error):
        raise InputError('"file" must be a whole file in base64') from None
    size = len(content)
    if content.startswith(b"\x1f\x8b"):
        raise InputError("the file is compressed twice")
    if content.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(content)):
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
    if size > _MOST_UNPACKED:
        raise HTTPException(413, f"the file unpacks to more than {_MOST_UNPACKED:,} bytes")
    return content
