"""The options of translating and scoring."""

import re
from argparse import BooleanOptionalAction, Namespace
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from sockeye import arguments
from sockeye import constants as C

from ...errors import OptionError
from ...facts.ready import READY
from ...formats.base import ReadSettings
from ...formats.corpus import Corpus
from ...formats.lines import Lines
from ...formats.paths import list_files
from ...formats.registry import FORMATS
from ...graphs.limits import Limits
from ...model.folder import ModelFolder
from ...search.settings import SearchSettings
from ...system.devices import DeviceSettings
from ...system.files import Inputs, PathLike
from . import groups, rules
from .parser import Parser, read_yaml
from .values import at_least, real_number, seed

_BATCH_SIZE = "Graphs in a batch. Default: 32 on a CPU, and on a GPU up to 512, by its memory."
# What only a command can use: files, and how to print.
_COMMAND_ONLY = "input input_graphs output output_type config chunk_size json_input source_format skip_invalid wording"
_OF_A_MODEL = {field.name for field in fields(SearchSettings)} | {
    "models",
    "avoid_list",
    "detokenize",
    "plot_attention",
}
_OF_A_MODEL |= {"chunk_size", "skip_topk", "parser", "pretokenized", "edge_vocab"}
_WORDED_TYPES = (C.OUTPUT_HANDLER_TRANSLATION, C.OUTPUT_HANDLER_JSON)
_TABLE = re.compile(r"\.(?:[ct]sv(?:\.gz)?|xlsx)$", re.IGNORECASE)
_JSON = re.compile(r"\.(?:jsonl?|ndjson)(?:\.gz)?$", re.IGNORECASE)
_NOT_WRITTEN = re.compile(
    r"\.(?:ya?ml|parquet|feather|arrow|xls[mb]?|xlsx\.gz|od[st]|xml|html?|docx?|pdf|zip|sqlite)$", re.I
)
_MODELS = "A model folder or an exported archive, or several for an ensemble."


@dataclass
class TranslateSettings:
    """The settings of translating or scoring. Most fields are named after their flags."""

    models: Sequence[str]  # none, where a wording gives the texts
    search: SearchSettings
    devices: DeviceSettings
    reading: ReadSettings  # as far as the flags tell
    pretokenized: bool | None
    inputs: Inputs
    sockeye_loglevel: str | None
    output_type: str
    quiet: bool
    output: str | None
    source: Sequence[str] | None = None
    target: Sequence[str] | None = None
    source_graphs: Sequence[str] | None = None
    chunk_size: int | None = None
    plot_attention: str | None = None
    wording: str | None = None
    sure_align_threshold: float = 0.0
    score_type: str = C.SCORING_TYPE_NEGLOGPROB

    def reading_for(self, folder: ModelFolder) -> ReadSettings:
        """Reads input as the model's training data was read, unless flags say otherwise."""
        info, reading = folder.info, self.reading
        kind = FORMATS[info.source_format].kind if info.source_format in FORMATS else None
        if reading.parser and not (info.parser or (kind and kind.is_sentence and kind.has_edges)):
            raise OptionError(f"--parser cannot be used: {folder.path} was not trained on dependency trees")
        if self.pretokenized and not (reading.parser or info.parser):
            raise OptionError("--pretokenized needs --parser")
        if self.search.join_bpe and folder.codec.tokenizer.model:
            raise OptionError(f"--join-bpe cannot be used: {folder.path} joins its own BPE")
        was_text = bool((kind and not kind.has_edges) or info.parser)
        return replace(
            reading,
            parser=reading.parser or info.parser,
            trust_parser=bool(reading.parser),
            pretokenized=info.pretokenized if self.pretokenized is None else self.pretokenized,
            expect_text=reading.expect_text or (was_text and not reading.source_format),
            needs_lemmas="lemma" in info.pipeline.node_factors,
        )

    def corpus_for(self, folder: ModelFolder) -> Corpus:
        corpus = Corpus(self.source or "-", self.reading_for(folder), self.target, self.source_graphs)
        language = None if self.search.detokenizer else self.reading.language
        groups.check_reading(vars(self.reading) | {"language": language, "parser": None}, corpus)
        return corpus


