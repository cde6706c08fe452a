"""BLEU, chrF++ and TER, through sacrebleu. A new metric is one row of METRICS."""

import logging
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice, zip_longest
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER

from ..counting import plural
from ..errors import InputError, OptionError
from ..formats.prose import as_words, prose_lines
from .edits import QuickTer
from .protocols import PROTOCOLS, TOKENIZERS
from .scripts import spaced, tokenizer_for

logger = logging.getLogger(__name__)

Sentences = Sequence[str]

_CHUNK = 200  # sentences at a time, as sacrebleu keeps every n-gram of the references that it is given


def bleu_of(sums: np.ndarray, order: int = 4, is_sentence: bool = False) -> float:
    length, reference_length, *counts = map(int, sums)
    matches, totals = counts[:order], counts[4 : 4 + order]
    return BLEU.compute_bleu(matches, totals, length, reference_length, "exp", None, is_sentence, order).score


def _by(scorer: Any) -> Callable[[np.ndarray], float]:
    return lambda sums: scorer._compute_score_from_stats(sums.tolist()).score


class Metric(NamedTuple):
    """Statistics have a row for each sentence, and any rows add up to those of a corpus."""

    title: str
    statistics: str  # the scorer that counts them
    of_corpus: Callable[[np.ndarray], float]
    of_sentence: Callable[[np.ndarray], float]


METRICS = {
    "bleu": Metric("BLEU", "bleu", bleu_of, lambda row: bleu_of(row, is_sentence=True)),
    "bleu1": Metric("BLEU-1", "bleu", lambda sums: bleu_of(sums, 1), lambda row: bleu_of(row, 1, is_sentence=True)),
    # A sentence gets the smoothing of Popović's script, which matters for short ones.
    "chrf": Metric("chrF++", "chrf", _by(CHRF(word_order=2)), _by(CHRF(word_order=2, eps_smoothing=True))),
    "ter": Metric("TER", "ter", _by(TER()), _by(TER())),
}


class Metrics:
    """Scores systems against fixed references: for each sentence a list of them, which must not be empty."""

    def __init__(
        self,
        references: Sequence[Sentences],
        lowercase: bool = False,
        tokenize: str | None = None,
        protocol: str | None = None,
    ) -> None:
        """With no `tokenize`, the references' script decides."""
        self.protocol = protocol
        self._normalize: Callable[[str], str] = str
        if protocol:
            rules = PROTOCOLS[protocol]
            rules.check_texts(references)
            references = [texts[: rules.most_references] for texts in references]
            self._normalize, lowercase, tokenize = rules.normalize, rules.lowercase, rules.tokenize
        self.references = [list(map(self._normalize, texts)) for texts in references]
        needed = tokenizer_for(self.references)
        self.tokenize, self.is_unspaced = tokenize or needed, needed != "13a"
        if self.is_unspaced and self.tokenize not in ("zh", "char"):
            logger.warning("the references have no spaces between words, so BLEU needs --tokenize %s", needed)
        self._ter_by_letters = self.is_unspaced and self.tokenize != "zh"
        self._scorers = {
            "bleu": BLEU(lowercase, force=True, tokenize=self.tokenize),
            "chrf": CHRF(word_order=2, lowercase=lowercase),
            "ter": QuickTer(asian_support=self.tokenize == "zh", normalized=self.tokenize == "zh"),
        }

    def statistics(self, scorer: str, hypotheses: Sentences) -> np.ndarray:
        """sacrebleu's own significance tests get them in this way. A missing reference is None to it, never ""."""
        rows = []
        for start in range(0, len(hypotheses), _CHUNK):
            texts = list(map(self._normalize, hypotheses[start : start + _CHUNK]))
            references = self.references[start : start + _CHUNK]
            if scorer == "ter" and self._ter_by_letters:
                texts, references = list(map(spaced, texts)), [list(map(spaced, entry)) for entry in references]
            rows += self._scorers[scorer]._extract_corpus_statistics(texts, list(zip_longest(*references)))
        return np.array(rows, np.float64)

    def score(self, metric: str, hypotheses: Sentences) -> float:
        row = METRICS[metric]
        return row.of_corpus(self.statistics(row.statistics, hypotheses).sum(axis=0))

    def scores(self, hypotheses: Sentences) -> "Scores":
        bleu, chrf = (self.statistics(scorer, hypotheses) for scorer in ("bleu", "chrf"))
        return Scores(
            bleu_of(bleu.sum(axis=0)),
            bleu_of(bleu.sum(axis=0), order=1),
            METRICS["chrf"].of_corpus(chrf.sum(axis=0)),
            fmean(map(METRICS["chrf"].of_sentence, chrf)),
            self.signatures(),
            partial(self.score, "ter", hypotheses),
        )

    def signatures(self) -> dict[str, str]:
        counts, suffix = set(map(len, self.references)), f"|protocol:{self.protocol}" if self.protocol else ""
        for scorer in self._scorers.values():
            scorer.num_refs = max(counts) if len(counts) == 1 else -1
        signatures = {name: str(scorer.get_signature()) for name, scorer in self._scorers.items()}
        if self._ter_by_letters:
            signatures["ter"] += "|unspaced:char"
        return {name: f"{signature}|unicode:NFC{suffix}" for name, signature in signatures.items()}


