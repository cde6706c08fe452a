"""The model that comes with the package."""

import os
from pathlib import Path

from ...model.storage import INFO_NAME, BuiltIn
from ...system.files import PathLike

READY = "ready"


def located(model: PathLike) -> PathLike:
    """The ready model's archive for its name, unless a model folder here has that name. Any other path as it is."""
    is_ready = os.fspath(model) == READY and not Path(READY, INFO_NAME).exists()
    return BuiltIn(Path(__file__).with_name("model.zip")) if is_ready else model
