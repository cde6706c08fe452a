"""Translates validation graphs at each checkpoint, and scores the restored text."""

import time
from pathlib import Path
from random import Random
from typing import Any

from sockeye import constants as C
from sockeye.evaluate import raw_corpus_rouge1

from ..data.preparation import read_validation_examples
from ..evaluation.metrics import Metrics
from ..files import open_output
from ..inference.ensemble import Ensemble
from ..inference.search import SearchSettings
from ..model_folder import ModelFolder
from .workers import Workers

_METRICS = (C.BLEU_VAL, C.CHRF_VAL, C.ROUGE_1_VAL)


class CheckpointDecoder:
    def __init__(self, data: ModelFolder, model: Path, context: Any, sample_size: int, workers: Workers | None) -> None:
        self.model, self.context, self.workers = model, context, workers
        self.lowercase = data.info.pipeline.lowercase
        self.examples = read_validation_examples(data.path)
        if 0 < sample_size < len(self.examples):
            self.examples = Random(0).sample(self.examples, sample_size)  # the same sample in every run
        self.references = [example.target or "" for example in self.examples]
        if data.info.join_bpe:
            self.references = [" ".join(word for word, _ in data.words.join(text.split())) for text in self.references]

    def decode_and_evaluate(self, checkpoint: int, output_name: str) -> dict[str, float]:
        """Scores run from 0 to 1, as Sockeye's do."""
        start = time.monotonic()
        is_leader = not self.workers or self.workers.rank == 0
        scores = self._scores(checkpoint, output_name) if is_leader else [0.0] * len(_METRICS)
        if self.workers:
            scores = self.workers.leaders(scores)
        return dict(zip(_METRICS, scores, strict=True)) | {C.DECODING_TIME: time.monotonic() - start}

    def _scores(self, checkpoint: int, output_name: str) -> list[float]:
        ensemble = Ensemble([ModelFolder(self.model)], self.context, SearchSettings(), [checkpoint])
        texts = [translation.text for translation in ensemble.translate(self.examples)]
        with open_output(output_name) as output:
            output.writelines(text + "\n" for text in texts)
        scores = Metrics([self.references], self.lowercase).corpus_scores(texts)
        return [scores["bleu"] / 100, scores["chrf"] / 100, float(raw_corpus_rouge1(texts, self.references))]
