"""Translates and scores examples with one or more models, in batches of similar size."""

import logging
import math
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from sockeye import constants as C
from sockeye.utils import seed_rngs

from ..codec.codec import Codec, Encoded
from ..codec.detokenizing import detokenize
from ..codec.pipeline import Example
from ..codec.tokenizers import Words
from ..codec.vocabulary import EOS, UNK
from ..counting import plural
from ..decoders import registration  # noqa: F401
from ..errors import InputError, OptionError
from ..graphs.graph import Graph
from ..model.folder import ModelFolder
from ..system.devices import DeviceSettings, choose_devices
from ..system.heap import HeapTrimmer
from ..system.runtime import memory_advice
from ..system.threads import one_thread_pool
from .batching import Batch, Needs, batches, usual_batch_size
from .beam import BatchSearch, Search
from .hypothesis import Encoding, Hypothesis
from .member import Member, UseBase
from .settings import SearchSettings
from .steering import Steering

logger = logging.getLogger(__name__)

_SMALLEST_GRAPH = 10  # below this size, the ratio of words to nodes says too little to limit the output
_LONGEST_OUTPUT, _BEYOND_TRAINING = 200, 4  # tokens, or times the longest target of training if that is more
_ADVICE = "lower --batch-size or --beam-size"


def _with_defaults(settings: SearchSettings, folders: Sequence[ModelFolder], context: Any) -> SearchSettings:
    """Where the members' defaults for the search differ, the highest holds."""
    codec = folders[0].codec
    saved = [asdict(folder.info.search) for folder in folders]
    defaults: dict[str, Any] = {name: max(search[name] for search in saved) for name in saved[0]}
    defaults["batch_size"] = usual_batch_size(context)
    defaults["beam_size"] = max(settings.nbest_size, min(defaults["beam_size"], len(codec.target_vocab) - 1))
    return replace(settings, **{name: value for name, value in defaults.items() if getattr(settings, name) is None})


def _needs_of(members: Sequence[Member]) -> Needs:
    graph_encoders = [member.encoder for member in members if member.encoder.reads_structure]
    return Needs(
        max_nodes=min(member.max_nodes or math.inf for member in members),
        max_diameter=max((encoder.max_diameter(vars(encoder.config)) for encoder in graph_encoders), default=0),
        is_quadratic=any(encoder.is_quadratic for encoder in graph_encoders),
        copies=any(member.config.num_pointers for member in members),
    )


