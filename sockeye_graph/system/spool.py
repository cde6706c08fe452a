"""A list that is kept on disk, for what must be gone through twice."""

import pickle
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class Spool:
    """It is filled first, and then read. Its file has no name, so nobody else can write to it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._file, self._count = tempfile.TemporaryFile(dir=folder), 0  # noqa: SIM115

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def append(self, item: object) -> None:
        pickle.dump(item, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
