"""Output files that appear whole or not at all."""

import errno
import fcntl
import gzip
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sockeye.files import PARTIAL_SUFFIX

PathLike = str | os.PathLike[str]


@contextmanager
def whole_file(path: PathLike) -> Iterator[Path]:
    """Yields a path to write to, which becomes `path` when the block ends well. A second writer is refused."""
    target = Path(path)
    if target.exists() and not target.is_file() or str(path).startswith("/dev/"):
        yield target  # a pipe or a device cannot be replaced
        return
    target = target.resolve()
    partial = Path(f"{target}{PARTIAL_SUFFIX}")
    try:
        with _claimed(partial) as descriptor:
            try:
                yield partial
                os.fsync(descriptor)
                partial.replace(target)
            except BaseException:
                if _is_at(descriptor, partial):
                    partial.unlink()
                raise
    except OSError as error:
        if error.filename is None or str(error.filename).endswith(PARTIAL_SUFFIX):
            error.filename = str(path)
        raise


@contextmanager
def _claimed(partial: Path) -> Iterator[int]:
    """Locks and empties a file. Its name is fixed, so that the next writer takes over what a killed one left."""
    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        # The lock may also be free because its holder has just moved the file into place.
        if _is_locked_elsewhere(descriptor) or not _is_at(descriptor, partial):
            raise OSError(errno.EBUSY, "is already being written; give each output a file of its own")
        os.ftruncate(descriptor, 0)
        yield descriptor
    finally:
        os.close(descriptor)


def _is_locked_elsewhere(descriptor: int) -> bool:
    """Takes the lock if it is free. A file system that has no locks is written to all the same."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _is_at(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except FileNotFoundError:
        return False


@contextmanager
def open_output(path: PathLike | None) -> Iterator[TextIO]:
    """Opens a file for UTF-8 text, compressed if its name ends in .gz. None and "-" mean standard output."""
    if path is None or path == "-":
        yield sys.stdout
        return
    opener = gzip.open if str(path).endswith(".gz") else open
    with whole_file(path) as partial, opener(partial, "wt", encoding="utf-8", newline="\n") as stream:
        yield stream
