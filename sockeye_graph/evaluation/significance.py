"""Confidence intervals, and two-sided tests of whether two systems differ, as in Beck et al. 2018, section 4.1."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .metrics import bleu_of

RESAMPLES = 1000


def _resampled(size: int, resamples: int) -> Iterator[np.ndarray]:
    """How often each sentence is drawn, with a fixed seed."""
    random = np.random.default_rng(0)
    return (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(resamples))


def interval(statistics: np.ndarray, score: Callable[[np.ndarray], float]) -> tuple[float, float]:
    """The range that holds 95% of the scores of resampled test sets."""
    low, high = np.percentile(
        [score(times @ statistics) for times in _resampled(len(statistics), RESAMPLES)], [2.5, 97.5]
    )
    return float(low), float(high)


def bootstrap_p(baseline: np.ndarray, system: np.ndarray, resamples: int = RESAMPLES) -> float:
    """The paired bootstrap of BLEU, from both systems' statistics.

    If the systems were equally good, their difference would spread around 0 as the resampled ones spread around
    their mean. p is the share that lie as far out, on either side, as the real difference does.
    """

    def difference(times: np.ndarray) -> float:
        return bleu_of(times @ system) - bleu_of(times @ baseline)

    real = difference(np.ones(len(baseline), np.int64))
    drawn = np.array(list(map(difference, _resampled(len(baseline), resamples))))
    return float((1 + (np.abs(drawn - drawn.mean()) >= abs(real)).sum()) / (1 + resamples))


def wilcoxon_p(baseline: Sequence[float], system: Sequence[float]) -> float:
    """The signed-rank test on sentence scores. Sentences that tie are left out."""
    from scipy.stats import wilcoxon  # which takes a second to import

    return 1.0 if list(baseline) == list(system) else float(wilcoxon(baseline, system).pvalue)
