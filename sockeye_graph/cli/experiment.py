"""sockeye-graph-experiment"""

import logging
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..counting import plural
from ..errors import OptionError, TrainingError
from ..experiments.file import load, suggestion
from ..system.locks import waiting_for
from ..system.runtime import require_mxnet
from .command import Arguments, advise, command, set_verbosity
from .flags.parser import Parser
from .flags.values import at_least

if TYPE_CHECKING:
    from ..experiments.jobs import Job
    from ..experiments.results import Results
    from .flags.experiments import Plan

_MEMORY, _MEMORY_IF_PRETRAINED = 10**9, 5 * 10**9  # that a job may need


def build_parser() -> Parser:
    parser = Parser(
        "experiment",
        "Train, decode and score several systems and seeds, and write their table. Run it again to go on.",
        "%(prog)s FILE [FILE ...] -o WORK [options] [-- TRAINING_FLAGS ...]",
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="The experiment, as YAML. A later file overrides an earlier one.")
    add("--output", "-o", required=True, metavar="WORK", help="The folder for models, texts and results.")
    add("--data", metavar="FOLDER", help="Where the data's files are. Default: beside the file that names them.")
    add("--systems", nargs="+", default=[], metavar="NAME", help="Only these systems, sweeps, groups or presets.")
    add("--seeds", type=at_least(1), metavar="N", help="Models for each system, in the place of the file's number.")
    add("--jobs", type=at_least(1), metavar="N", help="Jobs at a time. Default: one for each free GPU, or each core.")
    add("--dry-run", action="store_true", help="Check everything, and print a command for each job that is left.")
    add("--job", metavar="NAME", help="Do only this job, such as g2s/seed1, and write no results.")
    add("--quiet", "-q", action="store_true", help="Show only warnings and the results.")
    return parser


@command
def main(argv: Arguments) -> None:
    words = list(sys.argv[1:] if argv is None else argv)
    end = words.index("--") if "--" in words else len(words)
    args, flags = build_parser().parse_args(words[:end]), words[end + 1 :]
    set_verbosity(args.quiet)

    from ..experiments.writing import to_markdown
    from .flags import training_flags
    from .flags.experiments import Plan

    files, overrides = (
        [load(Path(path).read_bytes(), path) for path in args.files],
        training_flags.build_parser().given(flags),
    )
    with saying_once():
        plan = Plan(files, Path(args.output), args.data and Path(args.data), args.systems, args.seeds, overrides)
        if args.dry_run:
            for job in (job for job in plan.jobs if not job.is_done):
                print(shlex.join([*_command_for(args), "--job", job.name, *(["--", *flags] if flags else [])]))
        elif args.job:
            _require_success(_run_jobs(plan, [_named(plan, args.job)], 1))
        else:
            try:
                results = run_experiment(plan, args.jobs)
            except KeyboardInterrupt as error:
                advise(error, "run the same command to go on")
                raise
            print(to_markdown(results))
            _require_success(results.failures)


def run_experiment(plan: "Plan", jobs: int | None) -> "Results":
    from ..experiments.results import Scorekeeper
    from ..experiments.writing import write_results

    failures = _run_jobs(plan, plan.jobs, jobs)
    results = Scorekeeper(plan.experiment, plan.dev, plan.test, plan.read_text).results(plan.jobs, failures)
    with waiting_for(plan.work / "results.lock"):
        write_results(results, plan.work)
    return results


def _run_jobs(plan: "Plan", jobs: Sequence["Job"], at_once: int | None) -> dict[str, str]:
    from ..encoders.registry import is_installed
    from ..experiments.scheduler import Scheduler
    from ..experiments.slots import slots_for
    from . import experiment_job

    if not (pending := sum(not job.is_done for job in jobs)):
        return {}
    require_mxnet()
    at_once = at_once if all(map(is_installed, plan.encoders)) else 1  # no other process would know the encoder
    with ExitStack() as stack:
        slots = slots_for(
            plan.devices, at_once, pending, _MEMORY_IF_PRETRAINED if plan.is_pretrained else _MEMORY, stack
        )
        program = [sys.executable, "-m", experiment_job.__name__]
        return Scheduler(jobs, slots, experiment_job.perform, program).run()


def _named(plan: "Plan", name: str) -> "Job":
    jobs = {job.name: job for job in plan.jobs}
    if name not in jobs:
        raise OptionError(f"there is no job {name}{suggestion(name, jobs)}; --dry-run lists them")
    for member in jobs[name].models:
        if member != name and not jobs[member].is_done:
            raise TrainingError(f"{name} must wait for {member}, which is not done")
    return jobs[name]


def _command_for(args: Any) -> list[str]:
    """The command as it works from any folder."""
    words = ["sockeye-graph-experiment", *(str(Path(path).absolute()) for path in args.files)]
    words += ["-o", str(Path(args.output).absolute())]
    words += ["--data", str(Path(args.data).absolute())] if args.data else []
    words += ["--systems", *args.systems] if args.systems else []
    return [*words, "--seeds", str(args.seeds)] if args.seeds else words


def _require_success(failures: Any) -> None:
    if failures:
        raise TrainingError(
            f"{plural(len(failures), 'job')} failed ({', '.join(failures)}); the same command tries again"
        )


@contextmanager
def saying_once() -> Iterator[None]:
    """Drops each warning that has been given before. Filters go on handlers, as a logger's miss its children."""
    said: set[tuple[int, str]] = set()

    def is_new_to(handler: logging.Handler) -> Any:
        def is_new(record: logging.LogRecord) -> bool:
            key = id(handler), record.getMessage()
            is_repeat = key in said and record.levelno >= logging.WARNING and record.name.startswith("sockeye_graph")
            said.add(key)
            return not is_repeat

        return is_new

    handlers = [*logging.getLogger("sockeye_graph").handlers, *logging.root.handlers, logging.lastResort]
    with ExitStack() as stack:
        for handler in filter(None, handlers):
            handler.addFilter(test := is_new_to(handler))
            stack.callback(handler.removeFilter, test)
        yield
