"""Finds where each AMR of a file begins and ends.

penman's own iterator stops without a word at the first stray character, and cannot go on after a bad
graph. So the file is cut into entries here, and penman parses one entry at a time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import InputError, Origin, StrayTextError
from .lines import Lines

_STRING_OR_COMMENT = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|(?<![^\s()"/])#.*|".*')
_BRACKET = re.compile(r"[()]")
_ENDS_IN_ROLE = re.compile(r":[^\s()]*$")
_KEY = re.compile(r"(?<![^\s#])::([^\s:]\S*)[ \t]?")
_SENTENCE_KEYS = ("snt", "tok")


@dataclass
class Entry:
    """The text of one graph, without comments, and the metadata above it."""

    file: str
    metadata: dict[str, str] = field(default_factory=dict)
    first_comment: int | None = None
    numbers: list[int] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    error: InputError | None = None
    depth: int = 0
    deepest: int = 0
    brackets: int = 0
    size: int = 0

    def origin(self, line: int | None = None) -> Origin:
        start = self.numbers[0] if self.numbers else self.first_comment
        return Origin(self.file, line or start, self.metadata.get("id"))

    def fail(self, cause: str, line: int | None = None) -> None:
        self.error = self.error or InputError(cause, self.origin(line))

    @property
    def announces_graph(self) -> bool:
        return any(key in self.metadata for key in ("id", *_SENTENCE_KEYS))

    def closed(self) -> "Entry":
        if not self.numbers:
            self.fail("no graph follows these comments")
        elif self.depth > 0:
            self.fail("unbalanced brackets: this graph is never closed")
        return self


def split_entries(lines: Lines) -> Iterator[Entry]:
    """Yields each entry once. A bad one comes as soon as its fault is seen."""
    entry, awaits_node, reported = Entry(lines.name), False, False
    limits = lines.limits

    def finish() -> Iterator[Entry]:
        nonlocal entry, reported
        if not reported:
            yield entry.closed()
        entry, reported = Entry(lines.name), False

    for number, line in lines:
        line = line.strip()
        if not line or line[0] == "#":
            metadata = _metadata(line)
            if entry.numbers:
                if entry.depth <= 0 or metadata:
                    yield from finish()
            elif any(key in metadata and key in entry.metadata for key in ("id", *_SENTENCE_KEYS)):
                yield from finish()
            if metadata:
                entry.metadata.update(metadata)
                entry.first_comment = entry.first_comment or number
            continue

        if line[0] == "(" and entry.numbers and (entry.depth <= 0 or not awaits_node):
            yield from finish()
        line, bare, stray_quote = _mask(line) if '"' in line or "#" in line else (line, line, False)
        awaits_node = bare[-1] != ")" and bool(_ENDS_IN_ROLE.search(bare[-200:]))

        if entry.depth <= 0 and bare[0] not in "(:" and not _BRACKET.search(bare):
            if entry.numbers:
                yield from finish()
            if not entry.announces_graph:
                cause = f"text between graphs: {line[:40]!r}"
                yield Entry(lines.name, error=StrayTextError(cause, Origin(lines.name, number)))
                continue

        while bare:  # once for each graph on the line
            if not entry.numbers or not entry.error:
                entry.numbers.append(number)
            if entry.depth <= 0 and bare[0] != "(":
                what = "unbalanced brackets, or text" if entry.code else "text"
                entry.fail(f"{what} outside a graph: {line[:40]!r}", number)
            end = _consume(entry, bare, limits.max_nesting)
            if stray_quote:
                entry.fail("a quote is never closed", number)
            if not entry.error:
                entry.code.append(line[:end])
                entry.size += end
                try:
                    limits.check(entry.origin(), nodes=entry.brackets, nesting=entry.deepest)
                    if entry.size > limits.max_characters:
                        raise limits.too_long("the graph", entry.origin())
                except InputError as error:
                    entry.error = error
            if entry.error and not reported:
                yield entry  # without waiting for its end, which may be gigabytes away
                reported = True
            if end == len(bare):
                break
            line, bare = line[end:].lstrip(), bare[end:].lstrip()
            if entry.error:
                entry.depth += bare.count("(") - bare.count(")")
                break
            if bare[0] == "(":
                yield from finish()

    if entry.numbers or entry.announces_graph:
        yield from finish()


def _consume(entry: Entry, bare: str, max_nesting: int) -> int:
    """Follows the brackets, and returns where the graph closes, or else the end of the line."""
    opened, closed = bare.count("("), bare.count(")")
    if closed < entry.depth and entry.depth + opened <= max_nesting:
        entry.brackets += opened
        entry.depth += opened - closed
        entry.deepest = max(entry.deepest, entry.depth + closed)
        return len(bare)
    for bracket in _BRACKET.finditer(bare):
        if bracket[0] == "(":
            entry.brackets += 1
            entry.depth += 1
            entry.deepest = max(entry.deepest, entry.depth)
            if entry.depth > max_nesting:
                entry.depth += bare.count("(", bracket.end()) - bare.count(")", bracket.end())
                break
        else:
            entry.depth -= 1
            if entry.depth <= 0:
                return bracket.end()
    return len(bare)


def _mask(line: str) -> tuple[str, str, bool]:
    """Returns the line less any comment, the same with strings blanked out, and whether a quote stays open."""
    bare, end, stray_quote = [], 0, False
    for match in _STRING_OR_COMMENT.finditer(line):
        found = match[0]
        if found[0] == "#":
            line = line[: match.start()].rstrip()
            break
        stray_quote = len(found) == 1 or found[-1] != '"'
        bare += [line[end : match.start()], "_" * len(found)]
        end = match.end()
    return line, "".join(bare) + line[end:], stray_quote


def _metadata(comment: str) -> dict[str, str]:
    """Reads `# ::key value ::key value`. A sentence runs to the end of the line, whatever it holds.

    >>> _metadata("# ::id 7 ::snt see std::map ::now")
    {'id': '7', 'snt': 'see std::map ::now'}
    """
    found, match = {}, _KEY.search(comment)
    while match:
        following = None if match[1] in _SENTENCE_KEYS else _KEY.search(comment, match.end())
        found[match[1]] = comment[match.end() : following.start() if following else None].strip()
        match = following
    return found
