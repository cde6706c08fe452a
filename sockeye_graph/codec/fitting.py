"""Makes a Codec from a corpus: afresh, or by extending another model's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from . import slots
from .codec import Codec
from .pipeline import Example, Pipeline
from .splitting import CodecSettings, Split, tokens_of
from .statistics import CorpusStatistics, StatisticsCounter
from .subword_nodes import PIECE_EDGES
from .tokenizers import Word, Words, learn_bpe
from .vocabulary import Vocabulary

_FEWEST_SLOTS = 10  # of each kind, so that graphs somewhat larger than any in training have enough


@dataclass(frozen=True)
class VocabularySettings:
    """Pairs are for the source and the target."""

    merges: int = 0
    min_count: tuple[int, int] = (1, 1)
    most: tuple[int, int] = (0, 0)
    multiple_of: int | None = None
    shared: bool = False
    given: tuple[Vocabulary | None, Vocabulary | None] = (None, None)
    edge_types: Sequence[str] = field(default=())


class Fitter:
    """Counts what examples hold, and keeps none of them."""

    def __init__(
        self,
        pipeline: Pipeline,
        settings: CodecSettings,
        tokenizer: Words,
        vocabulary: VocabularySettings,
        base: Codec | None = None,
    ) -> None:
        """`tokenizer` is replaced if BPE is to be learnt. What `base` knows keeps its ids."""
        self.pipeline, self.settings, self.vocabulary, self.base = pipeline, settings, vocabulary, base
        self.tokenizer = base.tokenizer if base else tokenizer
        self._labels: Counter[str] = Counter()
        self._label_words: Counter[Word] = Counter()
        self._target_words: Counter[Word] = Counter()
        self._factors: list[Counter[str]] = [Counter() for _ in pipeline.node_factors]
        self._edge_types = {*vocabulary.edge_types}
        self._slots = dict.fromkeys(slots.KINDS, _FEWEST_SLOTS)
        self._validation_words: set[Word] = set()
        self._statistics = StatisticsCounter()

    def add(self, example: Example) -> None:
        split = Split(example, self.settings, self.tokenizer)
        self._edge_types.update([label for _, _, label in example.edges])
        if split.slots:
            self._slots = {kind: max(count, split.slots.needed[kind]) for kind, count in self._slots.items()}
        is_split = self.settings.subword_nodes
        words = [word for node in range(len(example.nodes)) for word in split.label_words(node)] if is_split else []
        predicates = [example.nodes[node] for node in example.markers if not slots.is_syntax(example, node)]
        for text in example.targets:
            self._target_words.update(split.target_words(text, self.settings.copy)[0])
            self._label_words.update(words)
            if example.terms:
                self._statistics.add(example.entity_terms(), predicates, text)
            self._labels.update(() if is_split else example.nodes)
            for counts, values in zip(self._factors, example.factors, strict=True):
                counts.update(values)

    def expect(self, example: Example) -> None:
        """Notes a validation example. Of the pieces that training lacks, its own get the first ids, and no more."""
        if self.settings.subword_nodes:
            split = Split(example, self.settings, self.tokenizer)
            for text in example.targets:
                self._validation_words.update(split.target_words(text, False)[0])

    def codec(self) -> Codec:
        tokenizer = self._learnt_tokenizer()
        source, target = self._labels + _tokens(self._label_words, tokenizer), _tokens(self._target_words, tokenizer)
        base, given = self.base, self.vocabulary.given
        old_source, old_target = (base.source_vocab, base.target_vocab) if base else (None, None)
        extra = self._extra_tokens(tokenizer)
        if self.vocabulary.shared:
            shared = given[0] or given[1] or self._vocabulary(0, source + target, extra, old_target)
            source_vocab = target_vocab = shared
        else:
            source_vocab = given[0] or self._vocabulary(0, source, extra, old_source)
            target_vocab = given[1] or self._vocabulary(1, target, extra, old_target)
        old_factors = base.factor_vocabs if base else [None] * len(self._factors)
        factors = [self._vocabulary(0, counts, (), old) for counts, old in zip(self._factors, old_factors, strict=True)]
        splits_nodes = self.settings.subword_nodes and self.pipeline.has_edges
        old_types = list(base.edge_types) if base else []
        edge_types = old_types + sorted(self._edge_types.union(PIECE_EDGES if splits_nodes else ()) - set(old_types))
        statistics = self._statistics.added_to(base.statistics if base else CorpusStatistics())
        return Codec(
            self.pipeline, self.settings, tokenizer, source_vocab, target_vocab, edge_types, factors, statistics
        )

    def _learnt_tokenizer(self) -> Words:
        if self.base or not self.vocabulary.merges:
            return self.tokenizer
        counts: Counter[str] = Counter()
        for (word, _), count in self._target_words.items():
            counts[word] += count
        for (word, is_whole), count in self._label_words.items():
            if not is_whole:
                counts[word] += count
        return learn_bpe(counts, self.vocabulary.merges, with_gaps=self.settings.placeholders)

    def _extra_tokens(self, tokenizer: Words) -> list[str]:
        """Those that a vocabulary has whatever their count: any piece may be needed for a label that is new."""
        if not self.settings.subword_nodes:
            return []
        tokens = []
        if self.settings.placeholders:
            tokens = [slots.slot_token(kind, number) for kind, count in self._slots.items() for number in range(count)]
            tokens += slots.MODIFIERS
        expected = _tokens(dict.fromkeys(self._validation_words, 1), tokenizer)
        return tokens + sorted(tokenizer.inventory(), key=lambda piece: piece not in expected)

    def _vocabulary(self, side: int, counts: Counter[str], extra: Sequence[str], old: Vocabulary | None) -> Vocabulary:
        settings = self.vocabulary
        return Vocabulary.build(counts, settings.min_count[side], settings.most[side], settings.multiple_of, extra, old)


def _tokens(words: Mapping[Word, int], tokenizer: Words) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for token in tokens_of(word, tokenizer):
            counts[token] += count
    return counts
