"""From the training and validation corpora to a codec and stores. The corpora are read once."""

import json
import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import TextIO

from ..codec.codec import TOKENIZERS, Codec, Pair
from ..codec.fitting import Fitter
from ..codec.pipeline import EntityTally, Example, count_entities
from ..codec.tokenizers import Words
from ..counting import plural
from ..errors import InputError, OptionError, Origin
from ..formats.corpus import Corpus
from ..graphs.graph import Graph
from ..model.folder import CodecFiles, save_codec
from ..model.info import Pretrained
from ..model.upgrades import upgraded_term
from ..pretrained.checkpoint import Checkpoint
from ..system.files import damage_to
from ..system.progress import progress_bar
from ..system.spool import Spool
from .settings import TRAINING, VALIDATION, DataSettings
from .store import Format1Store, Store, write_store

logger = logging.getLogger(__name__)

_SPARE_PIECES = 2000  # the commonest of the pretrained model's that the corpus lacks, which come next in the vocabulary
_VALIDATION_EXAMPLES = "validation.jsonl"


class PreparedData(CodecFiles):
    """The folder that `prepare` fills."""

    @cached_property
    def stores(self) -> dict[str, Store]:
        with damage_to(self.path):
            return {
                name: (Format1Store if self.format == 1 else Store)(self.path / name) for name in (TRAINING, VALIDATION)
            }

    def validation_examples(self) -> list[Example]:
        """Each with its references as they were written, in the place of its targets."""
        with (self.path / _VALIDATION_EXAMPLES).open(encoding="utf-8") as lines:
            records = [json.loads(line) for line in lines]
        for fields in records:
            fields["targets"] = [fields.pop("target"), *fields.pop("others", ())]
            fields["terms"] = [upgraded_term(term) for term in fields.get("terms", ())]
        return [Example(**fields) for fields in records]


def prepare(
    settings: DataSettings, training: Corpus, validation: Corpus, checkpoint: Checkpoint | None, folder: Path
) -> None:
    """Reads and checks all data, and fills `folder`, which then opens as PreparedData."""
    info, base = settings.info, settings.base
    shape = checkpoint.shape if checkpoint else info.pretrained and info.pretrained.shape
    if max(settings.max_seq_len) >= (positions := getattr(shape, "positions", math.inf)):
        raise OptionError(f"--max-seq-len must be below {positions}, as the pretrained model has no further positions")
    tokenizer = (
        TOKENIZERS[checkpoint.architecture](checkpoint.pieces.model) if checkpoint else Words(join_bpe=info.join_bpe)
    )
    fitter = Fitter(info.pipeline, info.codec, tokenizer, settings.vocabulary, base.codec if base else None)
    hook = settings.hook
    with Spool(folder) as training_spool, Spool(folder) as validation_spool:
        with _validation_examples(validation, settings, folder) as examples:
            _spool(examples, fitter.expect, validation_spool)
        _spool(
            _examples(training, settings, "--target", observe=hook.observe if hook else None),
            fitter.add,
            training_spool,
        )
        if not training.has_targets and training.kind.is_sentence:
            logger.warning("%s: with no --target, each tree's own `# text` is its target", training.name)
        codec = fitter.codec()
        write_store(
            folder / TRAINING,
            _pairs(starmap(Example, training_spool), codec, settings, training),
            settings.shares_encodings,
        )
        write_store(folder / VALIDATION, _pairs(starmap(Example, validation_spool), codec, settings, validation))

    pretrained = Pretrained(checkpoint.name, checkpoint.revision, checkpoint.shape) if checkpoint else info.pretrained
    info = replace(info, edge_types=list(codec.edge_types), tokenizer=codec.tokenizer.name, pretrained=pretrained)
    if pretrained and training.kind.has_facts:  # other graphs leave more of the wording to what the model knows
        needed = max(Store(folder / name).highest_id for name in (TRAINING, VALIDATION)) + _SPARE_PIECES
        needed = max(needed, base.info.output_size or len(codec.target_vocab)) if base else needed
        info = replace(info, output_size=needed if needed < len(codec.target_vocab) else None)
    statistics = hook.statistics(codec.statistics) if hook else codec.statistics
    save_codec(folder, replace(info, statistics=statistics), codec)


def prepare_again(
    settings: DataSettings, training: Corpus, validation: Corpus, known: CodecFiles, folder: Path
) -> None:
    """For a run that is resumed. It keeps its pipeline and codec, as another release may have chosen others."""
    settings = replace(settings, info=replace(settings.info, pipeline=known.info.pipeline))
    with _validation_examples(validation, settings, folder) as examples:
        write_store(folder / VALIDATION, _pairs(examples, known.codec, settings, validation))
    pairs = _pairs(_examples(training, settings, "--target"), known.codec, settings, training)
    write_store(folder / TRAINING, pairs, settings.shares_encodings)
    save_codec(folder, known.info, known.codec)


@contextmanager
def _validation_examples(corpus: Corpus, settings: DataSettings, folder: Path) -> Iterator[Iterator[Example]]:
    with (folder / _VALIDATION_EXAMPLES).open("w", encoding="utf-8") as record:
        yield _examples(corpus, settings, "--validation-target", record)


def _examples(
    corpus: Corpus,
    settings: DataSettings,
    flag: str,
    record: TextIO | None = None,
    observe: Callable[[Graph], None] | None = None,
) -> Iterator[Example]:
    """Yields the examples that have a target, and notes each in `record` for decoding."""
    kept = empty = 0
    tally, hook = EntityTally(), settings.hook if settings.graph_parts and not record else None
    for graph in progress_bar(f"reading {corpus.name}", unit="graphs", iterable=corpus):
        if graph is None:
            continue
        if graph.text is None and corpus.kind.has_facts and kept:  # WebNLG has entries that nobody described
            graph = graph.with_texts([""])
        graph.require_text(f", and there is no {flag}")
        example = settings.info.pipeline(graph)
        if not example.targets[0]:
            empty += 1
            continue
        kept += 1
        tally.add(*count_entities(example))
        if observe:
            observe(graph)
        if record:
            as_written = {"target": graph.text, "others": graph.other_texts, "markers": [*example.markers]}
            print(json.dumps(example.to_json() | as_written | {"terms": example.terms}), file=record)
        yield example
        yield from map(settings.info.pipeline, hook.extra_graphs(graph) if hook else ())
    for count, what in ((empty, "with an empty target"), (len(corpus.skipped), "whose graph is invalid or missing")):
        if count:
            logger.warning("%s: left out %s %s", corpus.name, plural(count, "pair"), what)
    if not kept:
        raise InputError("holds no graph with a target", Origin(corpus.name))
    if not record:
        tally.warn(corpus.name)


def _spool(examples: Iterator[Example], count: Callable[[Example], None], spool: Spool) -> None:
    """Keeps the examples until the codec is known."""
    for example in examples:
        count(example)
        spool.append(tuple(example))


def _pairs(examples: Iterator[Example], codec: Codec, settings: DataSettings, corpus: Corpus) -> Iterator[Pair]:
    (most_nodes, most_tokens), has_short_pair = settings.max_seq_len, False
    for example in examples:
        encoded = codec.encode(example, corpus.settings.limits)
        graph = encoded.graph.with_diameter(settings.max_diameter)
        for text in example.targets:
            pair = codec.pair(encoded, text)._replace(graph=graph)
            has_short_pair |= len(graph.nodes) <= most_nodes and len(pair.tokens) <= most_tokens
            yield pair
    if not has_short_pair:
        raise InputError(f"every pair is longer than --max-seq-len {most_nodes}:{most_tokens}", Origin(corpus.name))
