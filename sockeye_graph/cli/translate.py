"""sockeye-graph-translate"""

import json
import logging
import math
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, redirect_stdout
from dataclasses import replace
from itertools import chain

from sockeye import constants as C

from ..checks.verdicts import Tally
from ..graph import Graph
from ..inference.generating import Generator
from ..inference.translation import Translation
from ..options.translation import TranslateSettings, parse_translate
from ..pictures.plots import check_picture_file, plot_attention
from ..system.files import open_output
from ..system.progress import progress_bar
from .batches import open_models, process
from .command import Arguments, command
from .tables import result_table

logger = logging.getLogger(__name__)

_SLOW_BATCHES = 8  # in a chunk for a large model, so that its texts and its progress show soon
_WITHOUT_ATTENTION = ("translation", "translation_with_score", "score", "json", "benchmark")


@command
def main(argv: Arguments) -> None:
    settings = parse_translate(argv)
    pictures = [os.path.join(settings.plot_attention, "")] if settings.plot_attention else []
    if (
        settings.output_type == C.OUTPUT_HANDLER_ALIGN_PLOT
    ):  # as in Sockeye, -o is then the start of the pictures' names
        pictures.append(f"{settings.output or 'align'}_")
        settings = replace(settings, output=None, output_type=C.OUTPUT_HANDLER_TRANSLATION)
    if pictures:
        check_picture_file("attention.png")

    folders = open_models(settings, settings.output)
    corpus, batch_size = settings.corpus_for(folders[0]), settings.search.batch_size
    one_by_one = batch_size == 1 or settings.source == ["-"] and sys.stdin.isatty()
    batches = _SLOW_BATCHES if folders[0].is_large else C.CHUNK_SIZE_PER_BATCH_SEGMENT
    chunk_size = settings.chunk_size or (1 if one_by_one else batches * batch_size)
    tally, graphs = Tally(), iter(corpus)
    first = _up_to_a_graph(graphs)
    is_table = settings.reading.keeps_places and any(each and each.record for each in (*first, *corpus.gaps.values()))
    with ExitStack() as stack:
        if is_table:
            table = stack.enter_context(result_table(str(settings.output)))
        else:
            stack.enter_context(redirect_stdout(stack.enter_context(open_output(settings.output))))
        results = process(settings, folders, chain(first, graphs), chunk_size, _timed_translations)
        if (
            settings.output or not sys.__stdout__ or not sys.__stdout__.isatty()
        ):  # on a terminal, the texts show progress
            results = progress_bar("writing", unit="texts", iterable=results)
        for number, result in enumerate(results, 1):
            graph, translation, seconds = result or (None, None, 0.0)
            if translation and translation.verdict:
                tally.add(translation.verdict)
            if not is_table:
                _print(settings, number, translation, seconds)
            elif graph and translation and translation.verdict:
                table(graph.record, translation.text, "; ".join(translation.verdict.reasons()))
            else:
                gap = corpus.gaps.pop(number, None)
                table(gap.record if gap else (), "", gap.cause if gap else "")
            if translation and (words := translation.text.split()):
                for path in (f"{prefix}{number}.png" for prefix in pictures):
                    settings.inputs.protect(path)
                    plot_attention(translation.attention, words, translation.nodes, path)
    if tally.counts:
        logger.log(logging.WARNING if tally.counts["failing"] else logging.INFO, "%s", tally.line(with_literal=True))


def _up_to_a_graph(graphs: Iterator[Graph | None]) -> list[Graph | None]:
    taken = []
    for graph in graphs:
        taken.append(graph)
        if graph:
            break
    return taken


def _timed_translations(generator: Generator, graphs: list[Graph]) -> list[tuple[Graph, Translation, float]]:
    start = time.perf_counter()
    translations = generator.translate(graphs)
    seconds = time.perf_counter() - start
    return [(*pair, seconds / len(graphs)) for pair in zip(graphs, translations, strict=True)]


def _print(settings: TranslateSettings, number: int, translation: Translation | None, seconds: float) -> None:
    """Prints through Sockeye's handlers, so that every --output-type looks as it does there."""
    if translation is None and settings.output_type not in (C.OUTPUT_HANDLER_BEAM_STORE, C.OUTPUT_HANDLER_JSON):
        print(flush=True)
        return
    import numpy as np
    from sockeye.inference import TranslatorInput, TranslatorOutput
    from sockeye.output_handler import get_output_handler

    nodes, output = [], TranslatorOutput(number, "", [], np.zeros((0, 0)), None)
    if translation:
        nodes = [" ".join(node.split()) for node in translation.nodes]  # a label must not break the line
        text, histories = translation.text, translation.beam_histories
        is_hidden = settings.output_type == C.OUTPUT_HANDLER_JSON and not math.isfinite(translation.score)
        score = None if is_hidden else translation.score  # JSON has no infinity
        attention = output.attention_matrix if settings.output_type in _WITHOUT_ATTENTION else translation.attention
        output = TranslatorOutput(number, text, text.split(), attention, score, None, histories)
    if settings.search.nbest_size > 1:  # the lists are there however few hypotheses are left
        nbest = [other for other in translation.nbest if math.isfinite(other.score)] if translation else []
        output.nbest_translations = [other.text for other in nbest]
        output.nbest_attention_matrices = [other.attention for other in nbest]
        output.nbest_scores = [other.score for other in nbest]
    if translation and settings.output_type == C.OUTPUT_HANDLER_JSON:
        values = output.json(settings.sure_align_threshold) | translation.findings()
        print(json.dumps(values, ensure_ascii=False, sort_keys=True), flush=True)
        return
    handler = get_output_handler(settings.output_type, None, settings.sure_align_threshold)
    handler.handle(TranslatorInput(number, nodes), output, seconds)