@dataclass(frozen=True)
class Scores:
    """Scores from 0 to 100.

    Attributes:
        bleu, bleu1: Corpus BLEU, and the same for single words.
        chrf: Corpus chrF++.
        chrf_sentence_mean: The mean of the sentences' chrF++, as Popović's script gives it.
        ter: Corpus TER, for which lower is better. It is slow, and so is computed when it is first asked for.
        signatures: sacrebleu's, under "bleu", "chrf" and "ter". Report them with the scores.
    """

    bleu: float
    bleu1: float
    chrf: float
    chrf_sentence_mean: float
    signatures: Mapping[str, str] = field(repr=False, hash=False)
    _ter: Callable[[], float] = field(repr=False, compare=False)

    @cached_property
    def ter(self) -> float:
        return self._ter()


def with_references(references: Sequence[Sentences]) -> list[int]:
    """The indices of the entries that can be scored. A warning counts the others."""
    kept = [index for index, texts in enumerate(references) if texts]
    if not kept:
        raise InputError("there is no reference to score against")
    if len(kept) < len(references):
        logger.warning("left out %s with no reference", plural(len(references) - len(kept), "sentence"))
    return kept


def as_lists(hypotheses: Iterable[str], references: Iterable[Any]) -> tuple[list[str], list[list[Any]]]:
    """Checks what a caller gave, and lists the references of each hypothesis."""
    if isinstance(hypotheses, str) or isinstance(references, str):
        raise InputError("expected lists, with an item for each sentence")
    sentences = list(hypotheses)
    lists = [list(item) if isinstance(item, Iterable) and not isinstance(item, str) else [item] for item in references]
    if len(sentences) != len(lists):
        raise InputError(f"there are {len(sentences)} hypotheses, but references for {len(lists)}")
    for text in (*sentences, *(text for texts in lists for text in texts if text is not None)):
        if not isinstance(text, str):
            raise InputError(f"hypotheses and references must be strings, not {type(text).__name__}")
    return sentences, lists


def evaluate(
    hypotheses: Iterable[str],
    references: Iterable[str | Iterable[str]],
    *,
    lowercase: bool = False,
    tokenize: str | None = None,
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
    if tokenize not in (None, *TOKENIZERS) or protocol not in (None, *PROTOCOLS):
        raise OptionError(
            f"tokenize must be one of {', '.join(TOKENIZERS)}, and protocol one of {', '.join(PROTOCOLS)}"
        )
    sentences, lists = as_lists(hypotheses, references)
    present = cleaned_references(lists)
    kept, texts = with_references(present), cleaned(sentences, "<hypotheses>")
    return Metrics([present[index] for index in kept], lowercase, tokenize, protocol).scores(
        [texts[index] for index in kept]
    )


def cleaned_references(lists: Sequence[Sequence[str | None]]) -> list[list[str]]:
    """Cleans each entry's references, and drops the blank ones."""
    present = [[text for text in texts if text and text.strip()] for texts in lists]
    in_order = iter(cleaned([text for texts in present for text in texts], "<references>"))
    return [list(islice(in_order, len(texts))) for texts in present]


def cleaned(texts: Sentences, name: str) -> list[str]:
    """Cleans texts as reading them from a file would."""
    lines = prose_lines(enumerate(texts, 1), name, takes_json=False)
    return as_words([unicodedata.normalize("NFC", text).strip() for _, text in lines], name)
