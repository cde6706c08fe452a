"""How well anonymisation finds entities in references, and what the round trip costs.

Usage: python -m benchmarks.anonymization AMR_FILE...
"""

import re
import sys
from pathlib import Path

from sockeye_graph import evaluate, read_graphs
from sockeye_graph.evaluation.tables import table
from sockeye_graph.graphs.amr import Amr
from sockeye_graph.graphs.transforms.alignments import align, replace_mentions
from sockeye_graph.graphs.transforms.anonymize import anonymize
from sockeye_graph.graphs.transforms.anonymized import restore


def measure(graphs: list[Amr]) -> list[str]:
    total = found = changed = 0
    references, restored = [], []
    for graph in graphs:
        text, (_, entities) = graph.text or "", anonymize(graph)
        mentions = align(text, entities)
        total += len(entities)
        found += len({mention.entity.placeholder for mention in mentions})
        values = {entity.placeholder: entity.value for entity in entities}
        references.append(text)
        restored.append(" ".join(restore(replace_mentions(text, entities).split(), values)))
        # Everything between the mentions must come back, in order.
        rest = restored[-1]
        for start, end in zip([0, *(m.end for m in mentions)], [*(m.start for m in mentions), len(text)], strict=True):
            if between := " ".join(text[start:end].split()):
                _, kept, rest = rest.partition(between)
                changed += not kept
    bleu = evaluate(restored, references).bleu
    references, restored = ([re.sub(r" @([-/:])@ ", r"\1", text) for text in texts] for texts in (references, restored))
    joined_bleu = evaluate(restored, references).bleu
    return [str(total), f"{100 * found / max(total, 1):.1f}%", f"{bleu:.1f}", f"{joined_bleu:.1f}", str(changed)]


def main(paths: list[str]) -> None:
    rows = []
    for path in paths:
        graphs = [graph for graph in read_graphs(path) if isinstance(graph, Amr)]
        rows.append([Path(path).name, "alignments", *measure(graphs)])
        rows.append([Path(path).name, "matching alone", *measure([graph.changed(alignments=None) for graph in graphs])])
    print(table(["file", "by", "entities", "found", "BLEU", "BLEU, @-@ joined", "other changes"], rows))


if __name__ == "__main__":
    main(sys.argv[1:])
