"""sockeye-graph-evaluate"""

import json
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from ..evaluation.sentences import common_length, read_sentences
from ..system.spreadsheets import row_writer
from .command import Arguments, command
from .flags.evaluation import parse
from .flags.groups import settings_from


@command
def main(argv: Arguments) -> None:
    settings = parse(argv)
    systems = [(path, read_sentences(path)) for path in settings.hypotheses]

    from ..evaluation.comparison import Scoring, TestSet, read_reference_sets, read_sources
    from ..facts.checks.checker import coverage

    expected = max((number for number, text in enumerate(systems[0][1], 1) if text), default=0)
    references = read_reference_sets(settings.references, settings.reading, expected)
    graphs = read_sources(settings.source, settings.source_graphs, settings.reading) if settings.source else None
    common_length([*references, *systems, *filter(None, [graphs])])
    test = TestSet(references, graphs, settings_from(Scoring, Namespace(**vars(settings))), coverage)
    comparison = test.compare(systems)
    if settings.per_text:
        _write_per_text(settings.per_text, test, comparison.systems, systems)
    print(json.dumps(comparison.to_json(), indent=1, ensure_ascii=False) if settings.json else comparison)


def _write_per_text(path: str, test: Any, report: Sequence[Any], systems: Sequence[tuple[str, list[str]]]) -> None:
    with row_writer(path) as write:
        write(["system", "number", "id", *report[0].by_sentence, "text", "reference"])
        for system, (name, lines) in zip(report, systems, strict=True):
            for index, graph, texts, *scores in zip(
                test.kept, test.entries, test.texts, *system.by_sentence.values(), strict=True
            ):
                id = graph and graph.origin and graph.origin.id
                write([name, index + 1, id, *(round(score, 2) for score in scores), lines[index], texts[0]])
