"""Training on several machines. MXNet's parameter server only adds up; every worker runs its own optimizer."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import mxnet as mx
from mxnet.kvstore.kvstore_server import KVStoreServer

from ..errors import OptionError

ENVIRONMENT = ("DMLC_PS_ROOT_URI", "DMLC_PS_ROOT_PORT", "DMLC_NUM_WORKER", "DMLC_NUM_SERVER")
_NUMBERS, _MOST_NUMBERS = "numbers", 8
_PREPARATION_ALLOWANCE = 10  # the leader may take this many timeouts to prepare the data


def serve(role: str) -> None:
    _take_role(role)
    KVStoreServer(mx.kv.create("dist")).run()


def _take_role(role: str) -> None:
    if missing := [name for name in ENVIRONMENT if name not in os.environ]:
        raise OptionError(
            f"distributed training needs {', '.join(missing)} to be set; recipes/distributed.sh does that"
        )
    os.environ["DMLC_ROLE"] = role


class Workers:
    """This worker's link to the others. Every method is collective: all workers must call it."""

    def __init__(self, kind: str, timeout: int) -> None:
        _take_role("worker")
        self.timeout = timeout
        with self.patience():
            self.store = mx.kv.create(kind)
            self.store.init(_NUMBERS, mx.nd.zeros(_MOST_NUMBERS))
        self.rank, self.count = self.store.rank, self.store.num_workers

    def sum(self, numbers: Sequence[float], timeouts: int = 1) -> list[float]:
        """Adds each number over the workers. All get the very same result."""
        padded = mx.nd.array([*numbers, *[0] * (_MOST_NUMBERS - len(numbers))])
        with self.patience(timeouts):
            self.store.pushpull(_NUMBERS, padded)
            return padded.asnumpy()[: len(numbers)].tolist()

    def leaders(self, numbers: Sequence[float]) -> list[float]:
        """The numbers of worker 0."""
        return self.sum(numbers if self.rank == 0 else [0] * len(numbers))

    def wait_for_leader(self) -> None:
        self.sum([0], _PREPARATION_ALLOWANCE)

    @contextmanager
    def patience(self, timeouts: int = 1) -> Iterator[None]:
        """Ends the process if the block takes too long. A wait inside MXNet cannot be interrupted in any other way."""
        seconds = timeouts * self.timeout

        def give_up() -> None:
            print(
                f"error: no answer from another worker or the server in {seconds} s (--worker-timeout); "
                "start the job again to resume from its last checkpoint",
                file=sys.stderr,
                flush=True,
            )
            os._exit(1)

        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
