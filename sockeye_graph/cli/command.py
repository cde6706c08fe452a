"""What all commands share: messages on standard error, and every expected failure as one line."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from ..errors import OptionError, SockeyeGraphError

Arguments = Sequence[str] | None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM."""

    def __init__(self, number: int) -> None:
        self.number = number


class Console(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        tqdm.write(prefix + _one_line(record.getMessage()), sys.stderr)


CONSOLE = Console()


def set_verbosity(quiet: bool, sockeye_level: str | None = None) -> None:
    """--quiet hides progress, but not warnings. With a level, Sockeye's own messages show too."""
    if quiet:
        CONSOLE.setLevel(logging.WARNING)
    if sockeye_level:
        logging.getLogger("sockeye").setLevel(sockeye_level)
        logging.getLogger("sockeye").addHandler(CONSOLE)


def advise(error: BaseException, advice: str) -> None:
    """Adds what to do next to the message that `error` will get."""
    vars(error)["advice"] = advice


def command(function: Callable[[Arguments], int | None]) -> Callable[..., int]:
    """Makes a function of the arguments into a `main` that returns the exit status."""

    @wraps(function)
    def main(argv: Arguments = None) -> int:
        logger = logging.getLogger("sockeye_graph")
        logger.setLevel(logging.INFO)
        logger.addHandler(CONSOLE)
        CONSOLE.setLevel(logging.NOTSET)
        logging.getLogger("sockeye").removeHandler(CONSOLE)  # an earlier command in this process may have added it
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        if argv is None:
            _handle_signals()
            atexit.register(gc.freeze)  # the last collections take a third of a second, and free nothing that matters
        status = None
        try:
            status = function(argv)
            sys.stdout.flush()
        except BrokenPipeError:  # as after `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt as error:
            return _report(error, "interrupted", 128 + getattr(error, "number", signal.SIGINT))
        except SockeyeGraphError as error:
            return _report(error, f"error: {error}", 2 if isinstance(error, OptionError) else 1)
        except OSError as error:
            return _report(
                error, f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}", 1
            )
        except MemoryError as error:
            return _report(error, "error: out of memory", 1)
        return status or 0

    return main


def _report(error: BaseException, message: str, status: int) -> int:
    advice = vars(error).get("advice")
    print(_one_line(f"{message}; {advice}" if advice else message), file=sys.stderr, flush=True)
    if os.environ.get("DMLC_ROLE") == "worker":
        os._exit(status)  # on an ordinary exit, MXNet would wait for the other workers for ever
    return status


def _one_line(message: str) -> str:
    return " ".join(message.splitlines())


def _handle_signals() -> None:
    def interrupt(number: int, _: Any) -> None:
        raise Interrupted(number)

    def unraisable(report: Any) -> None:
        # Python drops an exception raised inside a __del__, and MXNet's arrays spend much time there.
        if isinstance(report.exc_value, Interrupted):
            threading.Timer(0.01, os.kill, (os.getpid(), report.exc_value.number)).start()
        else:
            sys.__unraisablehook__(report)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    sys.unraisablehook = unraisable
