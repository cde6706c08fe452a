"""Where a model's files lie, in a folder or an archive, and reading them with a clear error.

An archive is read in place. Nothing is unpacked to disk, so no member's name is ever used as a path.
"""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import TypeVar

from sockeye import constants as C
from sockeye.files import PARTIAL_SUFFIX

from ..errors import ModelError
from ..system.files import PathLike, damage_to

T = TypeVar("T")

INFO_NAME, RUN_NAME, DATA_NAME = "graph.json", "run.json", "prepared_data"
# What a run writes, besides its record.
OUR_FILES = re.compile(
    r"((graph|manifest|pieces|summary)\.json|(bpe|spiece)\.model|args\.yaml|config|version|log|metrics|symbol\.json"
    r"|vocab\.(src\.[0-9]+|trg\.0)\.json|params\.(best|average|[0-9]{5,})|decode\.output\.[0-9]{5,}"
    rf"|mx_optimizer_(best|initial)\.pkl|((tmp|delete)\.)?training_state|{DATA_NAME})({re.escape(PARTIAL_SUFFIX)})?"
)
_MOST_TEXT = 200_000_000  # bytes of any file but the parameters
_MOST_RATIO, _ALWAYS_SMALL = 100, 10_000_000  # parameters hardly compress, and vocabularies about five times


class BuiltIn(str):
    """The path of a model that comes with the package, whose kind of graph is certain."""


class Storage:
    def __init__(self, path: PathLike) -> None:
        self.path, self.is_built_in = Path(path), isinstance(path, BuiltIn)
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
    """The files beside graph.json, so that a folder zipped by hand opens too."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(member.filename): member for member in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError):
        raise ModelError(f"{path} is no model folder, and no whole zip archive") from None
    for name in members:
        if name.is_absolute() or ".." in name.parts:
            raise ModelError(f"{path} is refused: its member {str(name)[:80]!r} points outside the archive")
    folders = [name.parent for name in members if name.name == INFO_NAME and name.parent.name != DATA_NAME]
    if len(folders) > 1:
        names = ", ".join(sorted(map(str, folders)))
        raise ModelError(f"{path} holds {len(folders)} models ({names:.200}); unpack it, and name those that you want")
    return {name.name: member for name, member in members.items() if name.parent in folders}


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
