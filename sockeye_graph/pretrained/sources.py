"""Where a checkpoint's files come from: a folder, or the Hugging Face hub."""

import hashlib
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import ModelError, SetupError, SockeyeGraphError
from .t5 import PINNED

WEIGHTS, INDEX = "model.safetensors", "model.safetensors.index.json"


class Folder:
    def __init__(self, name: str) -> None:
        self.path = Path(name).expanduser()
        self.name = self.path.resolve().name
        if not self.path.is_dir():
            raise ModelError(f"{name} is no folder")

    def has(self, file: str) -> bool:
        return (self.path / file).is_file()

    def fetch(self, file: str, others: Sequence[str] = ()) -> Path | None:
        """None if there is no such file. With no network, a cache that has one of `others` is taken to be whole."""
        return self.path / file if self.has(file) else None

    def revision(self, shards: list[Path]) -> str:
        digest = hashlib.sha256()
        for shard in shards:
            with shard.open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
        return f"sha256:{digest.hexdigest()}"


class Hub(Folder):
    def __init__(self, name: str) -> None:
        import huggingface_hub

        self.hub = huggingface_hub
        self.name, _, revision = name.partition("@")
        self._commit = revision or PINNED.get(self.name)
        self._is_found = False

    def has(self, file: str) -> bool:
        try:
            with _quiet():
                return bool(self.hub.file_exists(self.name, file, revision=self._commit))
        except Exception:  # this only chooses between two messages
            return False

    def fetch(self, file: str, others: Sequence[str] = ()) -> Path | None:
        from huggingface_hub import errors

        try:
            with _quiet():
                path = Path(self.hub.hf_hub_download(self.name, file, revision=self._commit))
        except errors.LocalEntryNotFoundError as error:
            if self._in_cache(file):  # as a note that the hub has no such file
                return None
            if self._is_found and _status(error.__cause__) == 404:  # a mirror does not say what it is that it lacks
                return None
            if isinstance(error.__cause__, errors.HfHubHTTPError):
                raise self._refused(error.__cause__) from None
            if any(isinstance(self._in_cache(other), str) for other in others):
                return None
            command = f"hf download {self.name}" + (f" --revision {self._commit}" if self._commit else "")
            raise SetupError(
                f"{file} of {self.name} is not in the cache, and the hub cannot be reached (no network, or "
                f"HF_HUB_OFFLINE is set); run `{command}` where there is a network, and copy its cache (HF_HOME)"
            ) from None
        except errors.EntryNotFoundError:
            return None
        except (errors.HfHubHTTPError, errors.HFValidationError) as error:
            raise self._refused(error) from None
        except Exception as error:  # its HTTP library has errors of its own
            raise SetupError(f"{file} of {self.name} could not be downloaded ({error})") from None
        self._commit = path.parent.name  # so that all files are of one revision
        self._is_found = True
        return path

    def _in_cache(self, file: str) -> object:
        return self.hub.try_to_load_from_cache(self.name, file, revision=self._commit)

    def _refused(self, error: Any) -> SockeyeGraphError:
        from huggingface_hub.errors import GatedRepoError

        status = _status(error)
        if isinstance(error, GatedRepoError):
            return ModelError(f"{self.name} is gated; accept its terms on the hub, and set HF_TOKEN")
        if status == 429:
            return SetupError(f"the hub has had too many requests (429) to give {self.name}; wait, or set HF_TOKEN")
        if status >= 500:
            return SetupError(f"the hub is unavailable ({status}), and cannot give {self.name}; try again later")
        return ModelError(
            f"{self.name} is no folder, and the hub gives no such model or revision ({status or 'no valid name'}); "
            "check the name, such as google-t5/t5-small, or set HF_TOKEN for a private one"
        )

    def revision(self, shards: list[Path]) -> str:
        return str(self._commit)


class Files:
    """Those of a hub name, with an optional `@revision`, or of a folder.

    Attributes:
        is_known: Whether it has been checked before.
    """

    def __init__(self, name: str, is_known: bool = False) -> None:
        self.source = Folder(name) if os.path.exists(name) or name.startswith(("/", ".", "~")) else Hub(name)
        self.given, self.is_known = name, is_known
        self.fetched: list[Path] = []

    def fault(self, what: str) -> ModelError:
        return ModelError(f"{self.given} has {what}")

    def fetch(self, file: str, others: Sequence[str] = ()) -> Path | None:
        if path := self.source.fetch(file, others):
            self.fetched.append(path)
        return path

    def require(self, file: str) -> Path:
        if path := self.fetch(file):
            return path
        raise self.fault(f"no {file}")


def _status(error: Any) -> int:
    return getattr(getattr(error, "response", None), "status_code", 0)


@contextmanager
def _quiet() -> Iterator[None]:
    """The hub's notes of its retries would bury the one error."""
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
