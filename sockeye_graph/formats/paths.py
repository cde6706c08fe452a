"""From the names that a user gives to the files that are read."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from sockeye.files import PARTIAL_SUFFIX

from ..errors import InputError, Origin
from ..system.files import PathLike

Paths = PathLike | Sequence[PathLike]

# What releases, editors and file managers leave beside the data.
_NOT_DATA = re.compile(
    rf"[.].*|.*~|.*{re.escape(PARTIAL_SUFFIX)}|__MACOSX|thumbs\.db|desktop\.ini|(readme|licen[cs]e|copying)([._-].*)?",
    re.IGNORECASE,
)


def list_files(paths: Paths | None) -> list[str]:
    """Files stay in the order given. A folder stands for all files below it, in order of their names."""
    files = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths or ():
        found = list(_below(Path(path), ())) if path != "-" and os.path.isdir(path) else [os.fspath(path)]
        if not found:
            raise InputError("the folder holds no files", Origin(os.fspath(path)))
        files += found
    return files


def _below(folder: Path, above: tuple[Path, ...]) -> Iterator[str]:
    if folder.resolve() in above:  # a link back to a folder that is being read
        return
    for path in sorted(folder.iterdir()):
        if _NOT_DATA.fullmatch(path.name):
            continue
        if path.is_dir():
            yield from _below(path, (*above, folder.resolve()))
        else:
            yield str(path)
