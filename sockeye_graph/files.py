"""Output files that appear whole or not at all."""

import gzip
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sockeye.files import PARTIAL_SUFFIX, replacing

PathLike = str | os.PathLike[str]


@contextmanager
def whole_file(path: PathLike) -> Iterator[Path]:
    """Yields a path to write to, which becomes `path` when the block ends well."""
    target = Path(path)
    if target.exists() and not target.is_file() or str(path).startswith("/dev/"):
        yield target  # a pipe or a device cannot be replaced
        return
    try:
        with replacing(str(target.resolve())) as partial:
            yield Path(partial)
    except OSError as error:
        if error.filename is None or str(error.filename).endswith(PARTIAL_SUFFIX):
            error.filename = str(path)
        raise


@contextmanager
def open_output(path: PathLike | None) -> Iterator[TextIO]:
    """Opens a file for UTF-8 text, compressed if its name ends in .gz. None and "-" mean standard output."""
    if path is None or path == "-":
        yield sys.stdout
        return
    opener = gzip.open if str(path).endswith(".gz") else open
    with whole_file(path) as partial, opener(partial, "wt", encoding="utf-8", newline="\n") as stream:
        yield stream
