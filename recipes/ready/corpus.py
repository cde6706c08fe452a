"""Writes the ready model's training and validation pairs as JSON lines. Part of ready.sh."""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from synthetic import Generator

from sockeye_graph import InputError, check, read_graphs
from sockeye_graph.facts.english.lexicon import share_expressed, stem
from sockeye_graph.facts.wording.statements import state
from sockeye_graph.formats.lines import Lines
from sockeye_graph.graphs.limits import Limits
from sockeye_graph.values.terms import Term
from sockeye_graph.values.words import WORD

Pair = dict[str, Any]

_MOST_FACTS, _MOST_WORDS_A_FACT = 4, 14


def load(path: Path) -> Any:
    return json.loads("".join(Lines(path, Limits()).pieces()))


def rel2text(path: Path) -> Iterator[Pair]:
    for item in load(path)["data"]:
        parts = re.split(r"\s*<(?:head|rel|tail)>\s*", item["in"])[1:]
        yield {"triples": [[f'"{part}"' for part in parts]], "text": item["out"]}


def dart(path: Path) -> Iterator[Pair]:
    """Only DART's own pairs, as those from WebNLG keep its licence. Its columns' names must show in the text."""
    for item in load(path):
        predicates = [predicate.replace("_", " ").lower() for _, predicate, _ in item["tripleset"]]
        for note in item["annotations"] if "[TABLECONTEXT]" not in str(item["tripleset"]) else ():
            stems = set(map(stem, WORD.findall(note["text"])))
            if note["source"].startswith("Wiki") and all(share_expressed(each, stems) for each in predicates):
                yield {"triples": item["tripleset"], "text": note["text"]}


def e2e(path: Path) -> Iterator[Pair]:
    for graph in read_graphs(path):
        triples = [[graph.nodes[a], predicate, graph.nodes[b]] for a, b, predicate in graph.edges]
        if graph.nodes[0] != "something":
            yield {"triples": triples, "text": graph.text}


def faithful(pairs: Iterable[Pair], most: int, random: Random) -> list[Pair]:
    """Small ones whose text passes the check of values, with few for any one set of predicates."""
    kept: list[Pair] = []
    seen: Counter[frozenset[str]] = Counter()
    for pair in random.sample(pairs := list(pairs), len(pairs)):
        size, text, key = len(pair["triples"]), pair["text"], frozenset(each[1] for each in pair["triples"])
        is_sentence = text[:1].isupper() and text.endswith(".") and len(text.split()) <= 8 + _MOST_WORDS_A_FACT * size
        if len(kept) < most and 0 < size <= _MOST_FACTS and is_sentence and seen[key] < 6:
            try:
                is_right = check([pair], checker=None)[0].ok
            except InputError:
                is_right = False
            kept += [pair] * is_right
            seen[key] += is_right
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("rel2text_train", "rel2text_dev", "dart", "e2e", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--synthetic", type=int, required=True)
    args, random = parser.parse_args(), Random(0)
    singles = list(rel2text(args.rel2text_train))
    triples = [[part.strip('"') for part in pair["triples"][0]] for pair in singles]
    nouns = sorted(
        {p for _, p, _ in triples if state(Term("x"), p, [Term("y")]).text == f"The {p} of x is y." and p.islower()}
    )
    generator = Generator(nouns, sorted({head for head, _, _ in triples if len(head) < 30 and "(" not in head}), 0)
    parts = {
        "Rel2Text": faithful(singles, 3000, random),
        "DART": faithful(dart(args.dart), 1500, random),
        "E2E": faithful(e2e(args.e2e), 300, random),
        "synthetic": list(generator.pairs(args.synthetic)),
    }
    print(", ".join(f"{len(pairs)} pairs from {name}" for name, pairs in parts.items()))
    training = [pair for pairs in parts.values() for pair in pairs]
    for name, pairs in (("train", training), ("dev", faithful(rel2text(args.rel2text_dev), 150, random))):
        lines = (json.dumps(pair, ensure_ascii=False) + "\n" for pair in pairs)
        (args.work / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
