"""Dependency trees in CoNLL-U and CoNLL-X, which agree on the columns that are read: ID, FORM, HEAD, DEPREL."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..errors import InputError, Origin
from ..graph import Tree
from .limits import Limits
from .lines import Lines
from .records import Record, attempt

# Stands for an empty line of parsed text, so that trees and their translations stay in step.
EMPTY = "# text =\n\n"

_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # multiword ranges and empty nodes
_COMMENT = re.compile(r"\s*#\s*(sent_id|text)\s*=(.*)")


def read(lines: Lines) -> Iterator[Record]:
    for blank, block in groupby(lines, key=lambda numbered: not numbered[1].strip()):
        if blank:
            continue
        rows: list[tuple[int, str]] = []
        comments: dict[str, str] = {}
        for number, line in block:
            if not rows and not comments:
                start = number
            if not line.lstrip().startswith("#"):
                rows.append((number, line))
                if len(rows) > 3 * lines.limits.max_nodes:  # past the limit, even with ranges and empty nodes
                    break
            elif match := _COMMENT.match(line):
                comments[match[1]] = match[2].strip()
        if not rows and comments == {"text": ""}:
            yield None
        elif rows or comments:
            origin = Origin(lines.name, start, comments.get("sent_id"))
            yield attempt(_parse, rows, comments.get("text"), origin, lines.limits)


def columns(line: str) -> list[str]:
    return line.strip().split("\t") if "\t" in line else line.split()


def _parse(rows: list[tuple[int, str]], text: str | None, origin: Origin, limits: Limits) -> Tree:
    limits.check(origin, nodes=(len(rows) + 2) // 3)
    words: list[str] = []
    heads, relations, origins = [], [], []
    for number, line in rows:
        here = origin._replace(line=number)
        fields = [field.strip(" ") for field in columns(line)]
        if len(fields) < 8 or "\t" not in line and len(fields) not in (8, 10):
            raise InputError(f"expected 10 columns separated by TABs, found {len(fields)}", here)
        if _NOT_A_WORD.fullmatch(fields[0]):
            continue
        if fields[0] != str(len(words) + 1):
            raise InputError(f"expected word number {len(words) + 1}, found {fields[0][:30]!r}", here)
        if not re.fullmatch(r"[0-9]{1,9}", fields[6]):
            raise InputError(f"the head must be a word's number or 0, not {fields[6][:30]!r}", here)
        words.append(fields[1])
        heads.append(int(fields[6]) - 1)
        relations.append(fields[7])
        origins.append(here)
    limits.check(origin, len(words), len(words) - heads.count(-1))
    for head, here in zip(heads, origins, strict=True):
        if head >= len(words):
            raise InputError(f"head {head + 1} is out of range: the sentence has {len(words)} words", here)
    rooted = {-1}
    for word in range(len(words)):
        path = set()
        while word not in rooted:
            if word in path:
                raise InputError("the heads form a cycle", origins[word])
            path.add(word)
            word = heads[word]
        rooted |= path
    return build_tree(words, heads, relations, text, origin)


def build_tree(
    words: Sequence[str], heads: Sequence[int], relations: Sequence[str], text: str | None, origin: Origin | None
) -> Tree:
    """Heads count from 0, and a root's head is -1."""
    arcs = [(head, word, relations[word]) for word, head in enumerate(heads)]
    roots = [(word, relation) for head, word, relation in arcs if head < 0]
    return Tree(words, [arc for arc in arcs if arc[0] >= 0], text=text, root_relations=roots, origin=origin)


def write(tree: Tree) -> str:
    arcs = {word: (head + 1, relation) for head, word, relation in tree.edges}
    arcs.update((word, (0, relation)) for word, relation in tree.root_relations)
    rows = [f"{i + 1}\t{form}\t_\t_\t_\t_\t{arcs[i][0]}\t{arcs[i][1]}\t_\t_\n" for i, form in enumerate(tree.nodes)]
    return "".join(rows) + "\n"
