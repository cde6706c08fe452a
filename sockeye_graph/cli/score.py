"""sockeye-graph-score"""

from collections.abc import Iterable, Iterator

from sockeye import constants as C

from ..codec.pipeline import Example
from ..facts.generation.generator import Generator
from ..graphs.graph import Graph
from ..search.batching import CPU_BATCH
from ..system.files import open_output
from .batches import open_models, process
from .command import Arguments, command, set_verbosity
from .flags.translation import parse_score


@command
def main(argv: Arguments) -> None:
    settings = parse_score(argv)
    set_verbosity(settings.quiet, settings.sockeye_loglevel)
    folders = open_models(settings, settings.output)
    graphs = _with_texts(settings.corpus_for(folders[0]))
    sign = 1 if settings.score_type == C.SCORING_TYPE_NEGLOGPROB else -1
    chunk_size = C.CHUNK_SIZE_PER_BATCH_SEGMENT * (settings.search.batch_size or CPU_BATCH)
    with open_output(settings.output) as output:
        for result in process(settings, folders, graphs, chunk_size, _scored):
            fields = []
            if result:
                example, score = result
                fields = [f"{sign * score:.3f}"]
                if settings.output_type == C.OUTPUT_HANDLER_PAIR_WITH_SCORE:
                    fields += [" ".join(" ".join(example.nodes).split()), example.targets[0]]
            print(*fields, sep="\t", file=output)


def _scored(generator: Generator, graphs: list[Graph]) -> list[tuple[Example, float]]:
    examples = list(map(generator.ensemble.example, graphs))
    return list(zip(examples, generator.ensemble.score(examples), strict=True))


def _with_texts(graphs: Iterable[Graph | None]) -> Iterator[Graph | None]:
    for graph in graphs:
        if graph:
            graph.require_text(", and there is no --target")
        yield graph
