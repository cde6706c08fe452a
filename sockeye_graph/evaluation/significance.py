"""Two-sided tests of whether a system differs from the baseline, as in Beck et al. 2018, section 4.1."""

from collections.abc import Sequence
from typing import Any

from sacrebleu.significance import PairedTest
from scipy.stats import wilcoxon

from .metrics import Metrics, Sentences

RESAMPLES = 1000


def bootstrap_p(metrics: Metrics, baseline: Sentences, system: Sentences) -> float:
    """sacrebleu's paired bootstrap of BLEU, with its fixed seed."""
    test = PairedTest([("baseline", baseline), ("system", system)], {"BLEU": metrics.bleu}, None, "bs", RESAMPLES)
    results: Any = test()[1]
    first, second = results["BLEU"]
    # sacrebleu counts resamples whose difference exceeds the real one, and so finds no difference highly significant.
    return 1.0 if first.score == second.score else float(second.p_value)


def wilcoxon_p(baseline: Sequence[float], system: Sequence[float]) -> float:
    """The signed-rank test on sentence scores. Sentences that tie are left out."""
    return 1.0 if list(baseline) == list(system) else float(wilcoxon(baseline, system).pvalue)
