"""sockeye-average: Sockeye's own tool, started with MXNet loaded as the other commands load it."""

import argparse
import logging
import os
from pathlib import Path

from sockeye.arguments import add_average_args

from ..errors import ModelError
from ..model_folder import reading
from ..runtime import load_mxnet
from .command import Arguments, command

logger = logging.getLogger(__name__)


@command
def main(argv: Arguments) -> None:
    parser = argparse.ArgumentParser("sockeye-average", description="Average the parameters of several checkpoints.")
    add_average_args(parser)
    args = parser.parse_args(argv)
    for path in args.inputs:
        if not os.path.exists(path):
            raise ModelError(f"{path} does not exist")
    if not os.path.isdir(os.path.dirname(args.output) or "."):
        raise ModelError(f"the folder of {args.output} does not exist")
    load_mxnet()
    from sockeye.average import average_parameters
    from sockeye.files import replacing

    # Replacing, and not writing through, keeps the checkpoint that params.best links to.
    output = args.output
    with replacing(output) as args.output, reading(Path(args.inputs[0])):
        average_parameters(args)
    logger.info("Wrote the average to %s.", output)
