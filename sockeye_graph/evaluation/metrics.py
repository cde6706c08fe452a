"""BLEU and chrF++, through sacrebleu."""

import logging
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import zip_longest
from statistics import fmean

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from ..counting import plural
from ..errors import InputError, OptionError
from .protocols import PROTOCOLS, TOKENIZERS

logger = logging.getLogger(__name__)

Sentences = Sequence[str]


@dataclass(frozen=True)
class Scores:
    """Scores from 0 to 100.

    Attributes:
        bleu, bleu1: Corpus BLEU, and the same for single words.
        chrf: Corpus chrF++.
        chrf_sentence_mean: The mean of the sentences' chrF++, as Popović's script gives it.
        signatures: sacrebleu's, under "bleu" and "chrf". Report them with the scores.
    """

    bleu: float
    bleu1: float
    chrf: float
    chrf_sentence_mean: float
    signatures: Mapping[str, str] = field(repr=False, hash=False)


class Metrics:
    """Scores systems against fixed references: for each sentence a list of them, which must not be empty."""

    def __init__(
        self,
        references: Sequence[Sentences],
        lowercase: bool = False,
        tokenize: str = "13a",
        protocol: str | None = None,
    ) -> None:
        self.protocol, self.lowercase = protocol, lowercase or bool(protocol)
        self.tokenize = "none" if protocol else tokenize
        most = PROTOCOLS[protocol].most_references if protocol else None
        self.references = [self._normalized(texts[:most]) for texts in references]

    def _normalized(self, texts: Sentences) -> Sentences:
        return list(map(PROTOCOLS[self.protocol].normalize, texts)) if self.protocol else texts

    @cached_property
    def _metrics(self) -> tuple[BLEU, CHRF]:
        streams = list(zip_longest(*self.references))  # a missing reference is None to sacrebleu, never ""
        bleu = BLEU(self.lowercase, force=True, tokenize=self.tokenize, references=streams)
        return bleu, CHRF(word_order=2, lowercase=self.lowercase, references=streams)

    def bleu(self, hypotheses: Sentences) -> float:
        return bleu_of(self.bleu_statistics(hypotheses).sum(axis=0))

    def chrf(self, hypotheses: Sentences) -> float:
        return self.chrf_of(self.chrf_statistics(hypotheses).sum(axis=0))

    # Statistics have a row for each sentence, and any rows add up to those of a corpus. sacrebleu's own significance
    # tests get them in this way.

    def bleu_statistics(self, hypotheses: Sentences) -> np.ndarray:
        return np.array(self._metrics[0]._extract_corpus_statistics(self._normalized(hypotheses), None), np.int64)

    def chrf_statistics(self, hypotheses: Sentences) -> np.ndarray:
        return np.array(self._metrics[1]._extract_corpus_statistics(self._normalized(hypotheses), None), np.int64)

    def chrf_of(self, sums: np.ndarray) -> float:
        return self._metrics[1]._compute_score_from_stats(sums.tolist()).score

    def sentence_chrf(self, hypotheses: Sentences) -> list[float]:
        """With the smoothing of Popović's script, which matters for short sentences."""
        chrf = copy(self._metrics[1])
        chrf.eps_smoothing = True
        rows = chrf._extract_corpus_statistics(self._normalized(hypotheses), None)
        return [chrf._compute_score_from_stats(row).score for row in rows]

    def scores(self, hypotheses: Sentences) -> Scores:
        sums, mean = self.bleu_statistics(hypotheses).sum(axis=0), fmean(self.sentence_chrf(hypotheses))
        return Scores(bleu_of(sums), bleu_of(sums, order=1), self.chrf(hypotheses), mean, self.signatures())

    def signatures(self) -> dict[str, str]:
        suffix = f"|protocol:{self.protocol}" if self.protocol else ""
        return {
            name: f"{metric.get_signature()}{suffix}"
            for name, metric in zip(("bleu", "chrf"), self._metrics, strict=True)
        }


def bleu_of(sums: np.ndarray, order: int = 4) -> float:
    length, reference_length, *counts = sums.tolist()
    compute = partial(BLEU.compute_bleu, smooth_method="exp", max_ngram_order=order)
    return compute(counts[:order], counts[4 : 4 + order], length, reference_length).score


def with_references(references: Sequence[Sentences]) -> list[int]:
    """The indices of the entries that can be scored. A warning counts the others."""
    kept = [index for index, texts in enumerate(references) if texts]
    if not kept:
        raise InputError("there is no reference to score against")
    if len(kept) < len(references):
        logger.warning("left out %s with no reference", plural(len(references) - len(kept), "sentence"))
    return kept


def evaluate(
    hypotheses: Iterable[str],
    references: Iterable[str | Iterable[str]],
    *,
    lowercase: bool = False,
    tokenize: str = "13a",
    protocol: str | None = None,
) -> Scores:
    """Scores sentences as sockeye-graph-evaluate does.

    Args:
        hypotheses: The sentences.
        references: For each of them a string, or a list of strings. A blank one is missing.
        lowercase, tokenize, protocol: As the command's flags.

    >>> evaluate(["the cat sat on the mat"], [["a dog", "the cat sat on the mat"]]).chrf
    100.0
    """
    if tokenize not in TOKENIZERS or protocol not in (None, *PROTOCOLS):
        raise OptionError(
            f"tokenize must be one of {', '.join(TOKENIZERS)}, and protocol one of {', '.join(PROTOCOLS)}"
        )
    if isinstance(hypotheses, str) or isinstance(references, str):
        raise InputError("expected lists, with an item for each sentence")
    sentences = list(hypotheses)
    lists = [list(item) if isinstance(item, Iterable) and not isinstance(item, str) else [item] for item in references]
    if len(sentences) != len(lists):
        raise InputError(f"there are {len(sentences)} hypotheses, but references for {len(lists)}")
    for text in (*sentences, *(text for texts in lists for text in texts if text is not None)):
        if not isinstance(text, str):
            raise InputError(f"hypotheses and references must be strings, not {type(text).__name__}")
    present = [[_clean(text) for text in texts if text and text.strip()] for texts in lists]
    kept = with_references(present)
    return Metrics([present[i] for i in kept], lowercase, tokenize, protocol).scores(
        [_clean(sentences[i]) for i in kept]
    )


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()
