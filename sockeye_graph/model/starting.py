"""Starting from a trained model's parameters.

A codec that extends another keeps every token and edge type under its old id, and adds the new ones after them. So
each old array is the leading corner of the new one, whichever encoder it belongs to.
"""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from sockeye import constants as C

from ..errors import ModelError, OptionError
from .folder import CodecFiles, ModelFolder, first_difference
from .storage import INFO_NAME

logger = logging.getLogger(__name__)

USE_INIT_FROM = "to go on from a trained model, use --init-from MODEL"


def carried_over(base: ModelFolder, fresh: Mapping[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """Each of the base's parameters in its new shape. What it does not fill keeps its `fresh` values."""
    tokens = {
        f"{C.SOURCE_EMBEDDING_PREFIX}weight": len(base.codec.source_vocab),
        f"{C.TARGET_EMBEDDING_PREFIX}weight": len(base.codec.target_vocab),
        f"{C.SHARED_EMBEDDING_PREFIX}weight": len(base.codec.target_vocab),
    }
    for name, array in base.parameters().items():
        old = array.asnumpy()[: tokens.get(name)]  # the rows after the tokens' are for pointers, and never used
        if name not in fresh or old.ndim != fresh[name].ndim:
            raise ModelError(f"{base.path / C.PARAMS_BEST_NAME} does not belong to its config: it has {name}")
        new = fresh[name]
        corner = tuple(slice(min(sizes)) for sizes in zip(old.shape, new.shape, strict=True))
        if name == f"{C.DEFAULT_OUTPUT_LAYER_PREFIX}bias":
            new[:] = np.median(old)
        new[corner] = old[corner]
        yield name, new


def check_params_file(path: str, data: CodecFiles) -> None:
    """--params takes arrays by position, so the ids must mean what they meant where the file comes from."""
    folder = Path(path).parent
    if not (folder / INFO_NAME).exists():
        folder = Path(path).resolve().parent
    if not (folder / INFO_NAME).exists():
        logger.warning(
            "--params: %s lies in no model folder, so its vocabularies cannot be checked; %s", path, USE_INIT_FROM
        )
    elif difference := first_difference(CodecFiles(folder), data, ignored=("preprocessing", "parsers")):
        raise OptionError(f"--params cannot be used: {folder} and this run differ in {difference}; {USE_INIT_FROM}")
