"""How many wrong facts the checks catch, on system texts whose facts people labelled (Moryossef et al. 2019).

Usage: python -m benchmarks.checks LABELLED_JSON...

It also fits the weights of checks/entailment.py again, and scores them on texts that they were not fitted to.
"""

import json
import re
import sys
from contextlib import ExitStack

import numpy as np
from scipy.optimize import minimize

from sockeye_graph.evaluation.tables import table
from sockeye_graph.facts.checks.checker import load_judge
from sockeye_graph.facts.checks.context import needs_no_words
from sockeye_graph.facts.checks.entailment import THRESHOLD, WEIGHTS, signs_of
from sockeye_graph.facts.checks.tagging import TaggedText
from sockeye_graph.facts.checks.values import judge_tagged
from sockeye_graph.formats.lines import Lines
from sockeye_graph.formats.triples import build_triples
from sockeye_graph.graphs.limits import Limits
from sockeye_graph.pretrained.t5 import SMALL
from sockeye_graph.system.devices import DeviceSettings

_FOLDS, _FALSE_ALARMS = 5, 0.05


def fit(signs: np.ndarray, is_right: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        return np.logaddexp(0, np.where(is_right, -1, 1) * (signs @ weights)).sum() + (weights[1:] ** 2).sum() / 2

    return minimize(loss, np.zeros(signs.shape[1])).x


def main(paths: list[str]) -> None:
    entries = [entry for path in paths for entry in json.loads("".join(Lines(path, Limits()).pieces()))]
    graphs = [build_triples([triple[:3] for triple in entry["rdf"]], None, Limits()) for entry in entries]
    texts = [re.sub("</?b>", "", entry["sen"], flags=re.IGNORECASE) for entry in entries]
    labels = np.array([triple[3] for entry in entries for triple in entry["rdf"]])
    folds = np.array([number % _FOLDS for number, entry in enumerate(entries) for _ in entry["rdf"]])
    tagged = [TaggedText(text, graph.terms) for graph, text in zip(graphs, texts, strict=True)]
    verdicts = list(map(judge_tagged, graphs, tagged))
    plain = zip(graphs, map(needs_no_words, graphs, tagged), strict=True)
    is_plain = np.array([edge in own for graph, own in plain for edge in range(len(graph.edges))])
    by_values = np.array([fact.doubtful for verdict in verdicts for fact in verdict.facts])
    with ExitStack() as stack:
        signs = np.concatenate(signs_of(graphs, tagged, verdicts, load_judge(SMALL, DeviceSettings(), stack)))

    is_right, held_out = labels == "yes", np.zeros(len(labels))
    for fold in range(_FOLDS):
        fitted = (folds != fold) & ~by_values & ~is_plain
        held_out[folds == fold] = signs[folds == fold] @ fit(signs[fitted], is_right[fitted])

    def threshold(odds: np.ndarray) -> float:
        return float(
            np.quantile(np.where(by_values, odds.min(), np.where(is_plain, odds.max(), odds))[is_right], _FALSE_ALARMS)
        )

    doubts = {
        "values": by_values,
        "values and meaning": by_values | ~is_plain & (signs @ WEIGHTS < THRESHOLD),
        "the same, cross-validated": by_values | ~is_plain & (held_out < threshold(held_out)),
    }
    rows = [
        [name, *(f"{each[labels == kind].mean():.1%}" for kind in ("yes", "no", "no-lex"))]
        for name, each in doubts.items()
    ]
    print(table(["checks", "false alarms", "omissions caught", "wrong wordings caught"], rows))
    weights = fit(signs[~by_values & ~is_plain], is_right[~by_values & ~is_plain]).round(2)
    print(f"\nFitted weights: {weights.tolist()}; threshold: {threshold(signs @ weights):.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
