"""The output folder of a training run: locking it, telling how far the run got, and starting it anew safely."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from sockeye import constants as C
from sockeye.files import PARTIAL_SUFFIX, recover_training_state, sync

from ..errors import ModelError, OptionError
from ..model.storage import DATA_NAME, INFO_NAME, OUR_FILES, RUN_NAME
from ..model.upgrades import upgraded_run_options
from ..system.files import Inputs, PathLike, damage_to, read_json, write_json
from ..system.locks import try_lock
from .curves import EVENTS_PATH

LOCK_NAME = "train.lock"
_START_ANEW = "choose another folder, or add --overwrite-output to start anew"


class RunFolder:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.data = self.path / DATA_NAME
        self.state = self.path / C.TRAINING_STATE_DIRNAME

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps a second trainer out. The system drops the lock when the process ends, however it ends."""
        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        lock_path = self.path / LOCK_NAME
        with ExitStack() as stack:
            if not try_lock(lock_path, stack):
                raise ModelError(f"{self.path} is in use by another training run")
            try:
                self._check_ownership()
                recover_training_state(str(self.path))
                yield
            finally:
                if not self._has_run_record():  # no run began here: leave things as they were
                    lock_path.unlink()
                    if is_new:
                        with suppress(OSError):
                            self.path.rmdir()

    def _ours(self) -> list[Path]:
        return sorted(path for path in self.path.iterdir() if OUR_FILES.fullmatch(path.name))

    def _check_ownership(self) -> None:
        if self._has_run_record() or ((self.path / INFO_NAME).exists() and (self.path / C.PARAMS_BEST_NAME).exists()):
            return
        clashes = [path for path in (*self._ours(), *self.path.glob(RUN_NAME)) if path.suffix != PARTIAL_SUFFIX]
        if clashes:
            raise ModelError(f"{clashes[0]} is not from sockeye-graph and would be overwritten; choose another folder")

    def _has_run_record(self) -> bool:
        with suppress(OSError, ValueError, AttributeError):
            return read_json(self.path / RUN_NAME).keys() == {"options", "data"}
        return False

    @property
    def has_started(self) -> bool:
        """Whether there is anything to lose."""
        best = self.path / C.PARAMS_BEST_NAME
        is_trained = best.exists() and best.resolve().name != C.PARAMS_NAME % 0
        return self.state.exists() or is_trained

    def protect(self, inputs: Inputs) -> None:
        """Refuses a run that was given one of the files that it would replace. Its own args.yaml is left as it is."""
        for path in [*self._ours(), *self.path.glob(RUN_NAME)]:
            for file in path.rglob("*") if path.is_dir() else [path]:
                if file.name != C.ARGS_STATE_NAME and (name := inputs.find(file)):
                    raise OptionError(f"training in {self.path} would overwrite an input ({name}); choose another -o")

    def check_same_options(self, options: Mapping[str, Any], remedy: str = _START_ANEW) -> None:
        saved = upgraded_run_options(self._record()["options"])
        changed = [name for name in options if name in saved and saved[name] != options[name]]
        if changed:
            differences = ", ".join(f"{name} was {saved[name]}, is now {options[name]}" for name in changed)
            raise ModelError(f"{self.path} holds a run with other options ({differences}); {remedy}")

    @property
    def is_before_typed_values(self) -> bool:
        return "--sheet" not in self._record()["options"]

    def check_same_data(self, digests: Mapping[str, str]) -> None:
        for name, saved in self._record()["data"].items():
            if digests.get(name, saved) != saved:
                corpus = name.partition("/")[0]
                raise ModelError(f"the {corpus} data has changed since the run in {self.path} began; {_START_ANEW}")

    def _record(self) -> dict[str, Any]:
        path = self.path / RUN_NAME
        if not path.exists():
            raise ModelError(f"{self.path} holds a model, but no {RUN_NAME} to resume it by; {_START_ANEW}")
        with damage_to(path):
            record = read_json(path)
            return {key: dict(record[key]) for key in ("options", "data")}

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A folder in which data can be prepared and checked before anything else is touched."""
        staged = self.data.with_suffix(PARTIAL_SUFFIX)
        _remove(staged)
        staged.mkdir()
        try:
            yield staged
        finally:
            _remove(staged)

    def begin(self, staged: Path, options: Mapping[str, Any], digests: Mapping[str, str], inputs: Inputs) -> None:
        """Removes any earlier run's files, and no others, and takes in the prepared data."""
        if self.state.exists():
            self.state.rename(self.path / C.TRAINING_STATE_TEMP_DELETENAME)  # half a state must never resume
        (self.path / C.PARAMS_BEST_NAME).unlink(missing_ok=True)
        write_json(self.path / RUN_NAME, {"options": options, "data": digests})
        for path in self._ours():
            if path != staged and not inputs.find(path):
                _remove(path)
        _remove(self.path / EVENTS_PATH)
        self.keep_data(staged)

    def keep_data(self, staged: Path) -> None:
        for path in staged.iterdir():
            sync(str(path))
        staged.rename(self.data)

    def drop_data(self) -> None:
        """Removes the copy of the corpus, which a finished model neither needs nor should pass on."""
        _remove(self.data)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
