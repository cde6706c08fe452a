"""How a preset, a model to start from, a config file and flags combine, given what kind of graphs there are."""

from argparse import Namespace
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ...codec.pipeline import Pipeline
from ...codec.splitting import CodecSettings
from ...encoders.registry import GRAPH_ENCODERS
from ...errors import ModelError
from ...facts.ready import located
from ...formats.base import ReadSettings
from ...formats.corpus import Corpus
from ...model.folder import CodecFiles, ModelFolder
from ...model.info import ModelInfo
from ...pretrained.architectures import ARCHITECTURES
from ...pretrained.checkpoint import architecture_of
from . import encoders, groups, inheriting, presets, rules
from .parser import Parser

_DEFAULT_MERGES = 2000
_LARGE_CORPUS = 10_000
CORPUS_OPTIONS = ("source", "target", "source_graphs", "validation_source", "validation_target", "val_source_graphs")


class Resolved(NamedTuple):
    args: Namespace
    preset: str
    corpus: Corpus  # the training corpus, which is open, as it may be a pipe
    base: ModelFolder | None

    def reading(self, target: object, expect_text: bool) -> ReadSettings:
        return _reading(self.args, self.base, target, expect_text)

    def pipeline(self) -> Pipeline:
        """Options that have no effect on this encoder or format are left at rest, so that equal pipelines are equal."""
        args, kind, view = self.args, self.corpus.kind, encoders.view_of(self.args.encoder)
        noise = {"graph_noise": args.graph_noise, "sequence_noise": args.sequence_noise, "seed": args.seed}
        if self.base:
            return Pipeline(**vars(self.base.info.pipeline) | noise)
        is_sequence = view in ("sequence", "joined")
        return Pipeline(
            view=view,
            levi=(view == "typed" or (view == "labelled" and kind.has_facts)) and args.levi is not False,
            sequential_edges=bool(args.sequential_edges) and not is_sequence,
            linearize=(args.linearize or (None if kind.is_sentence else "scoped")) if is_sequence else None,
            anonymize=kind.has_entities and args.anonymize is not False and not args.placeholders,
            lowercase=bool(args.lowercase),
            node_factors=tuple(args.node_factors or ()),
            keep_case=bool(args.pretrained or args.placeholders) and kind.has_entities,
            spell_values=bool(args.pretrained) and kind.has_entities,
            **noise,
        )

    def codec(self) -> CodecSettings:
        args = self.args
        copy = self.corpus.kind.copies and rules.can_copy(args) if args.copy is None else args.copy
        return CodecSettings(copy, bool(args.subword_nodes), bool(args.placeholders))


def preset_defaults(parser: Parser, name: str = presets.DEFAULT) -> dict[str, Any]:
    return parser.defaults() | parser.convert(presets.load(name))


def resolve(parser: Parser, given: Mapping[str, Any], graphs: list[Any] | None = None) -> Resolved:
    """`graphs` are training graphs in memory."""
    config = parser.read_config(given)
    early = Namespace(**parser.defaults() | config | dict(given))
    if early.source is None:
        settle(parser, given, config, _preset(early), None)  # any other mistake is worth saying first
        parser.require(early, "source")
    groups.inputs_from(early, *CORPUS_OPTIONS)
    base = ModelFolder(located(early.init_from)) if early.init_from else None
    reading = _reading(early, base, early.target, expect_text=False)
    corpus = Corpus(None if graphs is not None else early.source, reading, early.target, early.source_graphs, graphs)
    begun = _begun(early)
    preset = _preset(early, base, corpus, begun)
    args, chosen = settle(parser, given, config, preset, base)
    if begun and not begun.statistics and preset == "triples" and "pooled_dropout" not in chosen:
        args.pooled_dropout = True  # as that preset had it up to format 2
    groups.check_reading({name: getattr(args, name) for name in chosen}, corpus)
    rules.check_format(parser, args, chosen, corpus.kind)
    return Resolved(args, preset, corpus, base)


def settle(
    parser: Parser, given: Mapping[str, Any], config: Mapping[str, Any], preset: str, base: ModelFolder | None
) -> tuple[Namespace, set[str]]:
    """Returns all options, and the names of those that the user chose."""
    defaults = preset_defaults(parser, preset)
    args, chosen = parser.settle(given, config, inheriting.inherited(base, defaults) if base else defaults)
    if args.attention_based_copying and "copy" not in chosen:
        args.copy = True
        chosen.add("copy")
    if args.node_factors:
        args.node_factors = _factor_names(args.node_factors)
    if base:
        inheriting.refuse_contradictions(parser, args, chosen, base)
    else:
        _follow_subwords(args, chosen)
        _follow_sizes(args, chosen, has_width="graph_num_hidden" in {*given, *config})
    is_linear = args.learning_rate_scheduler_type == "linear-decay"
    if "warmup_share" not in chosen and ("learning_rate_warmup" in chosen or not is_linear):
        args.warmup_share = None
    rules.check(parser, args, chosen)
    return args, chosen


