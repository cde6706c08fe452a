"""Keeps the results of a long job beside its output, so that the same command goes on after any stop."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from ..system.files import PathLike, is_replaceable

SUFFIX = ".sockeye-journal"


class Journal:
    """Each line has the hash of a piece of work and its result. Work that has changed finds none.

    Attributes:
        reused: How many pieces were not done again.
    """

    def __init__(self, file: IO[bytes] | None) -> None:
        self._file, self.reused = file, 0
        self._places: dict[str, int] = {}
        place = 0
        for line in file or ():
            if not line.endswith(b"\n"):  # a kill cut it short
                break
            self._places[line[:64].decode(errors="replace")] = place
            place += len(line)
        if file:
            file.truncate(place)

    def result(self, work: object, compute: Callable[[], Any]) -> Any:
        """`work` is all that the result depends on, and is compared by its `repr`. The result must suit JSON."""
        if not self._file:
            return compute()
        key = hashlib.sha256(repr(work).encode(errors="backslashreplace")).hexdigest()
        if key in self._places:
            self._file.seek(self._places[key] + len(key))
            with suppress(ValueError):
                result = json.loads(self._file.readline())
                self.reused += 1
                return result
        result = compute()
        self._file.seek(0, os.SEEK_END)
        self._file.write(f"{key}{json.dumps(result)}\n".encode())
        self._file.flush()
        return result


@contextmanager
def journal_for(output: PathLike | None) -> Iterator[Journal]:
    """It is hidden, only its owner can read it, and it goes when the job ends well. A stream gets none."""
    if output is None or output == "-" or not is_replaceable(output):
        yield Journal(None)
        return
    path = Path(output).resolve()
    path = path.with_name(f".{path.name}{SUFFIX}")
    with open(os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600), "r+b") as file:
        try:
            yield Journal(file)
        except BaseException:
            if not os.fstat(file.fileno()).st_size:
                path.unlink()
            raise
    path.unlink()
