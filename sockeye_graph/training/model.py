"""Sockeye's training model, with what a pretrained one needs: parts that stay fixed, and a narrower output layer."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

import mxnet as mx
from sockeye import constants as C
from sockeye.training import TrainingModel

from ..counting import round_up
from ..decoders.device_form import DeviceForm
from ..encoders.pretrained import ADAPTER
from ..errors import OptionError
from ..pretrained.low_rank import is_low_rank
from .fast import joint_adam
from .fast.module import ForgettingModule, RewritingModule
from .preparation import PreparedData
from .settings import TrainSettings

_PRETRAINED = "pretrained"  # our own --fixed-param-strategy


class GraphTrainingModel(DeviceForm, TrainingModel):
    _clipping = 1.0
    _joint_update: Callable[[Any], None] | None = None

    def __init__(self, settings: TrainSettings, data: PreparedData, **sockeye_arguments: Any) -> None:
        self.settings, self.data = settings, data
        strategy = {"fixed_param_strategy": _PRETRAINED} if data.info.pretrained else {}
        super().__init__(sockeye_arguments["context"][0], **sockeye_arguments | strategy)

    def _output_layer(self, **arguments: Any) -> Any:
        layer = super()._output_layer(**arguments)
        return _NarrowOutput(layer, self.data) if self.data.info.pretrained else layer

    def _initialize(self, *arguments: Any) -> None:
        try:
            super()._initialize(*arguments)
        except ValueError as error:
            if "fixed_param_names" not in str(error):
                raise
            raise _unknown_name(str(error)) from None
        if set(self.module._fixed_param_names) >= set(self.executor_group.param_names):
            raise OptionError("every parameter is fixed, so there is nothing to train")

    def _bucketing_module(self, sym_gen: Any, **arguments: Any) -> Any:
        if self.on_gpu:
            return mx.mod.BucketingModule(sym_gen, **arguments)
        kind = ForgettingModule if self.data.info.pretrained else RewritingModule
        return kind(self.encoder.reads_structure, self.settings.pooled_dropout, sym_gen, **arguments)

    def taking_over(self, config: Any) -> Any:
        """Returns the optimizer's config, less what the model's own update will see to."""
        if not joint_adam.suits(config, self.context):
            return config
        rest, clips = copy(config), config.gradient_clipping_type == C.GRADIENT_CLIPPING_TYPE_NORM
        self._joint_update = partial(joint_adam.update, most_norm=config.gradient_clipping_threshold if clips else None)
        rest.gradient_clipping_type = C.GRADIENT_CLIPPING_TYPE_NONE
        return rest

    def get_global_gradient_norm(self) -> float:
        """A dot product is twenty times as fast as `norm`. Devices hold the same gradients by now."""
        flat = [copies[0].reshape(-1) for copies in self.executor_group.grad_arrays if copies[0] is not None]
        squares = mx.nd.add_n(*(mx.nd.dot(gradient, gradient) for gradient in flat))
        return float(squares.asscalar()) ** 0.5 * self.optimizer.rescale_grad

    def rescale_gradients(self, scale: float) -> None:
        """Clipping leaves its factor to the optimizer, which multiplies every gradient anyway."""
        if scale:
            self._clipping = scale
        else:
            super().rescale_gradients(0)

    def update(self) -> None:
        if self._joint_update:
            self._joint_update(self.current_module)
            self.module._params_dirty = True
            return
        optimizer, usual = self.optimizer, self.optimizer.rescale_grad
        optimizer.rescale_grad *= self._clipping
        super().update()
        optimizer.rescale_grad, self._clipping = usual, 1.0

    def _generate_fixed_param_names(self, param_names: list[str], strategy: str) -> list[str]:
        if strategy != _PRETRAINED:
            return super()._generate_fixed_param_names(param_names, strategy)
        output = C.DEFAULT_OUTPUT_LAYER_PREFIX
        if self.settings.freeze_pretrained or self.settings.encoder_options["low_rank"]:
            learning = [
                name for name in param_names if name.startswith(self.encoder.prefix + ADAPTER) or is_low_rank(name)
            ]
            fixed = [name for name in param_names if name not in learning]
        elif self.settings.freeze_embeddings:
            fixed = [name for name in param_names if name.startswith((C.SHARED_EMBEDDING_PREFIX, output))]
        else:
            fixed = [f"{output}bias"]  # no checkpoint has trained it
        return fixed + list(self.fixed_param_names or ())


def _unknown_name(message: str) -> OptionError:
    """From MXNet's own message, which quotes the name and lists others below."""
    name = message.split("input with name '")[1].split("' is not found")[0]
    return OptionError(f"--fixed-param-names: the model has no parameter {name}; the log of a run lists them")


class _NarrowOutput:
    """Scores only the vocabulary's first pieces, which hold all that the corpus has."""

    def __init__(self, layer: Any, data: PreparedData) -> None:
        self.layer = layer
        self.size = min(layer.vocab_size, round_up(1 + max(store.highest_id for store in data.stores.values()), 64))

    def __call__(self, hidden: Any) -> Any:
        layer = self.layer
        weight = layer.w.slice_axis(axis=0, begin=0, end=self.size)
        bias = mx.sym.Variable(layer.b.name, shape=(layer.vocab_size,)).slice_axis(axis=0, begin=0, end=self.size)
        return mx.sym.FullyConnected(hidden, weight, bias, num_hidden=self.size, flatten=False, name=layer.name)
