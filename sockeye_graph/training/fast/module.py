"""MXNet's module for batches of many shapes, with each shape's symbol rewritten for speed on a CPU."""

import zlib
from collections import Counter
from collections.abc import Callable
from typing import Any

import mxnet as mx

from ..iterator import Shape, describe
from . import shortcuts
from .deferring import Deferral
from .rewriting import Rewriter

_PRODUCT = "FullyConnected"
_KEPT_SHAPES = 16  # each takes 15 MB for T5-small, and a corpus has hundreds


class RewritingModule(mx.mod.BucketingModule):
    def __init__(self, reads_graphs: bool, pools_dropout: bool, sym_gen: Callable[..., Any], **arguments: Any) -> None:
        self._reads_graphs, self._plain_symbol, self._devices = reads_graphs, sym_gen, len(arguments["context"])
        self._rules = shortcuts.rules(pools_dropout)
        self._largest: Shape = arguments["default_bucket_key"]
        rewriter, data, labels = self._rewriter(self._largest)
        rows = self._largest.rows // self._devices
        self._deferral = Deferral(rewriter.nodes(_PRODUCT), rows, arguments["fixed_param_names"] or ())
        self._first = self._applied(rewriter), data, labels  # it is asked for three times
        super().__init__(self._rewritten, state_names=self._deferral.taps, **arguments)

    def _rewriter(self, shape: Shape) -> tuple[Rewriter, list[str], list[str]]:
        options = {"real_nodes": shape.real_nodes, "distinct_graphs": shape.graphs} if self._reads_graphs else {}
        symbol, data_names, label_names = self._plain_symbol(shape, **options)
        data, labels = describe(shape._replace(rows=shape.rows // self._devices))
        return (
            Rewriter(symbol, {described.name: described.shape for described in data + labels}),
            data_names,
            label_names,
        )

    def _rewritten(self, shape: Shape) -> tuple[Any, list[str], list[str]]:
        if shape == self._largest:
            return self._first
        rewriter, data, labels = self._rewriter(shape)
        return self._applied(rewriter), data, labels

    def _applied(self, rewriter: Rewriter) -> Any:
        if not (deferral := self._deferral).taps:
            return rewriter.apply(self._rules)
        deferral.begin(rewriter.nodes(_PRODUCT))
        return rewriter.apply(self._rules | {_PRODUCT: deferral.rule}, deferral.outputs)

    def bind(self, grad_req: str, **arguments: Any) -> None:
        symbol, data_names, label_names = self._rewritten(self._largest)
        learning = set(symbol.list_arguments()) - {*self._fixed_param_names, *data_names, *label_names}
        wanted = {name: "write" if name in self._state_names else grad_req for name in learning}
        super().bind(grad_req=wanted, **arguments)
        if self._devices == 1:
            module = self._curr_module
            [executor] = module._exec_group.execs
            module._arg_params |= {name: executor.arg_dict[name] for name in module._arg_params}
            module._aux_params |= executor.aux_dict

    def get_params(self) -> Any:
        """On one device these are the arrays that are trained. MXNet would keep a copy, as it must for a GPU."""
        if self._devices == 1:
            self._params_dirty = False
        return super().get_params()

    def set_params(self, arg_params: Any, aux_params: Any, **more: Any) -> None:
        if self._devices > 1 or arg_params is not self._curr_module._arg_params:
            super().set_params(arg_params, aux_params, **more)

    def backward(self, out_grads: Any = None) -> None:
        super().backward(out_grads)
        for executor in self._curr_module._exec_group.execs:
            self._deferral.finish(executor)


class ForgettingModule(RewritingModule):
    """Keeps only the commonest shapes bound. It is for models whose update takes far longer than binding does."""

    def __init__(self, *arguments: Any, **more: Any) -> None:
        self._uses: Counter[Shape] = Counter()
        self._symbols: dict[Shape, tuple[bytes, list[str], list[str]]] = {}
        super().__init__(*arguments, **more)

    def _rewritten(self, shape: Shape) -> tuple[Any, list[str], list[str]]:
        if shape not in self._symbols:
            symbol, data, labels = super()._rewritten(shape)
            self._symbols[shape] = zlib.compress(symbol.tojson().encode()), data, labels
        packed, data, labels = self._symbols[shape]
        return mx.sym.load_json(zlib.decompress(packed).decode()), data, labels

    def switch_bucket(self, bucket_key: Shape, *shapes: Any) -> None:
        super().switch_bucket(bucket_key, *shapes)
        self._uses[bucket_key] += 1
        if len(self._buckets) > _KEPT_SHAPES:
            idle = (shape for shape in self._buckets if shape not in (bucket_key, self._largest))
            del self._buckets[min(idle, key=self._uses.__getitem__)]
