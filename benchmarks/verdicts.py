"""How often the verdict of sockeye-graph-check is right.

Usage: SOCKEYE_GRAPH_DATA=corpora python -m benchmarks.verdicts
"""

import csv
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sockeye_graph import check, read_graphs
from sockeye_graph.evaluation.tables import table
from sockeye_graph.facts.results import Verdict

_FIRST_HELD_OUT = 50  # the entities below this number chose the thresholds
_CASES = Path(__file__).parents[1] / "test/cases"
_BANKS = {
    "amr-silver": "amr-silver/test.amr.gz",
    "The Little Prince": "amr-little-prince/amr-bank-struct-v1.6-test.txt.gz",
}


def row(name: str, *groups: Sequence[Verdict]) -> list[str]:
    counts = [Counter(each.verdict for each in group) for group in groups]
    return [name, *(", ".join(str(own[verdict]) for verdict in ("right", "unsure", "wrong")) for own in counts)]


def language_models(path: Path) -> list[str]:
    labels = [json.loads(line) for line in path.read_text().splitlines()]
    pairs = [
        (graph, bool(each["errors"]))
        for graph, each in zip(read_graphs(path), labels, strict=True)
        if int(each["id"].partition("-")[0]) >= _FIRST_HELD_OUT
    ]
    right, wrong = (check([g for g, has in pairs if has == errs], allow_omissions=True) for errs in (False, True))
    return row("texts of large language models", right, wrong)


def plain_cases() -> list[str]:
    graphs = read_graphs(_CASES / "plain-verdicts.jsonl")
    return row("plain cases", check(graphs[::2]), check(graphs[1::2]))


def table_prose(folder: Path) -> list[str]:
    """Each line has a right text, and the words to replace for a faulty one. The odd lines chose the rules."""
    with open(_CASES / "table-prose.tsv", newline="") as file:
        cases = list(csv.DictReader(file, dialect="excel-tab"))[1::2]
    graphs = [read_graphs(folder / f"{case['table']}.csv")[int(case["row"]) - 1] for case in cases]
    right = [case["text"] for case in cases]
    faulty = [case["text"].replace(case["right"], case["faulty"], 1) for case in cases]
    return row("free prose about tables", *(check(graphs, texts, allow_omissions=True) for texts in (right, faulty)))


def changed(verdict: Verdict) -> Iterator[str]:
    """The text with each name replaced, each number raised and each negation dropped; and with a negation added."""
    text = verdict.text
    for fact in verdict.facts:
        if fact.value_span:
            start, end = fact.value_span
            other = {":name": "Tarnwick", ":polarity": ""}.get(fact.predicate)
            yield text[:start] + (f"{float(fact.object) + 7:g}" if other is None else other) + text[end:]
    if verb := re.search(r"\b(?:is|was|are|were|will|can|has|have) (?!n[o']t)", text):
        yield f"{text[: verb.end()]}not {text[verb.end() :]}"


def amr(name: str, path: Path) -> list[str]:
    right = check(graphs := read_graphs(path))
    pairs = [(graph, text) for graph, each in zip(graphs, right, strict=True) if each.ok for text in changed(each)]
    return row(name, right, check([graph for graph, _ in pairs], [text for _, text in pairs]))


def main() -> None:
    data = Path(os.environ["SOCKEYE_GRAPH_DATA"])
    rows = [language_models(data / "llm-texts/wikidata.jsonl"), table_prose(data / "tables"), plain_cases()]
    rows += [amr(name, data / path) for name, path in _BANKS.items()]
    print(table(["texts", "correct: right, unsure, wrong", "faulty: right, unsure, wrong"], rows))


if __name__ == "__main__":
    main()
