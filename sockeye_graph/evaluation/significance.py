"""Two-sided tests of whether a system differs from the baseline, as in Beck et al. 2018, section 4.1."""

from collections.abc import Sequence

import numpy as np

from .metrics import bleu_of

RESAMPLES = 1000


def bootstrap_p(baseline: np.ndarray, system: np.ndarray, resamples: int = RESAMPLES) -> float:
    """The paired bootstrap of BLEU, from both systems' `bleu_statistics`, with a fixed seed.

    If the systems were equally good, their difference would spread around 0 as the resampled ones spread around
    their mean. p is the share that lie as far out, on either side, as the real difference does.
    """
    random, size = np.random.default_rng(0), len(baseline)

    def difference(times: np.ndarray) -> float:
        return bleu_of(times @ system) - bleu_of(times @ baseline)

    real = difference(np.ones(size, np.int64))
    drawn = np.array(
        [difference(np.bincount(random.integers(size, size=size), minlength=size)) for _ in range(resamples)]
    )
    return float((1 + (np.abs(drawn - drawn.mean()) >= abs(real)).sum()) / (1 + resamples))


def wilcoxon_p(baseline: Sequence[float], system: Sequence[float]) -> float:
    """The signed-rank test on sentence scores. Sentences that tie are left out."""
    from scipy.stats import wilcoxon  # which takes a second to import

    return 1.0 if list(baseline) == list(system) else float(wilcoxon(baseline, system).pvalue)
