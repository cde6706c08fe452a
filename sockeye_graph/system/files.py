"""Output files that appear whole or not at all, and never in the place of an input; and damaged files."""

import gzip
import json
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from sockeye.files import PARTIAL_SUFFIX, replacing

from ..errors import ModelError, OptionError, SockeyeGraphError
from .runtime import is_out_of_memory

PathLike = str | os.PathLike[str]

_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")


def is_replaceable(path: PathLike) -> bool:
    """A pipe, a device or an open descriptor is not, and cannot be read twice either."""
    return not ((os.path.exists(path) and not os.path.isfile(path)) or _DESCRIPTOR.fullmatch(str(path)))


@contextmanager
def _replacing_unlocked(path: Path) -> Iterator[str]:
    """For Windows, which cannot rename a file that is held open."""
    partial = f"{path}{PARTIAL_SUFFIX}"
    try:
        yield partial
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)


@contextmanager
def whole_file(path: PathLike) -> Iterator[Path]:
    """Yields a path to write to, which becomes `path` when the block ends well. A second writer is refused."""
    target = Path(path)
    if not is_replaceable(path):
        yield target
        return
    try:
        with (_replacing_unlocked if os.name == "nt" else replacing)(target.resolve()) as partial:
            yield Path(partial)
    except OSError as error:
        if error.filename is None or str(error.filename).endswith(PARTIAL_SUFFIX):
            error.filename = str(path)
        raise


@contextmanager
def open_output(path: PathLike | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Opens a file for text, compressed if its name ends in .gz. None and "-" mean standard output."""
    if path is None or path == "-":
        yield sys.stdout
        return
    opener = gzip.open if str(path).endswith(".gz") else open
    with (
        whole_file(path) as partial,
        opener(partial, "wt", encoding=encoding, errors="backslashreplace", newline="\n") as stream,
    ):
        yield stream


@contextmanager
def damage_to(path: Path, only: tuple[type[Exception], ...] = (Exception,)) -> Iterator[None]:
    """Reports whatever goes wrong in the block as damage to `path`. Parsers fail in too many ways to list."""
    try:
        yield
    except only as error:
        if isinstance(error, SockeyeGraphError) or is_out_of_memory(error):
            raise
        cause = "cut short or corrupt" if type(error).__name__ == "MXNetError" else " ".join(str(error).split())
        raise ModelError(f"{path} is damaged and cannot be read ({cause[:200] or type(error).__name__})") from error


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    with open_output(path) as stream:
        json.dump(value, stream, ensure_ascii=False, indent=1)


class Inputs:
    """The files that a command was given to read, under whatever names, links or redirections."""

    def __init__(self, paths: Iterable[PathLike | None]) -> None:
        self._names = {key: path for path in paths if path and (key := _identity(path))}

    def find(self, path: PathLike) -> str | None:
        """The name under which `path` was given as an input, if it was."""
        name = self._names.get(_identity(path) or (0, 0)) if path != "-" else None
        return "standard input" if name == "-" else os.fspath(name) if name else None

    def protect(self, *outputs: PathLike | None) -> None:
        for output in outputs:
            if output and (name := self.find(output)):
                raise OptionError(f"writing {output} would overwrite an input ({name}); give the output another name")


def _identity(path: PathLike) -> tuple[int, int] | None:
    try:
        status = os.stat(0 if path == "-" else path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
