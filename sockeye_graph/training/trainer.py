"""Sockeye's trainer, with its starting weights, progress, a stop when the loss becomes NaN, and averaging."""

import inspect
import logging
import math
from pathlib import Path
from typing import Any

import mxnet as mx
from sockeye import constants as C
from sockeye.average import average
from sockeye.files import relink
from sockeye.training import EarlyStoppingTrainer
from sockeye.utils import save_params

from ..errors import OptionError, TrainingError
from ..model.folder import AVERAGE_NAME, publish
from ..model.starting import carried_over
from ..pictures.plots import plot_learning_curves
from ..pretrained.checkpoint import Checkpoint
from ..system import gpus
from ..system.files import damage_to
from ..system.progress import progress_bar
from . import starting
from .curves import write_curves
from .fast.perplexity import LatePerplexity
from .history import Summary
from .preparation import PreparedData
from .settings import TrainSettings

logger = logging.getLogger(__name__)

_BATCHES_AHEAD = 32  # of a GPU. It works them off while a new shape is bound.


class Trainer(EarlyStoppingTrainer):
    optimizer_config: Any

    def __init__(
        self, settings: TrainSettings, data: PreparedData, checkpoint: Checkpoint | None, **sockeye_arguments: Any
    ) -> None:
        super().__init__(**sockeye_arguments)
        self.settings, self.data, self.checkpoint = settings, data, checkpoint
        self.folder = Path(self.model.output_dir)
        self._bar: Any = None
        self._resumed_at: int | None = None
        self._has_stepped = False
        self._num_parameters = 0
        _check_optimizer_params(self.optimizer_config)
        self.optimizer_config = self.model.taking_over(self.optimizer_config)
        self._metric_train: Any = None
        publish(self.folder, data)

    def fit(self, **arguments: Any) -> Any:
        try:
            state = super().fit(**arguments)
        finally:
            self._close_bar()
        output = self.settings.output
        if self._resumed_at is not None and not self._has_stepped:
            more = "" if state.converged or state.diverged else "; raise the limit that stopped it to train on"
            logger.info("Training in %s has already finished%s.", output, more)
        elif self.settings.prefers_last and state.best_checkpoint and not state.diverged:
            logger.info("Finished. The model in %s is that of the last checkpoint.", output)
        elif state.best_checkpoint and not state.diverged:
            best = state.best_metric * (1 if state.early_stopping_metric == "perplexity" else 100)
            summary = state.best_checkpoint, state.early_stopping_metric, best, output
            logger.info("Finished. Checkpoint %d is the best (validation %s %.2f); the model is in %s.", *summary)
        return state

    def _initialize_parameters(self, params: str | None, allow_missing_params: bool) -> None:
        settings, config, module = self.settings, self.optimizer_config, self.model.module
        if settings.embed_init_sigma:
            config.initializer = starting.with_embeddings(config.initializer, *settings.embed_init_sigma)
        super()._initialize_parameters(None, allow_missing_params)
        self._num_parameters = sum(array.size for array in module.get_params()[0].values())
        logger.info("The model has %s parameters.", f"{self._num_parameters:,}")
        if Path(self.training_state_dirname).exists():
            return
        if params:
            starting.load_file(params, module, allow_missing_params)
        elif base := settings.data.base:
            fresh = {name: array.asnumpy() for name, array in module.get_params()[0].items()}
            starting.assign(module, carried_over(base, fresh), str(base.path))
        elif self.checkpoint:
            tokens = self.data.codec.target_vocab.by_id()
            starting.assign(module, self.checkpoint.weights(tokens), self.checkpoint.name)
        elif settings.node_vectors:
            starting.load_vectors(settings.node_vectors, module, self.data.codec.source_vocab)

    def _load_training_state(self, train_iter: Any) -> None:
        with damage_to(Path(self.training_state_dirname)):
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
        self._require_finite_loss()

    def _create_metrics(self, *arguments: Any) -> tuple[Any, Any, Any]:
        self._metric_train, validation, loss = super()._create_metrics(*arguments)
        delay = _BATCHES_AHEAD if gpus.is_gpu(self.model.context[0]) else 0
        for group in (self._metric_train, validation):
            group.metrics = [
                LatePerplexity(metric, delay) if metric.name == C.PERPLEXITY else metric for metric in group.metrics
            ]
        return self._metric_train, validation, loss

    def _save_params(self) -> None:
        if self._metric_train:
            self._metric_train.get()
            self._require_finite_loss()
        super()._save_params()

    def _require_finite_loss(self) -> None:
        if not all(math.isfinite(metric.sum_metric) for metric in self._metric_train.metrics):
            best, output = self.state.best_checkpoint, self.settings.output
            kept = f"{output} keeps the best model, checkpoint {best}" if best else "no checkpoint came before"
            raise TrainingError(
                f"the loss became NaN by update {self.state.updates}; {kept}. Try a lower --initial-learning-rate"
            )

    def _save_training_state(self, train_iter: Any) -> None:
        state = self.state
        if state.metrics:
            Summary(self._num_parameters, round(state.time_elapsed, 1), state.epoch).save(self.folder)
            if self.settings.prefers_last and not state.diverged:
                state.best_checkpoint = state.checkpoint
                self._update_best_params_link()
        super()._save_training_state(train_iter)
        self._close_bar()
        if state.metrics:
            logger.info("%s", self._checkpoint_line())
            write_curves(state.metrics, state.start_tic, self.folder)
            if self.settings.plot_curves:
                plot_learning_curves(state.metrics, self.settings.plot_curves)

    def _protected_checkpoints(self) -> list[int]:
        """The best ones, as many as are to be averaged."""
        metric = self.state.early_stopping_metric
        values = {number: row[f"{metric}-val"] for number, row in enumerate(self.state.metrics, 1)}
        there = [
            n for n, value in values.items() if math.isfinite(value) and (self.folder / (C.PARAMS_NAME % n)).exists()
        ]
        by_score = sorted(there, key=values.__getitem__, reverse=C.METRIC_MAXIMIZE[metric])
        return (there[::-1] if self.settings.prefers_last else by_score)[: self.settings.average_checkpoints]

    def _cleanup(self, *arguments: Any, **more: Any) -> None:
        """Averages while the training state is still there, so that a kill leaves a run that does it again."""
        if len(numbers := sorted(self._protected_checkpoints())) > 1:
            arrays = average(str(self.folder / (C.PARAMS_NAME % number)) for number in numbers)
            save_params(
                {name.partition(":")[2]: array for name, array in arrays.items()}, str(self.folder / AVERAGE_NAME)
            )
            relink(self.best_params_fname, AVERAGE_NAME)
            logger.info("params.best is the average of checkpoints %s.", ", ".join(map(str, numbers)))
        super()._cleanup(*arguments, **more)

    def _checkpoint_line(self) -> str:
        state, metrics = self.state, self.state.metrics[-1]
        parts = [
            f"checkpoint {state.checkpoint:3d}",
            f"epoch {state.epoch:3d}",
            f"updates {state.updates:6d}",
            f"perplexity: train {metrics['perplexity-train']:7.2f}, validation {metrics['perplexity-val']:7.2f}",
            *([f"BLEU {100 * metrics['bleu-val']:5.2f}"] if "bleu-val" in metrics else []),
            f"{state.time_elapsed:5.0f} s",
            *(["best"] if state.best_checkpoint == state.checkpoint and not self.settings.prefers_last else []),
        ]
        return "  ".join(parts)

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def _check_optimizer_params(config: Any) -> None:
    optimizer = mx.optimizer.Optimizer.opt_registry[config.name]
    known = {name for base in optimizer.__mro__[:-1] for name in inspect.signature(base.__init__).parameters}
    known -= {"self", "kwargs", "sym", "param_dict", "param_idx2name"}
    for name in sorted(config.params.keys() - known):
        raise OptionError(f"--optimizer-params: {config.name} has no {name}; it has {', '.join(sorted(known))}")
