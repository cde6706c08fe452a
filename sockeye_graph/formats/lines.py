"""Turns a file, a pipe or standard input into clean, numbered lines."""

import codecs
import gzip
import hashlib
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import Any

from ..errors import InputError, Origin
from ..graphs.limits import Limits
from ..system.files import PathLike
from .unread import BINARY

_UNDECODED = re.compile("[\ud800-\udfff]")


_TABLE = re.compile(rb"PK\x03\x04|PAR1[\x00-\x1f]")  # a workbook, or Parquet


class _Fragment(str):
    """A part of a line that is too long to hold."""


class Lines:
    """The lines of a file, read once, without their ends and with accents composed.

    Only LF and CRLF end a line, so that a stray CR or U+2028 never shifts a pairing. With `cr_ends_lines`,
    a file that holds no LF at all is split at CR. "-" is standard input. With `content`, that is read,
    and `path` only names it.
    """

    def __init__(
        self, path: PathLike, limits: Limits, cr_ends_lines: bool = False, content: str | bytes | None = None
    ) -> None:
        self.name = "<stdin>" if path == "-" else os.fspath(path)
        self.limits = limits
        self._binary, self._has_begun = b"", False
        self.encoding, self.newline = "utf-8", "\n"  # as its first line shows them
        self._hash = hashlib.sha256()
        raw = (
            io.StringIO(content, newline="\n") if isinstance(content, str) else self._read(path, cr_ends_lines, content)
        )
        self._lines = self._clean(raw)
        self._allows_fragments = False
        self._ahead: list[tuple[int, str]] = []

    def __iter__(self) -> Iterator[tuple[int, str]]:
        self._allows_fragments = False
        ahead, self._ahead = self._ahead, []
        if ahead and type(ahead[-1][1]) is _Fragment:
            raise self.limits.too_long("the line", Origin(self.name, ahead[-1][0]))
        return chain(ahead, self._lines, self._end_of_text())

    def binary(self) -> bytes:
        """The whole file if it is no text but of a known kind, such as a workbook; and otherwise nothing."""
        if not self._has_begun:
            next(self.peek(), None)
        return self._binary

    def _end_of_text(self) -> Iterator[tuple[int, str]]:
        if self._binary:
            raise InputError("expected text, and this is a workbook or another binary file", Origin(self.name))
        yield from ()

    def peek(self, most: int = 100_000) -> Iterator[tuple[int, str]]:
        """Yields the first lines without using them up."""
        self._allows_fragments = True
        for place in range(most):  # another peek may get further in the meantime
            if place == len(self._ahead):
                if (place and type(self._ahead[-1][1]) is _Fragment) or not (numbered := next(self._lines, None)):
                    return
                self._ahead.append(numbered)
            yield self._ahead[place]

    def pieces(self) -> Iterator[str]:
        """The text with its line ends, for a document such as XML, whose lines may be of any length."""
        self._allows_fragments = True
        ahead, self._ahead = self._ahead, []
        for _, line in chain(ahead, self._lines, self._end_of_text()):
            yield line if type(line) is _Fragment else line + "\n"

    def document(self, what: str | None) -> str:
        """The whole text. Unless `what` is None, it is held to the limit on characters, and called so in the error."""
        pieces, size = [], 0
        for piece in self.pieces():
            pieces.append(piece)
            if what and (size := size + len(piece)) > self.limits.max_characters:
                raise self.limits.too_long(what, Origin(self.name))
        text = "".join(pieces)
        if re.match(r"\s*<[?!]", text) and "<!ENTITY" in text:
            raise InputError("the XML declares entities, which are not read", Origin(self.name))
        return text

    def digest(self) -> str:
        """Reads to the end, and returns a hash of the text, or of a binary file."""
        for _ in self._lines:
            pass
        return self._hash.hexdigest()

    def _clean(self, lines: Iterator[str]) -> Iterator[tuple[int, str]]:
        number, update, self._has_begun = 0, self._hash.update, True
        try:
            for number, line in enumerate(lines, 1):
                is_fragment = type(line) is _Fragment
                if number == 1:
                    self.newline = "\r\n" if line.endswith("\r\n") else "\n"
                    self.encoding = "utf-8-sig" if line.startswith("\ufeff") else self.encoding
                line = line if is_fragment else line.rstrip("\r\n")
                if not line.isascii():
                    if _UNDECODED.search(line):
                        raise InputError(
                            "the text is not valid UTF-8; save the file as UTF-8", Origin(self.name, number)
                        )
                    line = unicodedata.normalize("NFC", line.lstrip("\ufeff"))
                if "\0" in line:
                    raise InputError("a NUL byte: the file is not UTF-8 text", Origin(self.name, number))
                update(line.encode() + b"\n")
                yield number, _Fragment(line) if is_fragment else line
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(
                f"the gzip file is damaged or cut short ({error})", Origin(self.name, number + 1)
            ) from None
        except UnicodeError:
            raise InputError("the text is not valid UTF-16", Origin(self.name, number + 1)) from None
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", Origin(self.name)) from None

    def _read(self, path: PathLike, cr_ends_lines: bool, content: bytes | None) -> Iterator[str]:
        longest = self.limits.max_characters
        with ExitStack() as stack:
            if content is not None:
                data: Any = io.BufferedReader(io.BytesIO(content))
            else:
                data = stack.enter_context(open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-"))
            if data.peek(2).startswith(b"\x1f\x8b"):
                data = stack.enter_context(gzip.open(data))
            if _TABLE.match(start := data.peek(100)) or BINARY.match(start):
                self._binary = data.read()
                self._hash.update(self._binary)
                return
            utf16 = data.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            self.encoding, errors = ("utf-16", "surrogatepass") if utf16 else ("utf-8", "surrogateescape")
            text = stack.enter_context(io.TextIOWrapper(data, self.encoding, errors, newline="\n"))
            for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
                if len(line) > longest:
                    if not self._allows_fragments:
                        raise self.limits.too_long("the line", Origin(self.name, number))
                    yield _Fragment(line)
                elif number == 1 and cr_ends_lines and not line.endswith("\n"):
                    yield from line.removesuffix("\r").split("\r")
                else:
                    yield line