class Ensemble:
    def __init__(
        self, folders: Sequence[ModelFolder], context: Any, settings: SearchSettings, use_base: UseBase | None = None
    ) -> None:
        """The members' order changes nothing."""
        numbers: Sequence[int | None] = settings.checkpoints or [None for _ in folders]
        ranked = sorted(zip(folders, numbers, strict=True), key=lambda pair: (pair[0].precedence, pair[1] or 0))
        self.folders = [folder for folder, _ in ranked]
        codec = self.folders[0].codec
        if settings.join_bpe is not None and not codec.tokenizer.model:
            codec = replace(codec, tokenizer=Words(join_bpe=settings.join_bpe))
        self.codec, self.context = codec, context
        sizes = [folder.info.output_size for folder in folders]
        self._searching = codec.shortened(max(filter(None, sizes))) if all(sizes) else codec
        self.settings = _with_defaults(settings, folders, context)
        # A sentence's score is its probability's, whatever the model's search prefers.
        alpha = 1.0 if settings.length_penalty_alpha is None else settings.length_penalty_alpha
        self._scoring = replace(self.settings, beam_size=1, nbest_size=1, sample=None, length_penalty_alpha=alpha)
        if (self.settings.beam_size or 0) >= len(codec.target_vocab):
            raise OptionError(f"--beam-size must be smaller than the target vocabulary ({len(codec.target_vocab)})")
        with memory_advice("the models do not fit on this device"):
            self.members = [
                Member(folder, checkpoint, context, settings.softmax_temperature, use_base)
                for folder, checkpoint in ranked
            ]
        is_learned = settings.brevity_penalty_type == C.BREVITY_PENALTY_LEARNED
        if is_learned and all(member.length_ratio is None for member in self.members):
            raise OptionError("--brevity-penalty-type learned needs a model trained with --length-task")
        self.unknown: Counter[str] = Counter()
        self._needs = _needs_of(self.members)
        self._searches: dict[tuple[int, bool, bool, bool], Search] = {}
        self._trim_heap = HeapTrimmer()

    @classmethod
    def load(
        cls,
        folders: Sequence[ModelFolder],
        devices: DeviceSettings,
        settings: SearchSettings,
        stack: ExitStack,
        use_base: UseBase | None = None,
    ) -> "Ensemble":
        """Takes a device, whose lock `stack` holds."""
        if devices.count > 1:
            raise OptionError("--device-ids: translating and scoring use one device")
        [context] = choose_devices(devices, stack)
        if settings.sample is not None:
            seed_rngs(int.from_bytes(os.urandom(4), "big") if settings.seed is None else settings.seed)
        return cls(folders, context, settings, use_base)

    def source(self, graph: Graph) -> Example:
        """What the encoders see of a graph, without its targets."""
        return self.example(graph.with_texts([]) if graph.references else graph)

    def example(self, graph: Graph) -> Example:
        self.require_kind(graph)
        return self.codec.pipeline(graph)

    def require_kind(self, graph: Graph) -> None:
        for folder in self.folders:
            folder.require_kind(graph)

    def translate(self, examples: Sequence[Example]) -> list[Hypothesis]:
        """The model's own text for each example, with its n-best list."""
        return [self._best(graph, output) for graph, output, _ in self._decode(examples, keeps_all=False)]

    def translate_with_drafts(self, examples: Sequence[Example]) -> list[tuple[Hypothesis, Iterator[Hypothesis]]]:
        """What `translate` gives, with all of the beam that ended by itself. That is put into words only on demand."""
        return [
            (self._best(*decoded[:2]), self._hypotheses(*decoded)) for decoded in self._decode(examples, keeps_all=True)
        ]

    @one_thread_pool()
    def _decode(self, examples: Sequence[Example], keeps_all: bool) -> list[tuple[Encoded, Any, int]]:
        """Each example with Sockeye's output, and the limit that its length had."""
        results: dict[int, tuple[Encoded, Any, int]] = {}
        keeps_all &= self.settings.beam_search_stop == C.BEAM_SEARCH_STOP_ALL
        for batch in self._batches(examples, self._searching):
            constraints = [self._constraints(graph) for graph in batch.graphs]
            limits = [
                self._max_output_length(len(graph.graph.nodes), sum(map(len, phrases or ())))
                for graph, phrases in zip(batch.graphs, constraints, strict=True)
            ]
            search = self._search(batch, is_constrained=any(constraints), keeps_all=keeps_all)
            steering = Steering(self._searching, batch.graphs, self.settings, constraints)
            with memory_advice(_ADVICE):
                outputs = BatchSearch(search, batch, steering, limits).decode(constraints)
            results |= dict(zip(batch.indices, zip(batch.graphs, outputs, limits, strict=True), strict=True))
        self._trim_heap()
        return [results[index] for index in range(len(examples))]

    @one_thread_pool()
    def score(self, examples: Sequence[Example]) -> list[float]:
        """Scores each example's first target. An empty one scores infinity."""
        scores = [math.inf] * len(examples)
        places = [index for index, example in enumerate(examples) if example.targets[0]]
        for batch in self._batches([examples[place] for place in places], self.codec):
            indices, graphs = batch.indices, batch.graphs
            ids = [
                [*self.codec.target_ids(graph, graph.example.targets[0], self._needs.copies), EOS] for graph in graphs
            ]
            targets = np.zeros((len(ids), max(map(len, ids))), np.int32)
            for row, target in enumerate(ids):
                targets[row, : len(target)] = target
            with memory_advice(_ADVICE):
                match = self._search(batch, is_scoring=True).force(batch, targets)
            for index, score in zip(indices, match, strict=True):
                scores[places[index]] = float(score)
        self._trim_heap()
        return scores

    @one_thread_pool()
    def encode(self, examples: Sequence[Example]) -> list[Encoding]:
        """Each example's node states, those of the members side by side."""
        encodings, first = {}, int(bool(self.codec.tokenizer.start))
        for batch in self._batches(examples, self.codec):
            with memory_advice(_ADVICE):
                states = np.concatenate([member.node_states(batch.source) for member in self.members], axis=2)
            for index, graph, rows in zip(batch.indices, batch.graphs, states, strict=True):
                example, labels = graph.example, graph.graph.labels[first:]
                means = [
                    rows[first : first + len(labels)][labels == node].mean(axis=0) for node in range(len(example.nodes))
                ]
                encodings[index] = Encoding(tuple(example.nodes), np.stack(means), tuple(example.sources))
        return [encodings[index] for index in range(len(examples))]

    def reseed(self, place: int) -> None:
        """With --seed, what is sampled from that place on does not depend on whether a run was resumed."""
        if self.settings.sample is not None and self.settings.seed is not None and place:
            seed_rngs((self.settings.seed + place) % 2**32)

    def warn_of_unknown(self) -> None:
        """Gives one warning for everything unseen since the last one."""
        if unplaced := self.unknown.pop("placeholder", 0):
            logger.warning("%s got no placeholder, as no graph of training had as many", plural(unplaced, "label"))
        if counts := [plural(count, what) for what, count in self.unknown.items() if count]:
            logger.warning("the input has %s that training lacked, or had too rarely to learn", " and ".join(counts))
        self.unknown.clear()

    def _best(self, graph: Encoded, output: Any) -> Hypothesis:
        nbest = tuple(islice(self._hypotheses(graph, output), self.settings.nbest_size))
        for history in output.beam_histories:
            history["predicted_tokens"] = [
                [self._searching.token(graph, id) or C.VOCAB_SYMBOLS[id if id <= EOS else UNK] for id in ids]
                for ids in history["predicted_ids"]
            ]
        return replace(nbest[0], nbest=nbest, beam_histories=output.beam_histories)

    def _hypotheses(self, graph: Encoded, output: Any, limit: int | None = None) -> Iterator[Hypothesis]:
        """Puts a beam into words. With a limit, it skips what reached that or was ruled out."""
        settings, beam, example = self.settings, output.nbest_translations, graph.example
        for ids, attention, score in zip(beam.target_ids_list, beam.attention_matrices, beam.scores, strict=True):
            if limit and (len(ids) >= limit or not math.isfinite(score)):
                continue
            words, rows = self._searching.decode(
                graph, ids, attention, bool(settings.replace_unk), settings.strip_unknown_words
            )
            if settings.detokenizer:
                words, rows = detokenize(words, rows, settings.detokenizer)
            id = example.origin.id if example.origin else None
            nodes, sources = tuple(example.nodes), tuple(example.sources)
            yield Hypothesis(" ".join(words), score, nodes, partial(np.asarray, rows), id=id, sources=sources)

    def _constraints(self, graph: Encoded) -> list[list[int]] | None:
        if graph.example.constraints and self.settings.sample is not None:
            raise InputError("constraints do not go with --sample", graph.example.origin)
        return self._searching.constraint_ids(graph, self._needs.copies) or None

    def _max_output_length(self, num_nodes: int, num_forced: int) -> int:
        """In proportion to the graph, but not far beyond what a model has ever written: that would be a loop."""
        stds, members = self.settings.max_output_length_num_stds, self.members
        ratio = max(member.length_ratio_mean + stds * member.length_ratio_std for member in members)
        length = math.ceil((ratio if stds >= 0 else C.TARGET_MAX_LENGTH_FACTOR) * max(num_nodes, _SMALLEST_GRAPH)) + 2
        if self.codec.settings.subword_nodes:  # the pieces of a graph say less about those of its text
            length *= 2
        longest = max(_LONGEST_OUTPUT, *(_BEYOND_TRAINING * member.training_max_seq_len_target for member in members))
        length = self.settings.max_output_length or min(length, longest) + num_forced
        return min(length, *((member.max_supported_seq_len_target or length + 1) - 1 for member in members))

    def _search(
        self, batch: Batch, is_constrained: bool = False, is_scoring: bool = False, keeps_all: bool = False
    ) -> Search:
        codec, key = self.codec if is_scoring else self._searching, (batch.room, is_constrained, is_scoring, keeps_all)
        if key not in self._searches:
            vocab, settings = (
                codec.target_vocab.with_pointers(batch.room),
                self._scoring if is_scoring else self.settings,
            )
            self._searches[key] = Search(self.members, vocab, settings, is_constrained, keeps_all)
        return self._searches[key]

    def _batches(self, examples: Sequence[Example], codec: Codec) -> Iterator[Batch]:
        return batches([self._encode(example, codec) for example in examples], codec, self.settings, self._needs)

    def _encode(self, example: Example, codec: Codec) -> Encoded:
        encoded = codec.encode(example, self.settings.limits, with_new_tokens=self._needs.copies)
        graph, most = encoded.graph, self.settings.limits.max_nodes
        if len(graph.nodes) > self._needs.max_nodes:
            cause = f"the graph has {len(graph.nodes)} nodes, and this model has positions for {self._needs.max_nodes}"
            raise InputError(cause, example.origin)
        if self._needs.is_quadratic and len(graph.nodes) > most:
            cause = f"the encoder would see {len(graph.nodes)} nodes, and its memory grows with their square"
            raise InputError(f"{cause}; that is past the limit of {most} (--max-nodes raises it)", example.origin)
        slots = encoded.split.slots
        if slots:
            self.unknown["placeholder"] += sum(slots.needed.values()) - len(slots.terms)
        else:
            self.unknown["node label"] += len(set(graph.labels[graph.nodes == UNK].tolist()))
        self.unknown["edge type"] += int((graph.edges[:, 2] == len(self.codec.edge_types)).sum())
        return encoded