def _add_shared(parser: Parser) -> None:
    parser.add_argument("--config", metavar="FILE", help="YAML of options. Flags override it.")
    groups.add_locking(parser)
    parser.adjust("softmax_temperature", type=real_number(above=0))
    parser.adjust("length_penalty_alpha", type=real_number())
    parser.adjust("length_penalty_beta", type=real_number(lowest=0))
    for name in ("brevity_penalty_weight", "brevity_penalty_constant_length_ratio"):
        parser.adjust(name, type=real_number(lowest=0))


def build_translate_parser() -> Parser:
    parser = Parser(
        "translate",
        "Write one line of text for each row or graph: by a wording, or by a model, which brings its preprocessing.",
        "%(prog)s [--wording FILE | -m MODEL ...] [-i DATA] [-o FILE] [options]",
    )
    groups.add_reading(parser, "--input-graphs", "--source-graphs")
    add = parser.add_argument_group("Output").add_argument
    add("--wording", metavar="FILE", help="Apply this file of sockeye-graph-word. Default, with no model: a draft.")
    groups.add_search(add, "Default: the model's.")
    help = "Check and repair the texts of triples (on by default), or take an AMR's best text that passes (off)."
    add("--plan", action=BooleanOptionalAction, help=help)
    groups.add_checker(add, None)
    add("--max-output-length", type=at_least(1), metavar="N", help="In tokens. Default: in proportion to the graph.")
    add("--detokenize", action="store_true", help="Attach punctuation, by the rules of --language (by default, en).")
    add("--plot-attention", metavar="FOLDER", help="Also draw each translation's attention there, as N.png.")
    add("--edge-vocab", metavar="FILE", help="Never needed: the model folder holds the edge types.")
    arguments.add_translate_cli_args(parser)
    _add_shared(parser)
    parser.collect("input", "avoid_list", "models")
    parser.adjust("input", help="Graphs in any format that training reads. Default: standard input." + groups.SEVERAL)
    parser.adjust("models", help=f"{_MODELS} Default: none, and a wording; with a flag of the search, {READY}.")
    parser.adjust("avoid_list", help="Files of phrases, one to a line, that the final text must not hold.")
    parser.adjust("json_input", help="The same as --source-format jsonl.")
    parser.adjust("skip_topk", help="Accepted with --beam-size 1, where the best word is always found without sorting.")
    parser.adjust("beam_size", default=None, help="Size of the beam; 1 is greedy. Default: the model's, normally 5.")
    parser.adjust(
        "length_penalty_alpha", default=None, help="Above 1 favours length. Default: the model's, normally 1."
    )
    parser.adjust("batch_size", default=None, help=_BATCH_SIZE)
    parser.adjust("seed", type=seed)
    parser.adjust("checkpoints", type=at_least(0))
    parser.adjust("beam_prune", type=real_number(lowest=0))
    parser.refuse("factors come with the graphs", "input_factors")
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
    parser.add_argument("--ensemble-mode", choices=["linear", "log_linear"], default="linear", help=groups.DEFAULT)
    arguments.add_score_cli_args(parser)
    _add_shared(parser)
    parser.collect("source", "target", "model")
    parser.adjust("source", help="Graphs in any format that training reads." + groups.SEVERAL)
    parser.adjust("target", help="One sentence for each graph. Default: the graphs' own, or the first of those.")
    parser.adjust("model", help="A model folder or an exported archive, or several for an ensemble.")
    parser.adjust("batch_size", default=None, help=_BATCH_SIZE)
    parser.adjust("batch_type", default="sentence", choices=["sentence"], help="Batches count graphs.")
    parser.refuse("factors come with the graphs", "source_factors", "source_factor_vocabs")
    vocabulary = ("source_vocab", "target_vocab", "shared_vocab", "num_words", "word_min_count")
    parser.refuse("the model folder holds the vocabularies", *vocabulary, "pad_vocab_to_multiple_of")
    parser.refuse("every pair is scored whole", "max_seq_len")
    return parser


