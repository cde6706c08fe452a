"""Dependency trees in columns: CoNLL-U, CoNLL-U Plus, CoNLL-X, CoNLL-2009 and CoreNLP's seven."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..errors import InputError, Origin
from ..graphs.graph import NO_FACTOR, Graph
from ..graphs.limits import Limits
from ..graphs.tree import Tree
from .base import Format, ReadSettings, Record, attempt
from .lines import Lines

_FACTORS = ("lemma", "upos", "feats")
_WORD_NUMBER = re.compile(r"\d+([-.]\d+)?")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # multiword ranges and empty nodes
_HEAD = re.compile(r"[0-9]{1,9}")
_DECLARATION = re.compile(r"\s*#\s*global\.columns\s*=(.*)")
_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL")
_NEEDED = ("ID", "FORM", "HEAD", "DEPREL")
_COMMENT = re.compile(r"\s*#\s*(sent_id|text)\s*=(.*)")


class Token(NamedTuple):
    form: str
    lemma: str
    upos: str
    feats: str
    head: int  # counted from 0; -1 for a root
    relation: str


def build_tree(words: Sequence[Token], text: str | None, origin: Origin | None) -> Tree:
    return Tree(
        [word.form for word in words],
        [(word.head, index, word.relation) for index, word in enumerate(words) if word.head >= 0],
        text=text,
        root_relations=[(index, word.relation) for index, word in enumerate(words) if word.head < 0],
        factors={name: [getattr(word, name) for word in words] for name in _FACTORS},
        origin=origin,
    )


def _recognises(line: str, strictly: bool) -> object:
    if _COMMENT.match(line) or _DECLARATION.match(line):
        return True
    fields = _columns(line)
    if not _WORD_NUMBER.fullmatch(fields[0]):
        return False
    if "\t" in line:
        return len(fields) >= (7 if strictly else 4)
    is_corenlp = len(fields) == 7 and fields[0] == "1" and fields[5].isdigit() and not strictly
    return is_corenlp or (len(fields) in (8, 10, 14) and "_" in fields)


def _read(lines: Lines, settings: ReadSettings) -> Iterator[Record]:
    declared: list[str] = []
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
            elif match := _DECLARATION.match(line):
                declared = _declared(match[1], Origin(lines.name, number))
        if not rows and comments == {"text": ""}:
            yield None
        elif rows or comments:
            origin = Origin(lines.name, start, comments.get("sent_id"))
            yield attempt(_parse, rows, declared, comments.get("text"), origin, lines.limits)


def _columns(line: str) -> list[str]:
    return [cell.strip(" ") for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _declared(names: str, origin: Origin) -> list[str]:
    declared = names.upper().split()
    if missing := [name for name in _NEEDED if name not in declared]:
        raise InputError(f"global.columns lacks {' and '.join(missing)}, so the file holds no dependency trees", origin)
    return declared


def _fields(line: str, declared: Sequence[str], origin: Origin) -> list[str]:
    """A line's cells. Where the file declares its columns, they are put in CoNLL-U's order."""
    fields = _columns(line)
    if declared:
        if len(fields) != len(declared):
            raise InputError(f"global.columns declares {len(declared)} columns, but the line has {len(fields)}", origin)
        return [fields[declared.index(name)] if name in declared else NO_FACTOR for name in _COLUMNS]
    if len(fields) < 7 or ("\t" not in line and len(fields) not in (7, 8, 10, 14)):
        raise InputError(f"expected 10 columns separated by TABs, found {len(fields)}", origin)
    return fields


def _parse(
    rows: list[tuple[int, str]], declared: Sequence[str], text: str | None, origin: Origin, limits: Limits
) -> Tree:
    limits.check(origin, nodes=(len(rows) + 2) // 3)
    words: list[Token] = []
    origins = []
    for number, line in rows:
        here = origin._replace(line=number)
        fields = _fields(line, declared, here)
        if _NOT_A_WORD.fullmatch(fields[0]):
            continue
        if fields[0] != str(len(words) + 1):
            raise InputError(f"expected word number {len(words) + 1}, found {fields[0][:30]!r}", here)
        words.append(_word(fields, here))
        origins.append(here)
    limits.check(origin, len(words), sum(word.head >= 0 for word in words))
    _check_heads([word.head for word in words], origins)
    return build_tree(words, text, origin)


def _word(fields: list[str], origin: Origin) -> Token:
    form, lemma = fields[1:3]
    if len(fields) == 7:  # CoreNLP
        upos, feats, head, relation = fields[3], NO_FACTOR, fields[5], fields[6]
    elif len(fields) >= 12 and not _HEAD.fullmatch(fields[6]):  # CoNLL-2009: each gold column, then a predicted one
        lemma, upos, feats, head, relation = (fields[i + 1] if fields[i] == "_" else fields[i] for i in range(2, 12, 2))
    else:
        upos, feats, head, relation = fields[3], *fields[5:8]
    if not _HEAD.fullmatch(head):
        raise InputError(f"the head must be a word's number or 0, not {head[:30]!r} ({len(fields)} columns)", origin)
    return Token(lemma if form == "_" else form, lemma, upos, feats, int(head) - 1, relation)


def _check_heads(heads: list[int], origins: list[Origin]) -> None:
    for head, origin in zip(heads, origins, strict=True):
        if head >= len(heads):
            raise InputError(f"head {head + 1} is out of range: the sentence has {len(heads)} words", origin)
    rooted = {-1}
    for word in range(len(heads)):
        path = set()
        while word not in rooted:
            if word in path:
                raise InputError("the heads form a cycle", origins[word])
            path.add(word)
            word = heads[word]
        rooted |= path


def write(tree: Graph | None) -> str:
    """No tree is written as an empty sentence, so that trees and their translations stay in step."""
    if tree is None:
        return "# text =\n\n"
    lemmas, tags, features = ((tree.factors or {}).get(name, [NO_FACTOR] * len(tree.nodes)) for name in _FACTORS)
    rows = []
    for head, word, relation in tree.arcs():
        cells = word + 1, tree.nodes[word], lemmas[word], tags[word], "_", features[word], head + 1, relation, "_", "_"
        rows.append("\t".join(map(str, cells)) + "\n")
    return "".join(rows) + "\n"


FORMAT = Format("conllu", Tree, _read, _recognises, write=write)
