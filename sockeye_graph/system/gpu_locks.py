"""Keeps two jobs off one GPU. Within a process a GPU's lock is shared, so that it can hold several models."""

import logging
import os
import re
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from ..errors import OptionError, SetupError
from .driver import gpu_uuid
from .locks import try_lock

logger = logging.getLogger(__name__)

_held: dict[Path, ExitStack] = {}
_users: Counter[Path] = Counter()
_guard = threading.RLock()  # the garbage collector may release a Translator's lock at any time


def lock_gpus(
    named: Sequence[int], others: Sequence[int], count: int, folder: str, timeout: int, stack: ExitStack
) -> list[int]:
    """Locks all of `named` and any `count` of `others`, or nothing, and returns their ids."""
    if not os.path.isdir(folder):
        raise OptionError(f"--lock-dir {folder} is no folder")
    deadline, has_said = time.monotonic() + timeout, False
    while True:
        with ExitStack() as attempt:
            ids: list[int] = []
            busy: list[int] = []
            for id in (*named, *others):
                if id in named or len(ids) < len(named) + count:
                    is_free = _take(lock_path(folder, id), attempt)
                    (ids if is_free else busy).append(id)
            if len(ids) == len(named) + count and set(named) <= set(ids):
                stack.enter_context(attempt.pop_all())
                return ids
        taken = f"GPU {', '.join(map(str, busy))} is locked by another job ({lock_path(folder, busy[0])})"
        if time.monotonic() >= deadline:
            raise SetupError(f"{taken}; raise --lock-timeout to wait longer, or share it with --disable-device-locking")
        if not has_said:
            logger.warning("%s; waiting up to %d s (--lock-timeout)", taken, timeout)
            has_said = True
        time.sleep(0.5)


def lock_path(folder: str, id: int) -> Path:
    """Named after the GPU itself, of which `id` is only the place among those that this job sees."""
    visible = [name.strip() for name in os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",") if name.strip()]
    gpu = gpu_uuid(id) or (re.sub(r"[^\w-]", "_", visible[id]) if id < len(visible) else id)
    return Path(folder).resolve() / f"sockeye.gpu{gpu}.lock"


def _take(path: Path, stack: ExitStack) -> bool:
    with _guard:
        if path not in _held:
            holder = ExitStack()
            if not try_lock(path, holder):
                return False
            _held[path] = holder
        _users[path] += 1
    stack.callback(_release, path)
    return True


def _release(path: Path) -> None:
    with _guard:
        _users[path] -= 1
        if not _users[path]:
            _held.pop(path).close()
