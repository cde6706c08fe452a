"""sockeye-average: Sockeye's own tool, started with MXNet loaded as the other commands load it."""

import argparse
import logging
import os
from pathlib import Path

from sockeye import constants as C
from sockeye.arguments import add_average_args

from ..counting import plural
from ..errors import ModelError, OptionError
from ..system.files import Inputs, damage_to
from ..system.runtime import load_mxnet
from .command import Arguments, command
from .flags.values import at_least

logger = logging.getLogger(__name__)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("sockeye-average", description="Average the parameters of several checkpoints.")
    add_average_args(parser)
    next(action for action in parser._actions if action.dest == "n").type = at_least(1)
    return parser


@command
def main(argv: Arguments) -> None:
    args = build_parser().parse_args(argv)
    for path in args.inputs:
        if not os.path.exists(path):
            raise ModelError(f"{path} does not exist")
    if not os.path.isdir(os.path.dirname(args.output) or "."):
        raise ModelError(f"the folder of {args.output} does not exist")
    _protect_inputs(args.inputs, Path(args.output))
    load_mxnet()
    from sockeye.average import average, find_checkpoints
    from sockeye.utils import SockeyeError, save_params

    with damage_to(Path(args.inputs[0])):
        try:
            files = (
                args.inputs
                if len(args.inputs) > 1
                else find_checkpoints(args.inputs[0], args.n, args.strategy, args.metric)
            )
            if not files:
                raise OptionError(f"{args.inputs[0]} has no checkpoint with the metric {args.metric}")
            if len(files) < (args.n if len(args.inputs) == 1 else 0):
                raise OptionError(
                    f"{args.inputs[0]} has {plural(len(files), 'checkpoint')} to average, "
                    f"and -n asks for {args.n}; lower -n, or train with a higher --keep-last-params"
                )
            arrays = {name.partition(":")[2]: array for name, array in average(files).items()}
        except SockeyeError as error:
            raise ModelError(str(error)) from None
    save_params(arrays, args.output)  # it replaces a link, and so keeps the checkpoint that params.best links to
    logger.info("Wrote the average of %s to %s.", plural(len(files), "checkpoint"), args.output)


def _protect_inputs(inputs: list[str], output: Path) -> None:
    """A folder's params.best is not read, so the average may take its place."""
    if output.name == C.PARAMS_BEST_NAME and all(map(os.path.isdir, inputs)):
        return
    Inputs(file for path in inputs for file in (Path(path).iterdir() if os.path.isdir(path) else [path])).protect(
        output
    )
