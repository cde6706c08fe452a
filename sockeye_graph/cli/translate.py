"""sockeye-graph-translate"""

import math
import os
import sys
import time
from argparse import Namespace
from contextlib import redirect_stdout
from typing import Any

from sockeye import constants as C

from ..corpus import Corpus
from ..files import open_output
from ..model_folder import open_ensemble
from ..options.translation import build_translate_parser, check_translate, reading_for
from ..pictures.plots import check_picture_file, plot_attention
from .batches import process
from .command import Arguments, command, set_verbosity


@command
def main(argv: Arguments) -> None:
    parser = build_translate_parser()
    args, chosen = parser.parse(argv, "models")
    check_translate(parser, args, chosen)
    set_verbosity(args.quiet, args.loglevel if "loglevel" in chosen else None)
    pictures = [os.path.join(args.plot_attention, "")] if args.plot_attention else []
    if args.output_type == C.OUTPUT_HANDLER_ALIGN_PLOT:  # as in Sockeye, -o is then the start of the pictures' names
        pictures.append(f"{args.output or 'align'}_")
        args.output, args.output_type = None, C.OUTPUT_HANDLER_TRANSLATION
    if pictures:
        check_picture_file("attention.png")

    folders = open_ensemble(args.models)
    corpus = Corpus(args.input or "-", reading_for(args, folders[0]), edges=args.input_graphs)
    one_by_one = args.batch_size == 1 or args.input is None and sys.stdin.isatty()
    chunk_size = args.chunk_size or (1 if one_by_one else C.CHUNK_SIZE_PER_BATCH_SEGMENT * args.batch_size)
    with open_output(args.output) as output, redirect_stdout(output):
        for number, result in enumerate(process(args, folders, corpus, chunk_size, _timed_translations), 1):
            translation, seconds = result[1] if result else (None, 0.0)
            _print(args, number, translation, seconds)
            if translation and (words := translation.text.split()):
                for prefix in pictures:
                    plot_attention(translation.attention, words, translation.nodes, f"{prefix}{number}.png")


def _timed_translations(ensemble: Any, examples: Any) -> list[tuple[Any, float]]:
    start = time.perf_counter()
    translations = ensemble.translate(examples)
    seconds = time.perf_counter() - start
    return [(translation, seconds / len(examples)) for translation in translations]


def _print(args: Namespace, number: int, translation: Any, seconds: float) -> None:
    """Prints through Sockeye's handlers, so that every --output-type looks as it does there."""
    if translation is None and args.output_type not in (C.OUTPUT_HANDLER_BEAM_STORE, C.OUTPUT_HANDLER_JSON):
        print(flush=True)
        return
    import numpy as np
    from sockeye.inference import TranslatorInput, TranslatorOutput
    from sockeye.output_handler import get_output_handler

    if translation is None:
        nodes, output = [], TranslatorOutput(number, "", [], np.zeros((0, 0)), None)
    else:
        nodes, nbest = translation.nodes, [other for other in translation.nbest if math.isfinite(other.score)]
        output = TranslatorOutput(
            number,
            translation.text,
            translation.text.split(),
            translation.attention,
            translation.score,
            beam_histories=translation._beam_histories,
            nbest_translations=[other.text for other in nbest],
            nbest_attention_matrices=[other.attention for other in nbest],
            nbest_scores=[other.score for other in nbest],
        )
    handler = get_output_handler(args.output_type, None, args.sure_align_threshold)
    handler.handle(TranslatorInput(number, nodes), output, seconds)
