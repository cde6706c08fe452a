"""The options of sockeye-graph-prepare."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...codec.fitting import VocabularySettings
from ...codec.pipeline import Pipeline
from ...codec.splitting import CodecSettings
from ...errors import OptionError
from ...formats.corpus import Corpus
from ...system.files import Inputs
from . import encoders, groups, training_flags
from .parser import Parser
from .resolving import resolve
from .values import seed


@dataclass(frozen=True)
class PrepareSettings:
    corpus: Corpus
    pipeline: Pipeline
    subwords: tuple[CodecSettings, VocabularySettings] | None  # if they are to be shown
    inputs: Inputs
    output: str | None
    save_trees: str | None
    draw: str | None
    draw_format: str | None


def build_parser() -> Parser:
    parser = Parser(
        "prepare",
        "Print what the encoder will see: a JSON object for each graph, with its nodes, edges, positions, target "
        "and entities. Subwords are shown if a flag or a named preset asks for them. Training does all this by itself.",
        "%(prog)s -s GRAPHS [-t TARGETS] [options]",
    )
    add = parser.add_argument
    add("--source", "-s", help="Graphs in any format; - is standard input." + groups.SEVERAL)
    add("--target", "-t", help="One sentence for each graph. Default: the graphs' own.")
    parser.collect("source", "target")
    add("--output", "-o", metavar="FILE", help="Default: standard output.")
    add("--encoder", choices=encoders.names(), help="The encoder to prepare for. Default: the preset's.")
    add("--seed", type=seed, help="The seed of --graph-noise and --sequence-noise. Default: 13.")
    training_flags.add_presets(parser)
    add("--save-trees", metavar="FILE", help="Also write the dependency trees there, as CoNLL-U.")
    add("--draw", metavar="FOLDER", help="Also draw each graph there, before and after its transforms, as N.svg.")
    add("--draw-format", choices=["svg", "dot"], help="Default: svg.")
    groups.add_preprocessing(parser)
    reading = groups.add_reading(parser, "--source-graphs")
    reading.add_argument("--edge-vocab", metavar="FILE", help="Accepted as in training, and never required.")
    return parser


def parse(argv: Sequence[str] | None) -> PrepareSettings:
    given = build_parser().given(argv)
    outputs = {name: given.pop(name, None) for name in ("output", "save_trees", "draw", "draw_format")}
    resolved = resolve(training_flags.build_parser(), given)
    args, corpus = resolved.args, resolved.corpus
    if outputs["draw_format"] and not outputs["draw"]:
        raise OptionError("--draw-format needs --draw")
    if outputs["save_trees"] and not (args.parser or corpus.format.write):
        raise OptionError("--save-trees needs --parser, or dependency trees as input")
    subwords = None
    is_in_preset = given.get("preset") and args.subword_nodes and args.target_bpe
    if is_in_preset or any(given.get(name) for name in ("target_bpe", "subword_nodes", "placeholders")):
        if not args.target_bpe:
            raise OptionError("--subword-nodes cannot be used: a pretrained model's pieces are not shown")
        codec = CodecSettings(False, bool(args.subword_nodes), bool(args.placeholders))
        subwords = codec, VocabularySettings(merges=args.target_bpe, shared=True)
    groups.edge_types_from(args)  # not needed, but a wrong name should not pass
    inputs = groups.inputs_from(args, "source", "target", "source_graphs", "config", "edge_vocab")
    return PrepareSettings(corpus, resolved.pipeline(), subwords, inputs, **outputs)