def parse_translate(argv: Sequence[str] | None) -> TranslateSettings:
    parser = build_translate_parser()
    args, chosen = parser.parse(argv)
    args.input = args.input or ["-"]
    searching = sorted(chosen & _OF_A_MODEL)
    if args.output_type not in _WORDED_TYPES:
        searching.append("output_type")
    if args.wording and searching:
        raise OptionError(f"{parser.flag(searching[0])} is for a model, and does not go with --wording")
    args.models = args.models or ([READY] if searching else [])
    return _translate_settings(parser, args, chosen)


def build_serve_parser() -> Parser:
    parser = Parser("serve", "Word tables in a page for the browser, and write and check texts over HTTP.")
    add = parser.add_argument
    add("--models", "-m", help=f"{_MODELS} It writes each text that comes with no wording.")
    add("--host", default="127.0.0.1", help="Any but loopback needs a token in SOCKEYE_GRAPH_TOKEN." + groups.DEFAULT)
    add("--port", type=at_least(0), default=8000, help="0 takes a free one." + groups.DEFAULT)
    add("--config", metavar="FILE", help="YAML of the search and device options of sockeye-graph-translate.")
    parser.collect("models")
    return parser


def parse_serve(argv: Sequence[str] | None) -> tuple[TranslateSettings, str, int]:
    """Returns the settings, the host and the port."""
    args = build_serve_parser().parse_args(argv)
    if args.port > 65535:
        raise OptionError("--port must be at most 65535")
    options = read_yaml(Path(args.config)) if args.config else {}
    is_searching = not _OF_A_MODEL.isdisjoint(key.replace("-", "_") for key in options)
    settings = from_python(args.models or [READY], options)
    return settings if args.models or is_searching else replace(settings, models=[]), args.host, args.port


def from_python(models: Sequence[PathLike], options: Mapping[str, Any]) -> TranslateSettings:
    parser = build_translate_parser()
    parser.refuse("it belongs to the command line", *_COMMAND_ONLY.split(), "plot_attention", "quiet", "loglevel")
    given = parser.convert({**options, "models": models})
    if "checker" in given and not given["checker"]:  # as for `check`, None turns it off
        given["checker"] = ""
    args, chosen = parser.settle(given, {}, parser.defaults())
    return _translate_settings(parser, args, chosen)


def from_options(options: Mapping[str, Any]) -> TranslateSettings:
    """Takes any flag of the command, with underscores."""
    parser = build_translate_parser()
    return _translate_settings(parser, *parser.settle(parser.convert(options), {}, parser.defaults()))


def parse_score(argv: Sequence[str] | None) -> TranslateSettings:
    parser = build_score_parser()
    args, chosen = parser.parse(argv, "model", "source")
    rules.enforce(parser, args, chosen, _brevity_rules(args))
    args.models = args.model
    return _settings(args, chosen, needs_texts=not args.target, beam_size=1)


def _check_output_name(args: Namespace) -> None:
    if (args.output or "").lower().endswith(".xlsx") and args.output_type != C.OUTPUT_HANDLER_TRANSLATION:
        raise OptionError("a workbook takes no --output-type or --nbest-size; give the output another name")
    if ending := _NOT_WRITTEN.search(args.output or ""):
        raise OptionError(f"{ending[0]} is not written; name the output .txt, .csv, .tsv or .xlsx")
    if _JSON.search(args.output or "") and args.output_type not in (C.OUTPUT_HANDLER_JSON, C.OUTPUT_HANDLER_BEAM_STORE):
        raise OptionError(f"{args.output} would not hold JSON; add --output-type json, or give it another name")


