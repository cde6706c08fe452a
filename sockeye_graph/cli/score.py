"""sockeye-graph-score"""

from typing import Any

from sockeye import constants as C

from ..corpus import Corpus
from ..files import open_output
from ..model_folder import open_ensemble
from ..options import rules
from ..options.translation import brevity_rules, build_score_parser, reading_for
from ..pipeline import Example, require_target
from .batches import process
from .command import Arguments, command, set_verbosity


@command
def main(argv: Arguments) -> None:
    parser = build_score_parser()
    args, chosen = parser.parse(argv, "model", "source")
    rules.enforce(parser, args, chosen, brevity_rules(args))
    set_verbosity(args.quiet, args.loglevel if "loglevel" in chosen else None)
    vars(args).update(beam_size=1, sample=None, checkpoints=None)
    folders = open_ensemble(args.model)
    corpus = Corpus(args.source, reading_for(args, folders[0]), args.target, args.source_graphs)
    sign = 1 if args.score_type == C.SCORING_TYPE_NEGLOGPROB else -1
    with open_output(args.output) as output:
        for result in process(args, folders, corpus, C.CHUNK_SIZE_PER_BATCH_SEGMENT * args.batch_size, _scores):
            fields = []
            if result:
                example, score = result
                fields = [f"{sign * score:.3f}"]
                if args.output_type == C.OUTPUT_HANDLER_PAIR_WITH_SCORE:
                    fields += [" ".join(" ".join(example.nodes).split()), example.target or ""]
            print(*fields, sep="\t", file=output)


def _scores(ensemble: Any, examples: list[Example]) -> list[float]:
    return ensemble.score([require_target(example) for example in examples])
