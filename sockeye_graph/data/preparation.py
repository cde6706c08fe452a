"""From the training and validation corpora to stores, vocabularies and the model's description."""

import json
import logging
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from .. import model_folder
from ..corpus import Corpus
from ..errors import InputError, Origin
from ..model_folder import ModelInfo, read_json, read_vocabulary, write_json
from ..options.rules import can_copy
from ..options.training import pipeline_from
from ..pipeline import Example, Pipeline, require_target
from ..progress import progress_bar
from ..subwords import Bpe, Words, learn_bpe
from ..vocabulary import Vocabulary, edge_encoder
from .store import Store, StoreWriter
from .targets import tokens_of

logger = logging.getLogger(__name__)

TRAINING, VALIDATION, VALIDATION_EXAMPLES = "training", "validation", "validation.jsonl"


def prepare(args: Namespace, training: Corpus, validation: Corpus, folder: Path) -> None:
    """Reads and checks all data, and fills `folder`, which then opens as a ModelFolder."""
    pipeline = pipeline_from(args, training.format)
    copy = training.format == "amr" and can_copy(args) if args.copy is None else args.copy
    max_diameter = args.num_layers[0] if args.graph_depth == "diameter" else 0
    given_types = _read_given(args.edge_vocab, lambda path: list(read_json(path).keys())) or []
    given_vocabs = [_read_given(path, read_vocabulary) for path in (args.source_vocab, args.target_vocab)]

    train, valid = (StoreWriter(folder / name, copy, max_diameter) for name in (TRAINING, VALIDATION))
    with (folder / VALIDATION_EXAMPLES).open("w", encoding="utf-8") as examples:
        valid.write(_examples(validation, pipeline, "--validation-target", examples))
    train.write(_examples(training, pipeline, "--target"))
    if args.target is None and training.format == "conllu":
        logger.warning("%s: with no --target, each tree's own `# text` is its target", training.name)

    splitter = Words(bool(args.join_bpe))
    if args.target_bpe:
        counts: Counter[str] = Counter()
        for (word, _), count in train.word_counts.items():
            counts[word] += count
        model = learn_bpe(counts, args.target_bpe)
        (folder / model_folder.BPE_NAME).write_bytes(model)
        splitter = Bpe(model)
    source_vocab, target_vocab = _vocabularies(args, train, splitter, *given_vocabs)
    edge_types = sorted({*train.edge_types, *given_types})
    for writer, corpus in ((train, training), (valid, validation)):
        writer.finish(source_vocab.encode, edge_encoder(edge_types), target_vocab.encode, splitter)
        if not len(short_enough(Store(writer.path), args.max_seq_len)):
            raise InputError(
                "every pair is longer than --max-seq-len {}:{}".format(*args.max_seq_len), Origin(corpus.name)
            )

    write_json(folder / model_folder.SOURCE_VOCAB_NAME, source_vocab.ids)
    write_json(folder / model_folder.TARGET_VOCAB_NAME, target_vocab.ids)
    ModelInfo(
        pipeline=pipeline,
        source_format=training.format,
        parser=args.parser,
        pretokenized=bool(args.pretokenized),
        edge_types=edge_types,
        bpe=bool(args.target_bpe),
        join_bpe=bool(args.join_bpe),
        copy=copy,
        beam_size=args.beam_size,
        replace_unk=args.replace_unk is not False,
    ).save(folder)


def short_enough(store: Store, max_seq_len: tuple[int, int]) -> Any:
    """The indices of the pairs within --max-seq-len."""
    return ((store.num_nodes <= max_seq_len[0]) & (store.target_lengths <= max_seq_len[1])).nonzero()[0]


def read_validation_examples(folder: Path) -> list[Example]:
    """The validation graphs, each with its reference as it was written in the place of its target."""
    with (folder / VALIDATION_EXAMPLES).open(encoding="utf-8") as lines:
        return [Example(**json.loads(line)) for line in lines]


def _examples(corpus: Corpus, pipeline: Pipeline, target_flag: str, record: TextIO | None = None) -> Iterator[Example]:
    """Yields the examples that have a target, and notes each in `record` for decoding."""
    kept = empty = 0
    for graph in progress_bar(f"reading {corpus.name}", unit="graphs", iterable=corpus):
        if graph is None:
            continue
        example = require_target(pipeline(graph), target_flag)
        if not example.target:
            empty += 1
            continue
        kept += 1
        if record:
            print(json.dumps(example.to_json() | {"target": graph.text, "markers": [*example.markers]}), file=record)
        yield example
    for count, what in ((empty, "with an empty target"), (len(corpus.skipped), "whose graph is invalid or missing")):
        if count:
            logger.warning("%s: left out %d pair%s %s", corpus.name, count, "s" * (count != 1), what)
    if not kept:
        raise InputError("holds no graph with a target", Origin(corpus.name))


def _vocabularies(
    args: Namespace, train: StoreWriter, splitter: Words, source: Vocabulary | None, target: Vocabulary | None
) -> Iterable[Vocabulary]:
    def build(side: int, counts: Counter[str]) -> Vocabulary:
        return Vocabulary.build(counts, args.word_min_count[side], args.num_words[side], args.pad_vocab_to_multiple_of)

    tokens: Counter[str] = Counter()
    for word, count in train.word_counts.items():
        for token in tokens_of(word, splitter):
            tokens[token] += count
    if shares_vocabulary(args):
        return [source or target or build(0, train.node_counts + tokens)] * 2
    return source or build(0, train.node_counts), target or build(1, tokens)


def shares_vocabulary(args: Namespace) -> bool:
    return args.shared_vocab or args.weight_tying and "src" in args.weight_tying_type


def _read_given(path: str | None, reader: Callable[[Path], Any]) -> Any:
    try:
        return reader(Path(path)) if path else None
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise InputError(f"is no usable vocabulary ({error})", Origin(str(path))) from None