def _translate_settings(parser: Parser, args: Namespace, chosen: set[str]) -> TranslateSettings:
    """Refuses what cannot apply, and settles what follows from the rest."""
    rules.enforce(parser, args, chosen, _translate_rules(args))
    if args.checkpoints and len(args.checkpoints) != len(args.models):
        raise OptionError("--checkpoints needs one number for each model")
    if args.beam_size and args.nbest_size > args.beam_size:
        raise OptionError("--nbest-size cannot be larger than --beam-size")
    if args.nbest_size > 1:
        args.output_type = C.OUTPUT_HANDLER_JSON
    if args.output_type == C.OUTPUT_HANDLER_BEAM_STORE:
        args.plan = False
    if args.json_input:
        args.source_format = "jsonl"
    if args.beam_search_stop == C.BEAM_SEARCH_STOP_FIRST:
        args.batch_size = 1  # in a batch, the search would go on for as long as any other graph needs
    _check_output_name(args)
    args.keeps_places = args.output_type == C.OUTPUT_HANDLER_TRANSLATION and bool(_TABLE.search(args.output or ""))
    args.source, args.source_graphs = args.input, args.input_graphs
    return _settings(
        args,
        chosen,
        needs_texts=False,
        avoided=[line for path in list_files(args.avoid_list) for _, line in Lines(path, Limits()) if line.strip()],
        detokenizer=(args.language or "en") if args.detokenize else None,
        store_beam=args.output_type == C.OUTPUT_HANDLER_BEAM_STORE,
    )


def _settings(args: Namespace, chosen: set[str], needs_texts: bool, **search: Any) -> TranslateSettings:
    groups.edge_types_from(args)  # not needed, but a wrong name should not pass
    reading = groups.reading_from(args, needs_texts=needs_texts, as_rows=not args.models)
    return groups.settings_from(
        TranslateSettings,
        args,
        search=groups.settings_from(SearchSettings, args, limits=reading.limits, **search),
        devices=groups.settings_from(DeviceSettings, args),
        reading=reading,
        inputs=groups.inputs_from(
            args, "source", "target", "source_graphs", "avoid_list", "config", "edge_vocab", "wording"
        ),
        sockeye_loglevel=args.loglevel if "loglevel" in chosen else None,
    )


def _brevity_rules(args: Namespace) -> Iterator[rules.Rule]:
    yield args.brevity_penalty_type != "none", "brevity_penalty_weight", "--brevity-penalty-type"
    yield args.brevity_penalty_type == "constant", "brevity_penalty_constant_*", "--brevity-penalty-type constant"


def _translate_rules(args: Namespace) -> Iterator[rules.Rule]:
    yield from _brevity_rules(args)
    stops_late = args.beam_search_stop == C.BEAM_SEARCH_STOP_ALL
    yield args.beam_size == 1 and len(args.models) == 1, "skip_topk", "--beam-size 1 and a single model"
    yield stops_late or args.nbest_size == 1, "nbest_size", "--beam-search-stop all"
    yield stops_late or args.batch_size == 1, "batch_size", "--beam-search-stop all"
    yield args.nbest_size == 1 or args.output_type == "json", "output_type", "to be json with --nbest-size"
    yield not args.strip_unknown_words, "replace_unk", "with --strip-unknown-words"
    yield args.output_type != C.OUTPUT_HANDLER_BEAM_STORE or not args.plan, "plan", "another --output-type"
    yield args.sample is not None, "seed", "--sample"
    yield not args.max_output_length, "max_output_length_num_stds", "a search without --max-output-length"
    aligns = args.nbest_size > 1 or args.output_type in ("translation_with_alignments", "align_text")
    yield aligns, "sure_align_threshold", "an --output-type with alignments"
    yield args.source_format in (None, "jsonl"), "json_input", "--source-format jsonl"
