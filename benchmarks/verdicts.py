"""How often the verdict of sockeye-graph-check is right.

Usage: SOCKEYE_GRAPH_DATA=corpora python -m benchmarks.verdicts
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from sockeye_graph import check, read_graphs
from sockeye_graph.checks.verdicts import Verdict
from sockeye_graph.evaluation.tables import table

_FIRST_HELD_OUT = 50  # the entities below this number chose the thresholds
_BANKS = {
    "amr-silver": "amr-silver/test.amr.gz",
    "The Little Prince": "amr-little-prince/amr-bank-struct-v1.6-test.txt.gz",
}


def row(name: str, right: Sequence[Verdict], wrong: Sequence[Verdict]) -> list[str]:
    passing, failing = fmean(each.ok for each in right), fmean(not each.ok for each in wrong)
    return [name, f"{passing:.0%} of {len(right)}", f"{failing:.0%} of {len(wrong)}", f"{(passing + failing) / 2:.2f}"]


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
    graphs = read_graphs(Path(__file__).parents[1] / "test/cases/plain-verdicts.jsonl")
    return row("plain cases", check(graphs[::2]), check(graphs[1::2]))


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
    rows = [language_models(data / "llm-texts/wikidata.jsonl"), plain_cases()]
    rows += [amr(name, data / path) for name, path in _BANKS.items()]
    print(table(["texts", "right ones that pass", "wrong ones that fail", "balanced accuracy"], rows))


if __name__ == "__main__":
    main()
