"""Prints files of triples as JSON lines, with their texts and categories. Part of recipe.sh."""

import argparse
import json
import sys
from random import Random

from sockeye_graph import read_graphs
from sockeye_graph.cli.command import Arguments, command
from sockeye_graph.values.terms import Term


def _written(term: Term) -> str:
    """So that it is read as a name or a value again."""
    return term.label.replace(" ", "_") if term.may_tidy else f'"{term.label}"'


@command
def main(argv: Arguments) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--head", type=int, default=0, help="Only this many entries.")
    parser.add_argument("--shuffle", action="store_true", help="Put each entry's triples in a random order.")
    args = parser.parse_args(argv)
    random = Random(0)
    for graph in read_graphs(args.files)[: args.head or None]:
        labels = list(map(_written, graph.terms))
        triples = [(labels[head], predicate, labels[tail]) for head, tail, predicate in graph.edges]
        if args.shuffle:
            random.shuffle(triples)
        facts = {"triples": triples, "category": graph.category} if triples else {"name": graph.nodes[0]}
        json.dump(facts | {"text": graph.references}, sys.stdout)
        print()


if __name__ == "__main__":
    raise SystemExit(main())
