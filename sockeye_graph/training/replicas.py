"""Training on several devices or workers, with the result of one device that takes the whole batch."""

from contextlib import nullcontext
from copy import copy
from typing import Any

import mxnet as mx

from .trainer import Trainer
from .workers import Workers


class ReplicatedTrainer(Trainer):
    """Every replica computes the gradient of its summed loss. The sum of those is normalised and clipped as one.

    Sockeye would normalise on each device, which weighs a word by how few others share its device.
    """

    def __init__(self, workers: Workers | None, *arguments: Any, **sockeye_arguments: Any) -> None:
        super().__init__(*arguments, **sockeye_arguments)
        self.workers = workers
        self.store = workers.store if workers else mx.kv.create(self.settings.kvstore)
        self._patience = workers.patience if workers else nullcontext
        self._tokens = 0

    def _initialize_optimizer(self) -> None:
        local = copy(self.optimizer_config)
        local.kvstore = None
        self.model.initialize_optimizer(local)
        if self.workers:
            self.model.optimizer.rescale_grad /= self.workers.count
        group = self.model.executor_group
        with self._patience():
            for name, copies in zip(group.param_names, group.param_arrays, strict=True):
                self.store.init(name, copies[0])  # worker 0's value stands
                self.store.pull(name, out=copies)
            mx.nd.waitall()

    def _step(self, model: Any, batch: Any, *arguments: Any) -> None:
        self._tokens += batch.num_tokens
        super()._step(model, batch, *arguments)

    def _reduce_gradients(self) -> None:
        if self.settings.loss_normalization_type == "valid":
            self.model.optimizer.rescale_grad = 1 / self._tokens
        self._tokens = 0
        group = self.model.executor_group
        with self._patience():
            for index, (name, copies) in enumerate(zip(group.param_names, group.grad_arrays, strict=True)):
                if copies[0] is not None:
                    self.store.pushpull(name, copies, priority=-index)
            if self.workers:
                mx.nd.waitall()

    # Workers decide on the learning rate and on stopping each by itself, from numbers that they have agreed on.

    def _evaluate(self, val_iter: Any, val_metric: Any) -> None:
        super()._evaluate(val_iter, val_metric)
        self._pool(val_metric)

    def _update_metrics(self, metric_train: Any, *arguments: Any) -> None:
        self._pool(metric_train)
        super()._update_metrics(metric_train, *arguments)

    def _pool(self, metrics: Any) -> None:
        if self.workers:
            metrics.get()  # which reads the last batches
            for metric in metrics.metrics:
                metric.sum_metric, metric.num_inst = self.workers.sum([metric.sum_metric, metric.num_inst])

    def _out_of_time(self, max_seconds: int | None) -> bool:
        mine = super()._out_of_time(max_seconds)
        return bool(self.workers.leaders([mine])[0]) if self.workers else mine
