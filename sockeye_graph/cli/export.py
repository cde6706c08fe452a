"""sockeye-graph-export"""

import logging
import os

from ..facts.ready import located
from ..model.export import export
from ..model.folder import ModelFolder
from .command import Arguments, command
from .flags.parser import Parser

logger = logging.getLogger(__name__)


def build_parser() -> Parser:
    parser = Parser("export", "Write a model as one zip archive, with only what translating and fine-tuning need.")
    parser.add_argument("model", metavar="MODEL", help="A model folder.")
    parser.add_argument("--output", "-o", metavar="FILE", required=True, help="The archive, such as model.zip.")
    help = "For --low-rank: leave the base out. Whoever loads the archive fetches it by its name and revision."
    parser.add_argument("--without-base", action="store_true", help=help)
    return parser


@command
def main(argv: Arguments) -> None:
    args = build_parser().parse_args(argv)
    export(ModelFolder(located(args.model)), args.output, args.without_base)
    logger.info("Wrote %s (%.1f MB).", args.output, os.path.getsize(args.output) / 1e6)
