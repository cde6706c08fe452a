"""sockeye-average: Sockeye's own tool, started with MXNet loaded as the other commands load it."""

import argparse
import os

from sockeye.arguments import add_average_args

from ..errors import ModelError
from ..runtime import load_mxnet
from .command import Arguments, command


@command
def main(argv: Arguments) -> None:
    parser = argparse.ArgumentParser("sockeye-average", description="Average the parameters of several checkpoints.")
    add_average_args(parser)
    args = parser.parse_args(argv)
    for path in args.inputs:
        if not os.path.exists(path):
            raise ModelError(f"{path} does not exist")
    load_mxnet()
    from sockeye.average import average_parameters
    from sockeye.files import replacing

    # Replacing, and not writing through, keeps the checkpoint that params.best links to.
    with replacing(args.output) as args.output:
        average_parameters(args)
