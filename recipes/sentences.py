"""Prints the sentences of a file of text or graphs, one a line. Part of recipe.sh."""

import argparse

from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from sockeye_graph.cli.command import Arguments, command
from sockeye_graph.evaluation.sentences import read_references
from sockeye_graph.formats.base import ReadSettings


@command
def main(argv: Arguments) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--tokenize", action="store_true", help="Split off punctuation as BLEU will.")
    args = parser.parse_args(argv)
    tokenize = Tokenizer13a() if args.tokenize else str
    for reference in read_references(args.file, ReadSettings()):
        print(tokenize("".join(reference.texts[:1])))


if __name__ == "__main__":
    raise SystemExit(main())
