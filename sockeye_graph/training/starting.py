"""The values that parameters start with, where they are not simply Sockeye's."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import mxnet as mx
import numpy as np
from sockeye import constants as C
from sockeye.utils import load_params

from ..codec.vocabulary import EOS, Vocabulary
from ..errors import ModelError, OptionError
from ..model.starting import USE_INIT_FROM
from ..system.files import damage_to
from .node_vectors import with_vectors


def with_embeddings(initializer: Any, source_sigma: float, target_sigma: float) -> Any:
    """The first pattern that matches counts, so embeddings that both sides share start as the target's do."""
    patterns = [f"{C.SOURCE_EMBEDDING_PREFIX}(factor[0-9]+_)?weight", C.EMBED_INIT_PATTERN, ".*"]
    return mx.init.Mixed(patterns, [mx.init.Normal(source_sigma), mx.init.Normal(target_sigma), initializer])


def assign(module: Any, arrays: Iterable[tuple[str, np.ndarray]], source: str) -> None:
    parameters, others = module.get_params()
    for name, array in arrays:
        if array.shape != parameters[name].shape:
            raise ModelError(f"the weights of {source} do not fit its config: {name} has the shape {array.shape}")
        parameters[name][:] = array
    module.set_params(parameters, others)


def load_file(path: str, module: Any, allow_missing: bool) -> None:
    """Takes a --params file, or says in what it differs from the model, which is no damage to the file."""
    with damage_to(Path(path)):
        given, _ = load_params(path)
    initial = module.get_params()[0]
    for name, array in sorted(initial.items()):
        if name not in given and not allow_missing:
            raise OptionError(f"--params: {path} lacks {name}; add --allow-missing-params, or, {USE_INIT_FROM}")
        if name in given and given[name].shape != array.shape:
            shapes = f"{given[name].shape} in {path}, but {array.shape} here"
            raise OptionError(f"--params cannot be used: {name} has the shape {shapes}; {USE_INIT_FROM}")
    if (unused := given.keys() - initial.keys()) and not allow_missing:
        cause = f"this model lacks {min(unused)}, which {path} has"
        raise OptionError(f"--params: {cause}; add --allow-missing-params, or, {USE_INIT_FROM}")
    assign(module, ((name, given[name]) for name in initial if name in given), path)


def load_vectors(path: str, module: Any, vocabulary: Vocabulary) -> None:
    parameters = module.get_params()[0]
    [name] = parameters.keys() & {f"{C.SOURCE_EMBEDDING_PREFIX}weight", f"{C.SHARED_EMBEDDING_PREFIX}weight"}
    labels = [(token or "") if id > EOS else "" for id, token in enumerate(vocabulary.by_id())]
    assign(module, [(name, with_vectors(path, labels, parameters[name].asnumpy()))], path)
