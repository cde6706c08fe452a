"""sockeye-graph-prepare"""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from ..corpus import Corpus
from ..data.targets import mark_words, tokens_of
from ..errors import OptionError
from ..files import open_output
from ..formats import conllu
from ..graph import Graph, Tree
from ..options import groups, rules, training
from ..options.encoder_table import ENCODERS
from ..options.parser import Parser, at_least
from ..pictures.graphs import draw
from ..pipeline import Example
from ..subwords import Bpe, learn_bpe
from .command import Arguments, command

Prepared = tuple[Graph, Example] | None


def build_parser() -> Parser:
    parser = Parser(
        "prepare",
        "Print what the encoder will see: a JSON object for each graph, with its nodes, edges, positions, target "
        "and entities. Training does this by itself; this command is for looking.",
        "%(prog)s -s GRAPHS [-t TARGETS] [options]",
    )
    add = parser.add_argument
    add("--source", "-s", metavar="FILE", help="AMR, CoNLL, JSON lines, edge lists or text; - is standard input.")
    add("--target", "-t", metavar="FILE", help="One sentence for each graph. Default: the graphs' own.")
    add("--output", "-o", metavar="FILE", help="Default: standard output.")
    add("--encoder", choices=list(ENCODERS), help="The encoder to prepare for. Default: ggnn.")
    add("--seed", type=int, help="The seed of --graph-noise and --sequence-noise. Default: 13.")
    training.add_presets(parser)
    add("--save-trees", metavar="FILE", help="Also write the dependency trees there, as CoNLL-U.")
    add("--draw", metavar="FOLDER", help="Also draw each graph there, before and after its transforms, as N.svg.")
    add("--draw-format", choices=["svg", "dot"], help="Default: svg.")
    add("--target-bpe", type=at_least(0), metavar="N", help="Learn N BPE merges on the targets, and show them split.")
    groups.add_preprocessing(parser)
    reading = groups.add_reading(parser, "--source-graphs")
    reading.add_argument("--edge-vocab", metavar="FILE", help="Accepted as in training, and never required.")
    return parser


@command
def main(argv: Arguments) -> None:
    parser, training_parser = build_parser(), training.build_parser()
    given = parser.given(argv)
    own = Namespace(**{name: given.pop(name, None) for name in ("output", "save_trees", "draw", "draw_format")})
    args, chosen = training.resolve(training_parser, given)
    parser.require(args, "source")
    if own.draw_format and not own.draw:
        raise OptionError("--draw-format does not apply: it needs --draw")
    corpus = Corpus(args.source, groups.reading_from(args), args.target, args.source_graphs)
    rules.check_format(training_parser, args, chosen, corpus.format)
    if own.save_trees and not (args.parser or corpus.format == "conllu"):
        raise OptionError("--save-trees does not apply: it needs --parser, or dependency trees as input")
    pipeline = training.pipeline_from(args, corpus.format)

    prepared: Iterable[Prepared] = ((graph, pipeline(graph)) if graph else None for graph in corpus)
    if given.get("target_bpe"):
        prepared = _split_targets(list(prepared), args.target_bpe)

    with ExitStack() as stack:
        output = stack.enter_context(open_output(own.output))
        trees = stack.enter_context(open_output(own.save_trees)) if own.save_trees else None
        for number, item in enumerate(prepared, 1):
            if item is None:
                if number in corpus.skipped:
                    output.write("\n")
                if trees:
                    trees.write(conllu.EMPTY)
                continue
            graph, example = item
            output.write(_to_line(example.to_json()))
            if trees and isinstance(graph, Tree):
                trees.write(conllu.write(graph))
            if own.draw:
                draw(graph, example, Path(own.draw, f"{number}.{own.draw_format or 'svg'}"))


def _split_targets(prepared: list[Prepared], merges: int) -> Iterator[Prepared]:
    counts = Counter(word for item in prepared if item for word in (item[1].target or "").split())
    if not counts:
        raise OptionError("--target-bpe does not apply: it needs targets")
    bpe = Bpe(learn_bpe(counts, merges))
    for item in prepared:
        if item and item[1].target:
            tokens = [token for word in mark_words(item[1], copy=False)[0] for token in tokens_of(word, bpe)]
            item = item[0], item[1]._replace(target=" ".join(tokens))
        yield item


_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}  # some readers split lines at these


def _to_line(fields: object) -> str:
    text = _ENCODER.encode(fields)
    return (text if text.isascii() else text.translate(_LINE_BREAKS)) + "\n"
