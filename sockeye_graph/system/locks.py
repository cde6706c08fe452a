"""Locks that the system drops when the process ends, however it ends."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from .files import PathLike


def try_lock(path: PathLike, stack: ExitStack) -> bool:
    """Holds the lock until `stack` closes. False if someone else has it."""
    import portalocker

    is_anothers = os.path.exists(path) and not os.access(path, os.W_OK)  # reading it is enough, except over NFS
    with ExitStack() as attempt:
        file = attempt.enter_context(open(path, "r" if is_anothers else "a"))
        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.AlreadyLocked:
            return False
        except portalocker.LockException as error:
            raise OSError(0, f"cannot be locked ({error})", os.fspath(path)) from None
        stack.enter_context(attempt.pop_all())
    return True


@contextmanager
def waiting_for(path: PathLike) -> Iterator[None]:
    """Holds a lock that others keep only briefly."""
    with ExitStack() as stack:
        while not try_lock(path, stack):
            time.sleep(0.1)
        yield
