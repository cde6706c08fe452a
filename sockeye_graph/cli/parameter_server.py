"""The scheduler or a parameter server of a distributed run. recipes/distributed.sh runs this module."""

import os
import signal

from ..system.runtime import load_mxnet
from .command import Arguments, command
from .flags.parser import Parser


@command
def main(argv: Arguments) -> None:
    parser = Parser("parameter-server", "Serve a run with --kvstore dist_sync until it ends.")
    parser.add_argument("role", choices=["scheduler", "server"])
    role = parser.parse_args(argv).role
    os.environ.pop("DMLC_ROLE", None)  # with it set, MXNet would serve during its import, and swallow any error

    load_mxnet()
    from ..training.workers import serve

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)  # Python's handlers cannot run while MXNet serves
    serve(role)


if __name__ == "__main__":
    raise SystemExit(main())
