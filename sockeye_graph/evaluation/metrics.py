"""BLEU and chrF++, through sacrebleu."""

from collections.abc import Sequence
from functools import partial

from sacrebleu.metrics import BLEU, CHRF

Sentences = Sequence[str]


class Metrics:
    """Scores systems against fixed references: one or more lists, each with a sentence for each input."""

    def __init__(self, references: Sequence[Sentences], lowercase: bool = False, tokenize: str = "13a") -> None:
        self.references = references
        bleu = partial(BLEU, lowercase=lowercase, tokenize=tokenize, force=True, references=references)
        self.bleu, self.bleu1 = bleu(), bleu(max_ngram_order=1)
        self.chrf = CHRF(word_order=2, lowercase=lowercase, references=references)
        self._settings = lowercase, tokenize

    def corpus_scores(self, hypotheses: Sentences) -> dict[str, float]:
        metrics = {"bleu": self.bleu, "bleu1": self.bleu1, "chrf": self.chrf}
        return {name: metric.corpus_score(hypotheses, None).score for name, metric in metrics.items()}

    def sentence_chrf(self, hypotheses: Sentences) -> list[float]:
        chrf = CHRF(word_order=2, lowercase=self.chrf.lowercase)
        rows = zip(hypotheses, *self.references, strict=True)
        return [chrf.sentence_score(hypothesis, references).score for hypothesis, *references in rows]

    def signatures(self) -> dict[str, str]:
        return {"bleu": str(self.bleu.get_signature()), "chrf": str(self.chrf.get_signature())}

    def subset(self, indices: Sequence[int]) -> "Metrics":
        return Metrics([[sentences[index] for index in indices] for sentences in self.references], *self._settings)
