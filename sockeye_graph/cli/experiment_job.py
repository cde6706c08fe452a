"""One job of an experiment. As a program, it reads the job and its devices from standard input, as JSON."""

import json
import logging
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr
from pathlib import Path
from typing import Any, TextIO

from ..errors import SockeyeGraphError
from ..experiments.jobs import TRAINED, Job
from ..experiments.scheduler import BUSY
from ..system.files import write_json
from ..system.locks import try_lock
from ..training.run import run
from .command import Console
from .flags import training, training_flags, translation
from .generating import translate


def perform(job: Job, devices: Mapping[str, Any]) -> int:
    """Does the steps that are missing, and returns an exit status. All that it says goes to the job's log."""
    with ExitStack() as stack:
        if not try_lock(job.path("lock"), stack):
            return BUSY
        log = stack.enter_context(job.path("log").open("a", buffering=1, errors="backslashreplace"))
        log.truncate(0)
        try:
            with _logging_to(log):
                _steps(job, devices)
        except Exception as error:  # a user's encoder may raise anything, which must not stop the other jobs
            is_expected = isinstance(error, SockeyeGraphError | OSError)
            print(f"error: {error}" if is_expected else traceback.format_exc(), file=log)
            return 1
    return 0


def _steps(job: Job, devices: Mapping[str, Any]) -> None:
    if job.training and not job.has_done(TRAINED):
        for text in job.decoding:
            job.record_path(text).unlink(missing_ok=True)
        parser = training_flags.build_parser()
        run(*training.from_options(parser, parser.convert({**job.training, **devices, "output": job.path()})))
        write_json(job.record_path(TRAINED), job.records[TRAINED])
    models = [Path(job.work, name) for name in job.models]
    for text, options in job.decoding.items():
        if not job.has_done(text):
            job.record_path(text).unlink(missing_ok=True)
            translate(translation.from_options({**options, **devices, "models": models, "output": job.text_path(text)}))
            write_json(job.record_path(text), job.records[text])


@contextmanager
def _logging_to(log: TextIO) -> Iterator[None]:
    logger = logging.getLogger("sockeye_graph")
    handlers, level, propagate = logger.handlers, logger.level, logger.propagate
    logger.handlers, logger.propagate = [Console()], False
    logger.setLevel(logging.INFO)
    try:
        with redirect_stderr(log):
            yield
    finally:
        logger.handlers, logger.propagate = handlers, propagate
        logger.setLevel(level)


if __name__ == "__main__":
    fields, given_devices = json.load(sys.stdin)
    raise SystemExit(perform(Job(**fields), given_devices))