def _begun(early: Namespace) -> ModelInfo | None:
    """That of the run which the command resumes. It keeps the defaults that it began with."""
    if early.output and not early.overwrite_output:
        with suppress(ModelError):
            return CodecFiles(early.output).info
    return None


def _preset(
    early: Namespace, base: ModelFolder | None = None, corpus: Corpus | None = None, begun: ModelInfo | None = None
) -> str:
    if early.preset:
        return _for_architecture(early.preset, early, begun)
    if base and base.info.preset in presets.names():
        if corpus and base.info.preset == corpus.kind.large_preset:
            return _preset_by_size(corpus, begun)  # a small corpus needs its dropout after a large one too
        return str(base.info.preset)
    if early.pretrained or early.encoder in ARCHITECTURES:
        return _for_architecture(
            presets.LOW_RANK if getattr(early, "low_rank", 0) else presets.PRETRAINED, early, begun
        )
    return _preset_by_size(corpus, begun) if corpus and not base else presets.DEFAULT


def _for_architecture(preset: str, early: Namespace, begun: ModelInfo | None) -> str:
    """The presets `pretrained` and `low-rank` stand for those of the checkpoint's architecture."""
    general = presets.PRETRAINED, presets.LOW_RANK
    if preset not in general:
        return preset
    name = begun.tokenizer if begun else architecture_of(early.pretrained) if early.pretrained else early.encoder
    return ARCHITECTURES[name].presets[general.index(preset)] if name in ARCHITECTURES else preset


def _preset_by_size(corpus: Corpus, begun: ModelInfo | None) -> str:
    large = corpus.kind.large_preset
    if large and (begun.preset == large if begun else corpus.has_at_least(_LARGE_CORPUS)):
        return large
    return corpus.kind.preset


def _reading(args: Namespace, base: ModelFolder | None, target: object, expect_text: bool) -> ReadSettings:
    factors = base.info.pipeline.node_factors if base else _factor_names(args.node_factors or [])
    others: dict[str, Any] = {"needs_texts": not target, "needs_lemmas": "lemma" in factors}
    if base and base.info.parser and args.parser in (None, base.info.parser):
        pretokenized = base.info.pretokenized if args.pretokenized is None else args.pretokenized
        others |= {"parser": base.info.parser, "pretokenized": pretokenized, "trust_parser": False}
    return groups.reading_from(args, expect_text, **others)


def _factor_names(values: list[str]) -> list[str]:
    return list(dict.fromkeys(name.strip() for value in values for name in value.split(",") if name.strip()))


def _follow_subwords(args: Namespace, chosen: set[str]) -> None:
    """Placeholders need subword nodes, which need BPE. What the user chose of the three sets the others."""
    if "placeholders" in chosen and args.placeholders and "subword_nodes" not in chosen:
        args.subword_nodes = True
    if args.subword_nodes and not args.target_bpe and args.encoder not in ARCHITECTURES:
        if "target_bpe" not in chosen:
            args.target_bpe = _DEFAULT_MERGES
        elif "subword_nodes" not in chosen:
            args.subword_nodes = False
    if args.placeholders and not args.subword_nodes and "placeholders" not in chosen:
        args.placeholders = False


def _follow_sizes(args: Namespace, chosen: set[str], has_width: bool) -> None:
    """A transformer's size must equal its embeddings'. Whichever the user chose sets the other."""
    is_wide_as_embeddings = args.encoder in GRAPH_ENCODERS and GRAPH_ENCODERS[args.encoder].has_model_size
    for side, is_transformer in enumerate(
        (args.encoder == "transformer" or is_wide_as_embeddings, args.decoder == "transformer")
    ):
        if is_transformer:
            embed, size = list(args.num_embed), list(args.transformer_model_size)
            if "transformer_model_size" not in chosen:
                size[side] = embed[side] = embed[side] or size[side]
            elif "num_embed" not in chosen:
                embed[side] = size[side]
            args.num_embed, args.transformer_model_size = tuple(embed), tuple(size)
    if is_wide_as_embeddings and not has_width:
        args.graph_num_hidden = args.transformer_model_size[0]
    if args.node_factors and not {"source_factors_combine", "source_factors_num_embed"} & chosen:
        args.source_factors_combine = "sum"
    if not {"weight_tying", "weight_tying_type"} & chosen and args.decoder not in ARCHITECTURES:
        sizes = {"rnn": args.rnn_num_hidden, "cnn": args.cnn_num_hidden, "transformer": args.transformer_model_size[1]}
        source_fits = "src" not in args.weight_tying_type or args.num_embed[0] == args.num_embed[1]
        args.weight_tying = args.weight_tying and args.num_embed[1] == sizes[args.decoder] and source_fits
