"""sockeye-graph-prepare"""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from ..codec.fitting import Fitter
from ..codec.tokenizers import Words
from ..errors import OptionError
from ..formats import conllu
from ..graph import Graph
from ..options.preparing import PrepareSettings, parse
from ..pictures.graphs import draw
from ..system.files import open_output
from ..system.parallel import map_in_order
from ..transforms.pipeline import EntityTally, Example, Pipeline, count_entities
from .command import Arguments, command

Prepared = tuple[Graph, Example] | None


@command
def main(argv: Arguments) -> None:
    settings = parse(argv)
    corpus, tally = settings.corpus, EntityTally()
    settings.inputs.protect(settings.output, settings.save_trees)
    with ExitStack() as stack:
        output = stack.enter_context(open_output(settings.output))
        if settings.subwords or settings.save_trees or settings.draw:
            lines: Iterator[tuple[str, tuple[int, int]]] = map(_line, _with_side_outputs(settings, stack))
        else:
            lines = map_in_order(partial(_line_of_graph, settings.pipeline), corpus)
        for number, (line, counts) in enumerate(lines, 1):
            output.write(line or "\n" * (number in corpus.skipped))
            tally.add(*counts)
    tally.warn(corpus.name)


def _line_of_graph(pipeline: Pipeline, graph: Graph | None) -> tuple[str, tuple[int, int]]:
    return _line(pipeline(graph) if graph else None)


def _line(example: Example | None) -> tuple[str, tuple[int, int]]:
    return (_to_line(example.to_json()), count_entities(example)) if example else ("", (0, 0))


def _with_side_outputs(settings: PrepareSettings, stack: ExitStack) -> Iterator[Example | None]:
    prepared: Iterable[Prepared] = ((graph, settings.pipeline(graph)) if graph else None for graph in settings.corpus)
    if settings.subwords:
        prepared = _in_subwords(list(prepared), settings)
    trees = stack.enter_context(open_output(settings.save_trees)) if settings.save_trees else None
    for number, item in enumerate(prepared, 1):
        if trees:
            trees.write(conllu.write(item[0] if item else None))
        if item and settings.draw:
            path = Path(settings.draw, f"{number}.{settings.draw_format or 'svg'}")
            settings.inputs.protect(path)
            draw(*item, path)
        yield item[1] if item else None


def _in_subwords(prepared: list[Prepared], settings: PrepareSettings) -> Iterator[Prepared]:
    assert settings.subwords
    fitter = Fitter(settings.pipeline, settings.subwords[0], Words(), settings.subwords[1])
    examples = [example for _, example in filter(None, prepared)]
    if not settings.subwords[0].subword_nodes and not any(any(example.targets) for example in examples):
        raise OptionError("--target-bpe does not apply: it needs targets")
    for example in examples:
        fitter.add(example._replace(targets=example.targets or [""]))
    codec = fitter.codec() if examples else None
    for item in prepared:
        yield (item[0], codec.shown(item[1], settings.corpus.settings.limits)) if item and codec else None


_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}  # some readers split lines at these


def _to_line(fields: object) -> str:
    text = _ENCODER.encode(fields)
    return (text if text.isascii() else text.translate(_LINE_BREAKS)) + "\n"
