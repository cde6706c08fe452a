"""What planning costs and gains on triples, against the model's own text.

Usage: python -m benchmarks.planning MODEL GRAPHS...

The large graphs are synthetic: all facts of the entries that start from one subject, where those are 10 to 34.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from sockeye_graph import Graph, Translator, check, evaluate, read_graphs
from sockeye_graph.evaluation.tables import table
from sockeye_graph.formats.labels import Label
from sockeye_graph.formats.triples import build_triples
from sockeye_graph.graphs.limits import Limits


def joined(graphs: Sequence[Graph]) -> list[Graph]:
    facts: dict[str, dict[tuple[Label, str, Label], None]] = defaultdict(dict)
    for graph in graphs:
        labels = [Label(term.label, term.may_tidy) for term in graph.terms]
        first = graph.nodes[graph.roots(graph.edges)[0]]
        facts[first] |= dict.fromkeys((labels[a], predicate, labels[b]) for a, b, predicate in graph.edges)
    return [build_triples(list(own), None, Limits()) for own in facts.values() if 10 <= len(own) <= 34]


def measure(translator: Translator, graphs: Sequence[Graph]) -> list[str]:
    start = time.process_time()
    results = translator.translate(graphs)
    seconds, texts = time.process_time() - start, [result.text for result in results]
    facts = [fact for result in results for fact in result.facts]
    verdicts = check(graphs, texts, checker=None)
    scores = evaluate(texts, [graph.references for graph in graphs]) if graphs[0].text else None
    return [
        *([f"{scores.bleu:.1f}", f"{scores.chrf:.1f}"] if scores else ["", ""]),
        f"{fmean(all(fact.span for fact in verdict.facts) for verdict in verdicts):.1%}",
        f"{fmean(verdict.ok for verdict in verdicts):.1%}",
        f"{fmean(fact.literal for fact in facts):.1%}",
        f"{len(' '.join(texts).split()) / len(facts):.1f}",
        f"{seconds:.0f}",
    ]


def main(model: str, *paths: str) -> None:
    graphs, rows = read_graphs(paths), []
    for name, chosen in (("as they are", graphs), ("large", joined(graphs))):
        for plan in (False, True):
            label = f"{len(chosen)} graphs, {name}", "planned" if plan else "--no-plan"
            rows.append([*label, *measure(Translator(model, plan=plan), chosen)])
    columns = ["BLEU", "chrF++", "hold every value", "pass the check", "literal facts", "words a fact", "CPU seconds"]
    print(table(["input", "search", *columns], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
