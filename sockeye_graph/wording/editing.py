"""Adds lines to a wording file, and leaves all that is there as it is."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from yaml import CollectionNode, MappingNode, Node, ScalarNode

from ..errors import Origin, WordingError
from .file import compose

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
    return "".join(each if each.isprintable() else " " for each in text)


def quoted(text: str) -> str:
    plain = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in plain)


def flow(value: Data, always_quoted: bool = False) -> str:
    """On one line."""
    if isinstance(value, str):
        return value if _PLAIN.fullmatch(value) and not always_quoted else quoted(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item, always_quoted)}" for key, item in value.items()) + "}"
    return f"[{', '.join(flow(item, always_quoted) for item in value)}]"


def _block(addition: Addition, section: str) -> list[str]:
    key, value = addition[:2]
    if key is not None:
        return [f"{flow(key)}: {flow(value, section == 'phrases')}{addition.comment}"]
    if not isinstance(value, Mapping):
        return [f"- {flow(value, section == 'sentences')}{addition.comment}"]
    when = value["when"]
    is_plain = isinstance(when, str) and re.fullmatch(r"\w[\w ./()-]* [=!<>]+ [\w ./()-]*\w", when)
    return [f"- when: {when if is_plain else flow(when)}", f"  say: {flow(value['say'], True)}{addition.comment}"]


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
    """Unless the file has it."""
    return text if _section(text, name, key) else f"{text}{key}: {flow(value)}\n"


def with_additions(text: str, name: str, section: str, additions: Sequence[Addition], on_top: bool = False) -> str:
    if not additions:
        return text
    lines = [line for addition in additions for line in _block(addition, section)]
    if not (found := _section(text, name, section)):
        return f"{text}\n{section}:\n" + "".join(f"  {line}\n" for line in lines)
    key, node = found
    if isinstance(node, ScalarNode) and node.value or getattr(node, "flow_style", False):
        old = text[node.start_mark.index : node.end_mark.index]
        brackets, old = (
            ("[]", quoted(node.value)) if isinstance(node, ScalarNode) else (old[0] + old[-1], old[1:-1].rstrip(" ,"))
        )
        new = ", ".join(
            flow(each.value) if each.key is None else flow({each.key: each.value})[1:-1] for each in additions
        )
        items = (new, old) if on_top else (old, new)
        return replaced(text, node, brackets[0] + ", ".join(filter(str.strip, items)) + brackets[1])
    indent = node.start_mark.column if node.value else key.start_mark.column + 2
    place = 1 + (key.start_mark.line if on_top or not node.value else _last_line(node))
    old_lines = text.splitlines(keepends=True)
    return "".join([*old_lines[:place], *(f"{' ' * indent}{line}\n" for line in lines), *old_lines[place:]])


def replaced(text: str, node: Node, new: str) -> str:
    return text[: node.start_mark.index] + new + text[node.end_mark.index :]


def with_style(text: str, name: str, is_wanted: Callable[[str], bool], added: Mapping[str, Data]) -> str | None:
    """Gives a column the settings that it lacks. None if the file has no line for it."""
    found = _section(text, name, "columns")
    node = (
        next((value for key, value in found[1].value if is_wanted(key.value)), None)
        if found and found[1].value
        else None
    )
    if node is None:
        return None
    if isinstance(node, ScalarNode):
        return replaced(text, node, flow({"type": node.value, **added}))
    new = {key: value for key, value in added.items() if all(key != own.value for own, _ in node.value)}
    if not new or not node.value:
        return replaced(text, node, flow(new)) if new else text
    first, separator = node.value[0][0].start_mark, ", " if node.flow_style else "\n" + " " * node.start_mark.column
    return (
        text[: first.index]
        + "".join(f"{key}: {flow(value)}{separator}" for key, value in new.items())
        + text[first.index :]
    )


def without_sentence(text: str, name: str, number: int, reason: str) -> str:
    """Turns the sentence whose words are on that line into a comment."""
    found, lines = _section(text, name, "sentences"), text.splitlines(keepends=True)
    for item in found[1].value if found else ():
        if item.start_mark.line < number <= _last_line(item) + 1:
            for place in range(item.start_mark.line, _last_line(item) + 1):
                lines[place] = f"  # ({reason}) {lines[place].lstrip()}"
    return "".join(lines)
