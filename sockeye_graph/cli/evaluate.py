"""sockeye-graph-evaluate"""

import json
from dataclasses import replace
from typing import Any

from ..evaluation.protocols import PROTOCOLS
from ..evaluation.sentences import common_length, read_references, read_sentences
from ..formats.corpus import Corpus
from ..options.evaluation import parse
from .command import Arguments, command


@command
def main(argv: Arguments) -> None:
    settings = parse(argv)
    references = [(path, read_references(path, settings.reading)) for path in settings.references]
    systems = [(path, read_sentences(path)) for path in settings.hypotheses]
    sources = []
    if settings.source:
        corpus = Corpus(settings.source, replace(settings.reading, needs_texts=False), edges=settings.source_graphs)
        sources.append((corpus.name, list(corpus)))
    size = common_length([*references, *systems, *sources])

    from ..evaluation.metrics import Metrics, with_references
    from ..evaluation.report import compare, seen_and_unseen
    from ..evaluation.tables import to_text

    texts = [[text for _, entries in references for text in entries[index].texts] for index in range(size)]
    kept = with_references(texts)
    graphs = [graphs[index] for _, graphs in sources for index in kept]
    splits = None
    if settings.protocol:
        labelled: list[Any] = [items for _, items in references] + [items for _, items in sources]
        categories = [
            next((items[i].category for items in labelled if items[i] and items[i].category), None) for i in kept
        ]
        splits = seen_and_unseen(categories, settings.seen_categories or PROTOCOLS[settings.protocol].seen_categories)
    metrics = Metrics([texts[index] for index in kept], settings.lowercase, settings.tokenize, settings.protocol)
    report = compare(metrics, [(name, [lines[index] for index in kept]) for name, lines in systems], graphs, splits)
    if settings.json:
        values = {"systems": [system.to_json() for system in report], "sentences": len(kept)}
        print(json.dumps(values | {"signatures": metrics.signatures()}, indent=1, ensure_ascii=False))
    else:
        print(to_text(report, metrics.signatures()))
