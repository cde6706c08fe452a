"""Sockeye's trainer, with a progress bar, one line a checkpoint, and a stop when the loss becomes NaN."""

import logging
import math
from argparse import Namespace
from pathlib import Path
from typing import Any

import mxnet as mx
from sockeye import constants as C
from sockeye.training import EarlyStoppingTrainer

from ..errors import TrainingError
from ..model_folder import reading
from ..pictures.plots import plot_learning_curves
from ..progress import progress_bar

logger = logging.getLogger(__name__)


class Trainer(EarlyStoppingTrainer):
    def __init__(self, args: Namespace, **sockeye_arguments: Any) -> None:
        super().__init__(**sockeye_arguments)
        self.args = args
        self._bar: Any = None
        self._resumed_at: int | None = None
        self._has_stepped = False

    def fit(self, **arguments: Any) -> Any:
        try:
            state = super().fit(**arguments)
        finally:
            self._close_bar()
        if self._resumed_at is not None and not self._has_stepped:
            more = "" if state.converged or state.diverged else "; raise the limit that stopped it to train on"
            logger.info("Training in %s has already finished%s.", self.args.output, more)
        elif state.best_checkpoint and not state.diverged:
            best = state.best_metric * (1 if state.early_stopping_metric == "perplexity" else 100)
            summary = state.best_checkpoint, state.early_stopping_metric, best, self.args.output
            logger.info("Finished. Checkpoint %d is the best (validation %s %.2f); the model is in %s.", *summary)
        return state

    def _initialize_parameters(self, params: str | None, allow_missing_params: bool) -> None:
        if self.args.embed_init_sigma:
            self.optimizer_config.initializer = _with_embeddings(
                self.optimizer_config.initializer, *self.args.embed_init_sigma
            )
        if params:
            with reading(Path(params)):
                super()._initialize_parameters(params, allow_missing_params)
        else:
            super()._initialize_parameters(params, allow_missing_params)
        parameters, _ = self.model.module.get_params()
        logger.info("The model has %s parameters.", f"{sum(array.size for array in parameters.values()):,}")

    def _load_training_state(self, train_iter: Any) -> None:
        with reading(Path(self.training_state_dirname)):
            super()._load_training_state(train_iter)
        self._resumed_at = self.state.checkpoint

    def _step(
        self, model: Any, batch: Any, checkpoint_interval: int, metric_train: Any, metric_loss: Any = None
    ) -> None:
        if self._resumed_at is not None and not self._has_stepped:
            logger.info("Resuming from checkpoint %d.", self._resumed_at)
        self._has_stepped = True
        if self._bar is None:
            total = checkpoint_interval * self.update_interval
            description = f"checkpoint {self.state.checkpoint + 1}"
            self._bar = progress_bar(description, "batches", total=total, initial=(self.state.batches - 1) % total)
        super()._step(model, batch, checkpoint_interval, metric_train, metric_loss)
        self.state.samples += len(batch.index) - batch.data[0].shape[0]  # Sockeye will add the rows, spare ones too
        self._bar.update()
        if not all(math.isfinite(metric.sum_metric) for metric in metric_train.metrics):
            best = self.state.best_checkpoint
            kept = (
                f"{self.args.output} keeps the best model, checkpoint {best}" if best else "no checkpoint came before"
            )
            raise TrainingError(
                f"the loss became NaN at update {self.state.updates}; {kept}. Try a lower --initial-learning-rate"
            )

    def _save_training_state(self, train_iter: Any) -> None:
        super()._save_training_state(train_iter)
        self._close_bar()
        if self.state.metrics:
            logger.info("%s", self._summary())
            if self.args.plot_curves:
                plot_learning_curves(self.state.metrics, self.args.plot_curves)

    def _summary(self) -> str:
        state, metrics = self.state, self.state.metrics[-1]
        parts = [
            f"checkpoint {state.checkpoint:3d}",
            f"epoch {state.epoch:3d}",
            f"updates {state.updates:6d}",
            f"perplexity: train {metrics['perplexity-train']:7.2f}, validation {metrics['perplexity-val']:7.2f}",
            *([f"BLEU {100 * metrics['bleu-val']:5.2f}"] if "bleu-val" in metrics else []),
            f"{state.time_elapsed:5.0f} s",
            *(["best"] if state.best_checkpoint == state.checkpoint else []),
        ]
        return "  ".join(parts)

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def _with_embeddings(initializer: Any, source_sigma: float, target_sigma: float) -> Any:
    """The first pattern that matches counts, so embeddings that both sides share start as the target's do."""
    patterns = [f"{C.SOURCE_EMBEDDING_PREFIX}weight", C.EMBED_INIT_PATTERN, ".*"]
    return mx.init.Mixed(patterns, [mx.init.Normal(source_sigma), mx.init.Normal(target_sigma), initializer])
