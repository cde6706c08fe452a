"""sockeye-graph-prepare"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..codec.fitting import Fitter
from ..codec.pipeline import EntityTally, Example, Pipeline, count_entities
from ..codec.tokenizers import Words
from ..errors import OptionError
from ..formats import conllu
from ..graphs.graph import Graph
from ..pictures.graphs import draw
from ..system.files import open_output
from .command import Arguments, command
from .flags.preparing import PrepareSettings, parse


class Prepared(NamedTuple):
    graph: Graph
    example: Example
    counts: tuple[int, int]  # taken before the example is cut into subwords


@command
def main(argv: Arguments) -> None:
    settings = parse(argv)
    corpus, tally = settings.corpus, EntityTally()
    settings.inputs.protect(settings.output, settings.save_trees)
    with ExitStack() as stack:
        output = stack.enter_context(open_output(settings.output))
        for number, item in enumerate(_with_side_outputs(settings, stack), 1):
            if item:
                output.write(_to_line(item.example.to_json()))
                tally.add(*item.counts)
            elif number in corpus.skipped:
                output.write("\n")
    tally.warn(corpus.name)


def _prepare(pipeline: Pipeline, graph: Graph | None) -> Prepared | None:
    return Prepared(graph, example := pipeline(graph), count_entities(example)) if graph else None


def _with_side_outputs(settings: PrepareSettings, stack: ExitStack) -> Iterator[Prepared | None]:
    prepared: Iterable[Prepared | None] = map(partial(_prepare, settings.pipeline), settings.corpus)
    if settings.subwords:
        prepared = _in_subwords(list(prepared), settings)
    trees = stack.enter_context(open_output(settings.save_trees)) if settings.save_trees else None
    for number, item in enumerate(prepared, 1):
        if trees:
            trees.write(conllu.write(item.graph if item else None))
        if item and settings.draw:
            path = Path(settings.draw, f"{number}.{settings.draw_format or 'svg'}")
            settings.inputs.protect(path)
            draw(item.graph, item.example, path)
        yield item


def _in_subwords(prepared: list[Prepared | None], settings: PrepareSettings) -> Iterator[Prepared | None]:
    assert settings.subwords
    fitter = Fitter(settings.pipeline, settings.subwords[0], Words(), settings.subwords[1])
    examples = [item.example for item in prepared if item]
    if not settings.subwords[0].subword_nodes and not any(any(example.targets) for example in examples):
        raise OptionError("--target-bpe needs targets")
    for example in examples:
        fitter.add(example._replace(targets=example.targets or [""]))
    codec, limits = fitter.codec() if examples else None, settings.corpus.settings.limits
    for item in prepared:
        yield item._replace(example=codec.shown(item.example, limits)) if item and codec else None


_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")  # some readers split lines at these


def _to_line(fields: object) -> str:
    return _LINE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", _ENCODER.encode(fields)) + "\n"
