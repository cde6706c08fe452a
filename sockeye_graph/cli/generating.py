"""sockeye-graph-translate with a model."""

import io
import json
import logging
import math
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any

from sockeye import constants as C

from ..counting import plural
from ..facts.generation.generator import Generator
from ..facts.results import Tally, Translation
from ..facts.tables.writing import result_table
from ..graphs.graph import Graph
from ..model.folder import ModelFolder
from ..pictures.plots import check_picture_file, plot_attention
from ..search.batching import CPU_BATCH, LARGEST_BATCH
from ..system.files import open_output
from ..system.threads import planned_threads
from .batches import chunks, is_table, open_models, progress, read_through, up_to_a_graph
from .flags.translation import TranslateSettings
from .journal import journal_for

logger = logging.getLogger(__name__)

_SLOW_BATCHES = 8  # in a chunk for a large model, so that its texts and its progress show soon
_WITHOUT_ATTENTION = ("translation", "translation_with_score", "score", "json", "benchmark")


def translate(settings: TranslateSettings) -> None:
    pictures = [os.path.join(settings.plot_attention, "")] if settings.plot_attention else []
    if settings.output_type == C.OUTPUT_HANDLER_ALIGN_PLOT:  # as in Sockeye, -o then starts the pictures' names
        pictures.append(f"{settings.output or 'align'}_")
        settings = replace(settings, output=None, output_type=C.OUTPUT_HANDLER_TRANSLATION)
    if pictures:
        check_picture_file("attention.png")
    folders = open_models(settings, settings.output)
    total, corpus = read_through(settings, folders[0]), settings.corpus_for(folders[0])
    graphs, tally = iter(corpus), Tally()
    first = up_to_a_graph(graphs)
    with (
        planned_threads(any(folder.is_large for folder in folders) or bool(settings.search.checker)),
        ExitStack() as stack,
    ):
        table = None
        if is_table(settings, corpus, first):
            table = stack.enter_context(result_table(str(settings.output), corpus))
        else:
            output = stack.enter_context(open_output(settings.output))
        journal, job = stack.enter_context(journal_for(settings.output)), _identity(settings, folders, pictures)
        generator = cache(partial(Generator.load, folders, settings.devices, settings.search, stack))
        bar, done = stack.enter_context(progress(settings, "writing", total=total)), 0
        for chunk in chunks(chain(first, graphs), _chunk_size(settings, folders)):
            work = (
                job,
                done,
                [
                    graph
                    and (
                        repr(graph),
                        graph.terms,
                        graph.factors,
                        graph.constraints,
                        graph.avoid,
                        graph.origin and graph.origin.id,
                    )
                    for graph in chunk
                ],
            )
            results = journal.result(work, partial(_results, settings, generator, chunk, done, pictures))
            for number, (graph, (printed, doubts, counts, checks)) in enumerate(
                zip(chunk, results, strict=True), done + 1
            ):
                tally.merge(Counter(counts), checks)
                gap = corpus.gaps.pop(number, None)
                if table:
                    table(graph or gap, printed[:-1], gap.cause if gap else doubts)
                else:
                    print(end=printed, file=output, flush=True)
            done += len(chunk)
            bar.update(len(chunk))
        if generator.cache_info().currsize or not done:
            generator().ensemble.warn_of_unknown()
    if journal.reused:
        logger.info("Went on from an earlier run, with %s of its texts.", plural(journal.reused, "chunk"))
    if tally.counts:
        _report(tally)


def _report(tally: Tally) -> None:
    """Logs the run's last line. It is a warning, which --quiet does not hide, if any text is not the model's own."""
    line, planned = tally.line(with_literal=True), tally.counts["planned"]
    if planned:
        verb = "is" if planned == 1 else "are"
        line += (
            f" {planned} of {plural(tally.counts['texts'], 'text')} {verb} not the model's own, which --no-plan gives."
        )
    logger.log(logging.WARNING if planned or tally.counts["failing"] else logging.INFO, "%s", line)


def _chunk_size(settings: TranslateSettings, folders: Sequence[ModelFolder]) -> int:
    batch_size = settings.search.batch_size or (LARGEST_BATCH if settings.devices.may_take_a_gpu() else CPU_BATCH)
    one_by_one = batch_size == 1 or (settings.source == ["-"] and sys.stdin.isatty())
    batches = _SLOW_BATCHES if any(folder.is_large for folder in folders) else C.CHUNK_SIZE_PER_BATCH_SEGMENT
    return settings.chunk_size or (1 if one_by_one else batches * batch_size)


def _identity(settings: TranslateSettings, folders: Sequence[ModelFolder], pictures: Sequence[str]) -> object:
    """All but the graphs on which the results depend."""
    paths = [path for folder in folders for path in folder.paths()]
    files = [(str(path), os.stat(path).st_size, os.stat(path).st_mtime_ns) for path in paths if os.path.isfile(path)]
    return (
        sorted(files),
        os.stat(__file__).st_mtime_ns,
        settings.search,
        settings.output_type,
        settings.sure_align_threshold,
        pictures,
    )


def _results(
    settings: TranslateSettings,
    load: Callable[[], Generator],
    chunk: Sequence[Graph | None],
    done: int,
    pictures: Sequence[str],
) -> list[Any]:
    """For each place: what is printed, its doubts, and what it adds to the run's last line."""
    generator, graphs, start = load(), [graph for graph in chunk if graph], time.perf_counter()
    generator.ensemble.reseed(done)
    translations, results = iter(generator.translate(graphs)), []
    seconds = (time.perf_counter() - start) / max(1, len(graphs))
    for number, graph in enumerate(chunk, done + 1):
        translation, tally = next(translations) if graph else None, Tally()
        with redirect_stdout(io.StringIO()) as printed:
            _print(settings, number, translation, seconds * bool(graph))
        verdict = translation.verdict if translation else None
        if translation and verdict:
            tally.add(verdict)
            tally.counts["planned"] += not translation.is_own
        results.append(
            [printed.getvalue(), "; ".join(verdict.reasons()) if verdict else "", tally.counts, list(tally.checks)]
        )
        if translation and (words := translation.text.split()):
            for path in (f"{prefix}{number}.png" for prefix in pictures):
                settings.inputs.protect(path)
                plot_attention(translation.attention, words, translation.nodes, path)
    return results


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
