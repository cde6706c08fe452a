"""Translates validation graphs at each checkpoint, and scores the restored text."""

import logging
import time
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from sockeye import constants as C
from sockeye.evaluate import raw_corpus_rouge1

from ..evaluation.metrics import Metrics
from ..evaluation.scripts import spaced
from ..formats.prose import as_words
from ..model.folder import ModelFolder
from ..search.ensemble import Ensemble
from ..search.settings import SearchSettings
from ..system.files import open_output
from .preparation import PreparedData
from .workers import Workers

logger = logging.getLogger(__name__)

_METRICS = (C.BLEU_VAL, C.CHRF_VAL, C.ROUGE_1_VAL)


class CheckpointDecoder:
    def __init__(
        self, data: PreparedData, model: Path, context: Any, sample_size: int, workers: Workers | None
    ) -> None:
        self.model, self.context, self.workers = model, context, workers
        self.examples = data.validation_examples()
        if 0 < sample_size < len(self.examples):
            self.examples = Random(0).sample(self.examples, sample_size)  # the same sample in every run
        references = iter(as_words([text for example in self.examples for text in example.targets]))
        grouped = [list(islice(references, len(example.targets))) for example in self.examples]
        self.metrics = Metrics(grouped, data.info.pipeline.lowercase)
        if self.metrics.is_unspaced:
            logger.info("The references have no spaces, so validation BLEU is %s.", self.metrics.signatures()["bleu"])

    def decode_and_evaluate(self, checkpoint: int, output_name: str) -> dict[str, float]:
        """Scores run from 0 to 1, as Sockeye's do."""
        start = time.monotonic()
        is_leader = not self.workers or self.workers.rank == 0
        scores = self._scores(checkpoint, output_name) if is_leader else [0.0] * len(_METRICS)
        if self.workers:
            scores = self.workers.leaders(scores)
        return dict(zip(_METRICS, scores, strict=True)) | {C.DECODING_TIME: time.monotonic() - start}

    def _scores(self, checkpoint: int, output_name: str) -> list[float]:
        ensemble = Ensemble([ModelFolder(self.model)], self.context, SearchSettings(checkpoints=[checkpoint]))
        texts = [translation.text for translation in ensemble.translate(self.examples)]
        with open_output(output_name) as output:
            output.writelines(text + "\n" for text in texts)
        metrics, texts = self.metrics, as_words(texts)
        firsts = [references[0] for references in metrics.references]
        rouge = raw_corpus_rouge1(
            *(list(map(spaced, side)) if metrics.is_unspaced else side for side in (texts, firsts))
        )
        return [metrics.score("bleu", texts) / 100, metrics.score("chrf", texts) / 100, float(rouge)]
