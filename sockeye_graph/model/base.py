"""Archives without the pretrained weights that training left untouched, and putting those back."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from sockeye import constants as C

from ..errors import ModelError
from ..pretrained.architectures import weight_names
from ..pretrained.checkpoint import Checkpoint
from .info import Pretrained

LEARNED_NAME, BASE_NAME = "learned.safetensors", "base.json"
_TABLES = (f"{C.SHARED_EMBEDDING_PREFIX}weight", f"{C.DEFAULT_OUTPUT_LAYER_PREFIX}weight")


def _is_bases(name: str, base: Pretrained) -> bool:
    return name in _TABLES or name in weight_names(base.shape).values()


def split_off(parameters: Mapping[str, np.ndarray], base: Pretrained, own_rows: Sequence[int]) -> dict[str, bytes]:
    """The files that take the place of the parameters. `own_rows` are those of tokens that the base lacks."""
    from safetensors.numpy import save

    learned = {name: array[own_rows] if name in _TABLES else array for name, array in parameters.items()}
    learned = {name: learned[name] for name in sorted(learned) if name in _TABLES or not _is_bases(name, base)}
    record = {"name": base.name, "revision": base.revision, "sha256": _digest(parameters, base)}
    return {LEARNED_NAME: save(learned), BASE_NAME: json.dumps(record, indent=1).encode()}


def put_together(
    files: Mapping[str, bytes], base: Pretrained, tokens: Sequence[str | None], own_rows: Sequence[int], beside: Path
) -> dict[str, np.ndarray]:
    """A base that came from a folder must lie `beside` the archive, under its old name."""
    from safetensors.numpy import load

    is_local = base.revision.startswith("sha256:")
    source = str((beside / Path(base.name).name).absolute()) if is_local else f"{base.name}@{base.revision}"
    learned, parameters = load(files[LEARNED_NAME]), dict(Checkpoint(source, is_known=True).weights(tokens))
    for name in set(_TABLES).intersection(parameters):
        parameters[name][own_rows] = learned.pop(name)
    if _digest(parameters, base) != json.loads(files[BASE_NAME])["sha256"]:
        raise ModelError(f"the weights of {source} are not those that this model was trained on")
    return parameters | learned


def _digest(parameters: Mapping[str, np.ndarray], base: Pretrained) -> str:
    digest = hashlib.sha256()
    for name in sorted(parameters):
        if _is_bases(name, base):
            digest.update(np.ascontiguousarray(parameters[name]).data)
    return digest.hexdigest()
