"""The options of translating and scoring."""

import os
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sockeye import arguments
from sockeye import constants as C

from ..corpus import Reading
from ..errors import OptionError
from ..files import PathLike
from ..model_folder import ModelFolder
from . import groups, rules
from .parser import Parser

# What only a command can use: files, and how to print.
_COMMAND_ONLY = "input input_graphs output output_type config chunk_size json_input source_format skip_invalid"


def build_translate_parser() -> Parser:
    parser = Parser(
        "translate",
        "Write one line of text for each graph. Preprocessing comes from the model folder.",
        "%(prog)s -m MODEL [MODEL ...] [-i GRAPHS] [-o FILE] [options]",
    )
    groups.add_reading(parser, "--input-graphs", "--source-graphs")
    add = parser.add_argument_group("Output").add_argument
    groups.add_decoding_choices(add, "Default: as the model was trained.")
    add("--plot-attention", metavar="FOLDER", help="Also draw each translation's attention there, as N.png.")
    add("--edge-vocab", metavar="FILE", help="Never needed: the model folder holds the edge types.")
    parser.add_argument("--config", metavar="FILE", help="YAML of options. Flags override it.")
    arguments.add_translate_cli_args(parser)
    parser.adjust("input", help="Graphs in any format that training reads. Default: standard input.")
    parser.adjust("json_input", help="The same as --source-format jsonl.")
    parser.adjust("beam_size", default=None, help="Size of the beam; 1 is greedy. Default: the model's, normally 5.")
    parser.adjust("batch_size", default=32)
    parser.refuse("graphs have no source factors", "input_factors")
    parser.refuse("a graph is never cut into chunks; --max-nodes limits its size", "max_input_len")
    parser.refuse("lexicons are built from word-aligned text", "restrict_lexicon", "restrict_lexicon_topk")
    parser.refuse("graph encoders compute in float32", "override_dtype")
    return parser


def build_score_parser() -> Parser:
    parser = Parser(
        "score",
        "Score each sentence against its graph: by default, its negative log probability for each token.",
        "%(prog)s -m MODEL [MODEL ...] -s GRAPHS [-t SENTENCES] [options]",
    )
    groups.add_reading(parser, "--source-graphs")
    parser.add_argument("--config", metavar="FILE", help="YAML of options. Flags override it.")
    parser.add_argument("--ensemble-mode", choices=["linear", "log_linear"], default="linear", help=groups.DEFAULT)
    arguments.add_score_cli_args(parser)
    parser.adjust("source", type=None, help="Graphs in any format that training reads.")
    parser.adjust("target", type=None, help="One sentence for each graph. Default: the graphs' own.")
    parser.adjust("model", nargs="+", help="A model folder, or several for an ensemble.")
    parser.adjust("batch_size", default=64, help="Graphs in a batch." + groups.DEFAULT)
    parser.adjust("batch_type", default="sentence", choices=["sentence"], help="Batches count graphs.")
    parser.refuse("graphs have no source factors", "source_factors", "source_factor_vocabs")
    vocabulary = ("source_vocab", "target_vocab", "shared_vocab", "num_words", "word_min_count")
    parser.refuse("the model folder holds the vocabularies", *vocabulary, "pad_vocab_to_multiple_of")
    parser.refuse("every pair is scored whole", "max_seq_len")
    return parser


def check_translate(parser: Parser, args: Namespace, chosen: set[str]) -> None:
    """Refuses what cannot apply, and settles what follows from the rest."""
    rules.enforce(parser, args, chosen, _translate_rules(args))
    if args.checkpoints and len(args.checkpoints) != len(args.models):
        raise OptionError("--checkpoints needs one number for each model")
    if args.beam_size and args.nbest_size > args.beam_size:
        raise OptionError("--nbest-size cannot be larger than --beam-size")
    if args.avoid_list and not os.path.exists(args.avoid_list):
        raise OptionError(f"--avoid-list: {args.avoid_list} does not exist")
    if args.nbest_size > 1:
        args.output_type = C.OUTPUT_HANDLER_JSON
    if args.json_input:
        args.source_format = "jsonl"
    if args.beam_search_stop == C.BEAM_SEARCH_STOP_FIRST:
        args.batch_size = 1  # in a batch, the search would go on for as long as any other graph needs
    args.store_beam = args.output_type == C.OUTPUT_HANDLER_BEAM_STORE


def brevity_rules(args: Namespace) -> Iterator[rules.Rule]:
    yield args.brevity_penalty_type != "none", "brevity_penalty_weight", "--brevity-penalty-type"
    yield args.brevity_penalty_type == "constant", "brevity_penalty_constant_*", "--brevity-penalty-type constant"


def _translate_rules(args: Namespace) -> Iterator[rules.Rule]:
    yield from brevity_rules(args)
    stops_late = args.beam_search_stop == C.BEAM_SEARCH_STOP_ALL
    yield args.beam_size == 1 and len(args.models) == 1, "skip_topk", "--beam-size 1 and a single model"
    yield stops_late or args.nbest_size == 1, "nbest_size", "--beam-search-stop all"
    yield stops_late or args.batch_size == 1, "batch_size", "--beam-search-stop all"
    yield args.nbest_size == 1 or args.output_type == "json", "output_type", "to be json with --nbest-size"
    yield not args.strip_unknown_words, "replace_unk", "<unk> to be kept, so no --strip-unknown-words"
    yield args.sample is not None, "seed", "--sample"
    aligns = args.nbest_size > 1 or args.output_type in ("translation_with_alignments", "align_text")
    yield aligns, "sure_align_threshold", "an --output-type with alignments"
    yield args.source_format in (None, "jsonl"), "json_input", "--source-format jsonl"


def from_python(models: Sequence[PathLike], options: Mapping[str, Any]) -> Namespace:
    parser = build_translate_parser()
    parser.refuse("it belongs to the command line", *_COMMAND_ONLY.split(), "plot_attention", "quiet", "loglevel")
    args, chosen = parser.settle(parser.convert({**options, "models": models}), {}, parser.defaults())
    check_translate(parser, args, chosen)
    return args


def reading_for(args: Namespace, folder: ModelFolder) -> Reading:
    """Reads input as the model's training data was read, unless flags say otherwise."""
    info = folder.info
    if args.parser and not info.parser and info.source_format != "conllu":
        raise OptionError(f"--parser does not apply: {folder.path} was not trained on dependency trees")
    if args.pretokenized and not (args.parser or info.parser):
        raise OptionError("--pretokenized does not apply: it needs --parser")
    if getattr(args, "join_bpe", None) and info.bpe:
        raise OptionError(f"--join-bpe does not apply: {folder.path} joins its own BPE")
    merged = {
        **vars(args),
        "parser": args.parser or info.parser,
        "pretokenized": info.pretokenized if args.pretokenized is None else args.pretokenized,
    }
    reading = groups.reading_from(Namespace(**merged), expect_text=info.source_format == "text")
    return replace(reading, trust_parser=bool(args.parser))
