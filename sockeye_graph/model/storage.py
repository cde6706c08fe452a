"""Where a model's files lie, in a folder or an archive, and reading them with a clear error.

An archive is read in place. Nothing is unpacked to disk, so no member's name is ever used as a path.
"""

import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from sockeye import constants as C

from ..errors import ModelError, SockeyeGraphError
from ..system.files import PathLike, open_output
from ..system.runtime import is_out_of_memory

T = TypeVar("T")

INFO_NAME = "graph.json"
_MOST_TEXT = 200_000_000  # bytes of any file but the parameters
_MOST_RATIO, _ALWAYS_SMALL = 100, 10_000_000  # parameters hardly compress, and vocabularies about five times


class Storage:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.is_archive = self.path.is_file()
        self._members: dict[str, zipfile.ZipInfo] = {}
        if self.is_archive:
            self._members = _list_members(self.path)
        elif not self.path.is_dir():
            raise ModelError(f"{path}: no such model folder or archive")
        if not self.has(INFO_NAME):
            raise ModelError(f"{self.path / INFO_NAME} is missing, so {path} is no sockeye-graph model")

    def has(self, name: str) -> bool:
        return name in self._members if self.is_archive else (self.path / name).exists()

    def size(self, name: str) -> int:
        if not self.has(name):
            return 0
        return self._members[name].file_size if self.is_archive else (self.path / name).stat().st_size

    def read(self, name: str, parse: Callable[[bytes], T]) -> T:
        if not self.has(name):
            raise ModelError(f"{self.path / name} is missing")
        with damage_to(self.path / name):
            if not self.is_archive:
                return parse((self.path / name).read_bytes())
            member = self._members[name]
            _check_member(member, self.path / name)
            with zipfile.ZipFile(self.path) as archive, archive.open(member) as file:
                return parse(file.read(member.file_size))  # with no size, it would inflate whatever is there


def _list_members(path: Path) -> dict[str, zipfile.ZipInfo]:
    """The files beside the first graph.json, so that a folder zipped by hand opens too."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(member.filename): member for member in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError):
        raise ModelError(f"{path} is no model folder, and no whole zip archive") from None
    for name in members:
        if name.is_absolute() or ".." in name.parts:
            raise ModelError(f"{path} is refused: its member {str(name)[:80]!r} points outside the archive")
    folders = sorted((name.parent for name in members if name.name == INFO_NAME), key=lambda folder: len(folder.parts))
    return {name.name: member for name, member in members.items() if folders and name.parent == folders[0]}


def _check_member(member: zipfile.ZipInfo, path: Path) -> None:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ModelError(f"{path} is compressed in a way that is not read; sockeye-graph-export writes one that is")
    most = max(_ALWAYS_SMALL, _MOST_RATIO * min(member.compress_size, path.parent.stat().st_size))
    if not path.name.startswith(C.PARAMS_PREFIX):
        most = min(most, _MOST_TEXT)
    if member.file_size > most:
        raise ModelError(
            f"{path} is refused: it would unpack to {member.file_size:,} bytes, past the limit of {most:,}"
        )


@contextmanager
def damage_to(path: Path) -> Iterator[None]:
    """Reports whatever goes wrong in the block as damage to `path`. Parsers fail in too many ways to list."""
    try:
        yield
    except Exception as error:
        if isinstance(error, SockeyeGraphError) or is_out_of_memory(error):
            raise
        cause = "cut short or corrupt" if type(error).__name__ == "MXNetError" else " ".join(str(error).split())
        raise ModelError(f"{path} is damaged and cannot be read ({cause[:200] or type(error).__name__})") from error


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    with open_output(path) as stream:
        json.dump(value, stream, ensure_ascii=False, indent=1)
