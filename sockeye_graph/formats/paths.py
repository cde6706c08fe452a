"""From the names that a user gives to the files that are read."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from natsort import natsorted
from sockeye.files import PARTIAL_SUFFIX

from ..errors import InputError, Origin
from ..system.files import PathLike

Paths = PathLike | Sequence[PathLike]
Order = Callable[[Iterable[str]], list[str]]

# What releases, editors and file managers leave beside the data.
_NOT_DATA = re.compile(
    rf"[.].*|.*~|.*{re.escape(PARTIAL_SUFFIX)}|__MACOSX|thumbs\.db|desktop\.ini"
    r"|readme([_-][\w-]+)?((\.\w+)?\.(txt|md|markdown|rst|html?|pdf|docx?|rtf))?(\.gz)?"
    r"|.*instance-types\.json(\.gz)?"
    r"|(licen[cs]e|copying)([._-](mit|apache|bsd|l?gpl|cc|lesser|data|code)\b[\w.-]*?)?(\.(txt|md|rst|html|pdf))?",
    re.IGNORECASE,
)


def list_files(paths: Paths | None, order: Order = natsorted) -> list[str]:
    """Files stay in the order given. A folder stands for all files below it, in order of their names.

    Numbers in names count as numbers, so 2.ttl comes before 10.ttl.
    """
    files = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths or ():
        listed = list(_below(Path(path), (), order)) if path != "-" and os.path.isdir(path) else [os.fspath(path)]
        if not listed:
            raise InputError("the folder holds no files", Origin(os.fspath(path)))
        files += listed
    return files


def _below(folder: Path, above: tuple[Path, ...], order: Order) -> Iterator[str]:
    if folder.resolve() in above:  # a link back to a folder that is being read
        return
    for path in map(folder.joinpath, order(os.listdir(folder))):
        if _NOT_DATA.fullmatch(path.name):
            continue
        if path.is_dir():
            yield from _below(path, (*above, folder.resolve()), order)
        else:
            yield str(path)
