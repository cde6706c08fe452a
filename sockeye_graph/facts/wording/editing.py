"""Adds, changes and removes lines of a wording file, and leaves all others as they are."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, cast

from yaml import CollectionNode, MappingNode, Node, ScalarNode

from ...errors import Origin, WordingError
from .file import compose
from .templates import key_of

_PLAIN = re.compile(r"[^\W_](?:[\w ./()%'-]*[\w.)%])?")
Data = str | Sequence[str] | Mapping[str, "Data"]


class Addition(NamedTuple):
    key: str | None  # None for an item of a list
    value: Data
    source: str = ""
    look: str = ""

    @property
    def comment(self) -> str:
        parts = filter(None, (self.source, self.look and f"look: {self.look}"))
        return f"  # {text}" if (text := printable("; ".join(parts))) else ""


def printable(text: str) -> str:
    return "".join(part if part.isprintable() else " " for part in text)


def quoted(text: str) -> str:
    plain = json.dumps(text, ensure_ascii=False)
    return "".join(part if part.isprintable() else f"\\U{ord(part):08x}" for part in plain)


def flow(value: Data, always_quoted: bool = False) -> str:
    """Writes YAML on one line."""
    if isinstance(value, str):
        return value if _PLAIN.fullmatch(value) and not always_quoted else quoted(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item, always_quoted)}" for key, item in value.items()) + "}"
    return f"[{', '.join(flow(item, always_quoted) for item in value)}]"


def _line(addition: Addition, section: str) -> str:
    value = flow(addition.value, always_quoted=section in ("phrases", "sentences"))
    return f"{'-' if addition.key is None else flow(addition.key) + ':'} {value}{addition.comment}"


def _section(text: str, name: str, section: str) -> tuple[Node, Node] | None:
    root = compose(text, name)
    if root.flow_style:
        raise WordingError("lines cannot be added to a wording that is all in braces", Origin(name))
    return next(((key, value) for key, value in root.value if key.value == section), None)


def _last_line(node: Node) -> int:
    if isinstance(node, CollectionNode) and not node.flow_style:
        return _last_line(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
    return node.end_mark.line - (node.end_mark.column == 0)


def with_setting(text: str, name: str, key: str, value: Data) -> str:
    if section_node := _section(text, name, key):
        end = section_node[1].end_mark.index - (section_node[1].end_mark.column == 0)
        return f"{text[: section_node[0].end_mark.index]}: {flow(value)}{text[end:]}"
    return f"{key}: {flow(value)}\n{text}" if not text.startswith("---") else f"{text}{key}: {flow(value)}\n"


def with_additions(text: str, name: str, section: str, additions: Sequence[Addition]) -> str:
    if not additions:
        return text
    lines = [_line(addition, section) for addition in additions]
    if not (pair := _section(text, name, section)):
        return f"{text}\n{section}:\n" + "".join(f"  {line}\n" for line in lines)
    key, node = pair
    if (isinstance(node, ScalarNode) and node.value) or getattr(node, "flow_style", False):
        old = text[node.start_mark.index : node.end_mark.index]
        brackets, old = (
            ("[]", quoted(node.value)) if isinstance(node, ScalarNode) else (old[0] + old[-1], old[1:-1].rstrip(" ,"))
        )
        new = ", ".join(
            flow(addition.value) if addition.key is None else flow({addition.key: addition.value})[1:-1]
            for addition in additions
        )
        return replaced(text, node, brackets[0] + ", ".join(filter(str.strip, (old, new))) + brackets[1])
    indent = node.start_mark.column if node.value else key.start_mark.column + 2
    place = 1 + (key.start_mark.line if not node.value else _last_line(node))
    old_lines = text.splitlines(keepends=True)
    return "".join([*old_lines[:place], *(f"{' ' * indent}{line}\n" for line in lines), *old_lines[place:]])


def with_suggestions(text: str, name: str, suggested: Sequence[tuple[str, Sequence[str]]]) -> str:
    """Adds sentences, each below its advice, as comments. Taking a line's # away accepts it."""
    if not (suggested := [(sentence, advice) for sentence, advice in suggested if quoted(sentence) not in text]):
        return text
    sentences = _section(text, name, "sentences")
    if not sentences or (sentences[1].value == []):
        text = replaced(text, sentences[1], "") if sentences else f"{text}\nsentences:\n"
    key, node = cast(tuple[Node, Node], _section(text, name, "sentences"))
    indent, lines = " " * (node.start_mark.column if node.value else 2), text.splitlines(keepends=True)
    place = 1 + (_last_line(node) if node.value else key.start_mark.line)
    for sentence, advice in reversed(suggested):
        lines[place:place] = [*(f"# {printable(line)}\n" for line in advice), f"#{indent}- {quoted(sentence)}\n"]
    return "".join(lines)


def replaced(text: str, node: Node, new: str) -> str:
    return text[: node.start_mark.index] + new + text[node.end_mark.index :]


def _data(node: Node) -> Any:
    if isinstance(node, MappingNode):
        return {key.value: _data(value) for key, value in node.value}
    return node.value if isinstance(node, ScalarNode) else list(map(_data, node.value))


def with_style(text: str, name: str, header: str, keys: Collection[str], changed: Mapping[str, Data]) -> str:
    """Changes some of a column's settings."""
    columns = _section(text, name, "columns")
    for key, node in columns[1].value if columns else ():
        if key_of(key.value) in keys:
            old = {"type": node.value} if isinstance(node, ScalarNode) else _data(node)
            end = node.end_mark.index if isinstance(node, ScalarNode) or node.flow_style else _end_of(node)
            return f"{text[: key.end_mark.index]}: {flow(old | dict(changed))}{text[end:]}"
    return with_additions(text, name, "columns", [Addition(header, changed)])


def _end_of(node: Node) -> int:
    is_block = isinstance(node, CollectionNode) and not node.flow_style
    return (
        _end_of(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
        if is_block
        else node.end_mark.index
    )


def without_entries(text: str, name: str, section: str, keys: Collection[str]) -> str:
    """Takes the lines of some columns out of a section."""
    if not (pair := _section(text, name, section)):
        return text
    node = pair[1]
    items = [node] if isinstance(node, ScalarNode) else node.value
    entries = [item if isinstance(item, tuple) else (item, item) for item in items]  # each one's first and last node
    unwanted = [entry for entry in entries if key_of(entry[0].value) in keys]
    if unwanted and (isinstance(node, ScalarNode) or getattr(node, "flow_style", False)):
        kept = (entry for entry in entries if entry not in unwanted)
        words = ", ".join(text[first.start_mark.index : last.end_mark.index] for first, last in kept)
        return replaced(text, node, f"{{{words}}}" if isinstance(node, MappingNode) else f"[{words}]")
    dropped = {place for first, last in unwanted for place in range(first.start_mark.line, _last_line(last) + 1)}
    return "".join(line for place, line in enumerate(text.splitlines(keepends=True)) if place not in dropped)
