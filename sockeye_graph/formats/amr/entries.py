"""Finds where each AMR of a file begins and ends.

penman's own iterator stops without a word at the first stray character, and cannot go on after a bad
graph. So the file is cut into entries here, and they are parsed one at a time.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...errors import InputError, Origin, StrayTextError
from ...graphs.limits import Limits
from ..base import ReadSettings

_STRING_OR_COMMENT = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|(?<![^\s()"/])#.*|".*')
_BRACKET = re.compile(r"[()]")
_ENDS_IN_ROLE = re.compile(r":[^\s()]*$")
_KEY = re.compile(r"(?<![^\s#])::([^\s:]\S*)[ \t]?")
_SENTENCE_KEYS = frozenset({"snt", "tok"})
_MOST_COMMENTS = 50


@dataclass
class Entry:
    """The text of one graph, without comments, and the metadata above it."""

    file: str
    limits: Limits
    metadata: dict[str, str] = field(default_factory=dict)
    announces_graph: bool = False  # whether the metadata has an id or a sentence
    comments: list[str] = field(default_factory=list)  # those with keys that are not read
    start: int | None = None
    numbers: list[int] = field(default_factory=list)  # of the lines in `code`
    code: list[str] = field(default_factory=list)
    error: InputError | None = None
    has_begun: bool = False
    depth: int = 0
    deepest: int = 0
    variables: int = 0
    roles: int = 0
    size: int = 0

    def origin(self, line: int | None = None) -> Origin:
        return Origin(self.file, line or self.start, self.metadata.get("id"))

    def fail(self, cause: str, line: int | None = None) -> None:
        self.error = self.error or InputError(cause, self.origin(line))

    def error_at(self, cause: str, pattern: str, skip: int = 0) -> InputError:
        """Places the error at the first line that matches `pattern`, after `skip` matches."""
        lines = [n for n, code in zip(self.numbers, self.code, strict=True) for _ in re.findall(pattern, code)]
        return InputError(cause, self.origin(lines[skip] if skip < len(lines) else None))

    def keys(self) -> list[str]:
        return sorted({*self.metadata, *(key for comment in self.comments for key in _KEY.findall(comment))})

    def note(self, number: int, comment: str, metadata: dict[str, str], graph_keys: frozenset[str]) -> None:
        if metadata:
            self.metadata.update(metadata)
            self.announces_graph = not graph_keys.isdisjoint(self.metadata)
            self.start = self.start or number
        elif "::" in comment and len(self.comments) < _MOST_COMMENTS:
            self.comments.append(comment)

    def ends_before(self, metadata: dict[str, str], graph_keys: frozenset[str]) -> bool:
        """Whether a blank line, or a comment with this metadata, belongs to the next entry."""
        if self.has_begun:
            return self.depth <= 0 or bool(metadata)
        return bool(metadata) and not graph_keys.isdisjoint(metadata.keys() & self.metadata.keys())

    def closed(self) -> "Entry":
        if not self.has_begun:
            self.fail("no graph follows these comments")
        elif self.depth > 0:
            self.fail("unbalanced brackets: this graph is never closed")
        return self

    def add(self, number: int, line: str, bare: str) -> int:
        """Takes a line, or as much of it as belongs to this graph, and returns that length."""
        if not self.has_begun:
            self.has_begun, self.start = True, number
        if self.depth <= 0 and bare[0] != "(":
            other_cause = "unbalanced brackets, or " if self.code else ""
            self.fail(f"{other_cause}text outside a graph: {line[:40]!r}", number)
        end = self._follow_brackets(bare)
        if self.error:
            return end
        self.numbers.append(number)
        self.code.append(line[:end])
        self.roles += bare.count(":", 0, end)
        self.size += end
        limits = self.limits
        if self.variables > limits.max_nodes or self.roles > limits.max_edges or self.deepest > limits.max_nesting:
            self.error = limits.excess(self.origin(), self.variables, self.roles, self.deepest)
        elif self.size > limits.max_characters:
            self.error = limits.too_long("the graph", self.origin())
        return end

    def _follow_brackets(self, bare: str) -> int:
        opened, closed = bare.count("("), bare.count(")")
        if self.error or (closed < self.depth and self.depth + opened <= self.limits.max_nesting):
            self.variables += opened
            self.deepest = max(self.deepest, self.depth + opened)
            self.depth += opened - closed
            return len(bare)
        for bracket in _BRACKET.finditer(bare):
            self.variables += bracket[0] == "("
            self.depth += 1 if bracket[0] == "(" else -1
            self.deepest = max(self.deepest, self.depth)
            if self.depth <= 0 or self.depth > self.limits.max_nesting:
                return bracket.end()
        return len(bare)


def split_entries(lines: Iterable[tuple[int, str]], file: str, settings: ReadSettings) -> Iterator[Entry]:
    """Yields each entry once. A bad one comes as soon as its fault is seen, for its end may be gigabytes away."""
    reported = None
    for entry in _entries(lines, file, settings):
        if entry is not reported:
            yield entry
        reported = entry


def _kind_of_line(bare: str, previous: str, depth: int) -> tuple[bool, bool]:
    """Whether it is prose, and whether it starts a graph."""
    if bare[0] == "(":
        return False, depth <= 0 or not _ENDS_IN_ROLE.search(previous[-200:])
    return depth <= 0 and bare[0] != ":" and not _BRACKET.search(bare), False


def _entries(lines: Iterable[tuple[int, str]], file: str, settings: ReadSettings) -> Iterator[Entry]:
    limits = settings.limits
    sentence_keys = _SENTENCE_KEYS | {settings.sentence_key or "snt"}
    graph_keys = sentence_keys | {"id"}
    wanted = re.compile("::(?:{})".format("|".join(map(re.escape, [*graph_keys, "alignments"]))))
    entry, previous = Entry(file, limits), ""
    for number, line in lines:
        line = line.strip()
        if not line or line[0] == "#":
            metadata = _metadata(line, sentence_keys) if line and wanted.search(line) else {}
            if entry.ends_before(metadata, graph_keys):
                yield entry.closed()
                entry = Entry(file, limits)
            entry.note(number, line, metadata, graph_keys)
            continue

        line, bare, stray_quote = _mask(line)
        is_prose, is_top = _kind_of_line(bare, previous, entry.depth)
        if entry.has_begun and (is_prose or is_top):
            yield entry.closed()
            entry = _right_after(entry, number, opens_graph=is_top)
        previous = bare
        if is_prose and not entry.announces_graph:
            error = StrayTextError(f"text between graphs: {line[:40]!r}", Origin(file, number))
            yield Entry(file, limits, error=error)
            continue

        while (end := entry.add(number, line, bare)) < len(bare):  # more follows on the same line
            line, bare = line[end:].lstrip(), bare[end:].lstrip()
            if bare[0] == "(" and not entry.error:
                yield entry.closed()
                entry = _right_after(entry, number, opens_graph=True)
        if stray_quote:
            entry.fail("a quote is never closed", number)
        if entry.error:
            yield entry
    if entry.has_begun or entry.announces_graph:
        yield entry.closed()


def _right_after(entry: Entry, number: int, opens_graph: bool) -> Entry:
    """The next entry, when neither a blank line nor a comment comes before it."""
    following = Entry(entry.file, entry.limits)
    if opens_graph and entry.announces_graph and not entry.error:
        cause = "a second graph under one ::snt or ::id; join the two under one top, or give each its own"
        following.error = InputError(cause, entry.origin(number))
    return following


def _mask(line: str) -> tuple[str, str, bool]:
    """Returns the line less any comment, the same with strings blanked out, and whether a quote stays open."""
    if '"' not in line and "#" not in line:
        return line, line, False
    bare, end, stray_quote = [], 0, False
    for match in _STRING_OR_COMMENT.finditer(line):
        token = match[0]
        if token[0] == "#":
            line = line[: match.start()].rstrip()
            break
        stray_quote = len(token) == 1 or token[-1] != '"'
        bare += [line[end : match.start()], "_" * len(token)]
        end = match.end()
    return line, "".join(bare) + line[end:], stray_quote


def _metadata(comment: str, sentence_keys: frozenset[str] = _SENTENCE_KEYS) -> dict[str, str]:
    """Reads `# ::key value ::key value`. A sentence runs to the end of the line, whatever it holds.

    >>> _metadata("# ::id 7 ::snt see std::map ::now")
    {'id': '7', 'snt': 'see std::map ::now'}
    """
    metadata, match = {}, _KEY.search(comment)
    while match:
        following = None if match[1] in sentence_keys else _KEY.search(comment, match.end())
        metadata[match[1]] = comment[match.end() : following.start() if following else None].strip()
        match = following
    return metadata
