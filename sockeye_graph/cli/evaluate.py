"""sockeye-graph-evaluate"""

import json
from dataclasses import replace

from ..evaluation.protocols import PROTOCOLS
from ..evaluation.sentences import common_length, read_references, read_sentences, reference_sets
from ..formats.corpus import Corpus
from ..system.spreadsheets import row_writer
from .command import Arguments, command
from .flags.evaluation import parse


@command
def main(argv: Arguments) -> None:
    settings = parse(argv)
    systems = [(path, read_sentences(path)) for path in settings.hypotheses]
    expected = max((number for number, text in enumerate(systems[0][1], 1) if text), default=0)
    references = [
        (path, read_references(path, settings.reading, expected)) for path in reference_sets(settings.references)
    ]
    sources = []
    if settings.source:
        corpus = Corpus(settings.source, replace(settings.reading, needs_texts=False), edges=settings.source_graphs)
        sources.append((corpus.name, list(corpus)))
    size = common_length([*references, *systems, *sources])

    from ..evaluation.metrics import Metrics, with_references
    from ..evaluation.report import compare
    from ..evaluation.tables import to_text
    from ..facts.checks.checker import coverage

    texts = [[text for _, entries in references for text in entries[index].texts] for index in range(size)]
    kept = with_references(texts)
    graphs = [graphs[index] for _, graphs in sources for index in kept]
    # Each entry's graph, from wherever there is one.
    known = [[entry.graph for entry in entries] for _, entries in references] + [graphs for _, graphs in sources]
    entries = [
        max((candidates[index] for candidates in known), key=lambda g: (bool(g and g.category), bool(g)))
        for index in kept
    ]
    splits = PROTOCOLS[settings.protocol].parts(entries, settings.seen_categories) if settings.protocol else None
    metrics = Metrics([texts[index] for index in kept], settings.lowercase, settings.tokenize, settings.protocol)
    outputs = [(name, [lines[index] for index in kept]) for name, lines in systems]
    report = compare(metrics, outputs, graphs, splits, settings.ter, coverage)
    if settings.per_text:
        with row_writer(settings.per_text) as write:
            write(["system", "number", "id", *report[0].by_sentence, "text", "reference"])
            for system, (_, lines) in zip(report, outputs, strict=True):
                for index, graph, line, *scores in zip(kept, entries, lines, *system.by_sentence.values(), strict=True):
                    id = graph and graph.origin and graph.origin.id
                    write([system.name, index + 1, id, *(round(score, 2) for score in scores), line, texts[index][0]])
    if settings.json:
        values = {"systems": [system.to_json() for system in report], "sentences": len(kept)}
        print(json.dumps(values | {"signatures": metrics.signatures()}, indent=1, ensure_ascii=False))
    else:
        print(to_text(report, metrics.signatures()))
