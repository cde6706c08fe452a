"""Translates and scores examples with one or more models, in batches of similar size."""

import logging
import math
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from sockeye import constants as C
from sockeye.utils import seed_rngs

from ..codec.codec import Encoded
from ..codec.detokenizing import detokenize
from ..codec.packing import num_columns, pack
from ..codec.tokenizers import Words
from ..codec.vocabulary import EOS, UNK
from ..counting import plural, round_up
from ..errors import InputError, OptionError
from ..model.folder import ModelFolder
from ..options.settings import SearchSettings
from ..system.devices import DeviceSettings, choose_devices
from ..system.heap import HeapTrimmer
from ..system.runtime import memory_advice
from ..system.threads import one_thread_pool
from ..transforms.pipeline import Example
from .member import Member
from .search import Batch, Search
from .steering import Steering
from .translation import Translation

logger = logging.getLogger(__name__)

_NODES_PER_ROW = 200  # a batch of graphs larger than this has fewer rows, to bound its memory
_SMALLEST_GRAPH = 10  # below this size, the ratio of words to nodes says too little to limit the output
_LONGEST_OUTPUT, _BEYOND_TRAINING = 200, 4  # tokens, or times the longest target of training if that is more
_ADVICE = "lower --batch-size or --beam-size"


class Ensemble:
    def __init__(self, folders: Sequence[ModelFolder], context: Any, settings: SearchSettings) -> None:
        info, codec = folders[0].info, folders[0].codec
        if settings.join_bpe is not None and not codec.tokenizer.model:
            codec = replace(codec, tokenizer=Words(join_bpe=settings.join_bpe))
        self.codec = codec
        defaults = asdict(info.search)
        defaults["beam_size"] = max(settings.nbest_size, min(defaults["beam_size"], len(codec.target_vocab) - 1))
        self.settings = replace(settings, **{k: v for k, v in defaults.items() if getattr(settings, k) is None})
        # A sentence's score is its probability's, whatever the model's search prefers.
        alpha = 1.0 if settings.length_penalty_alpha is None else settings.length_penalty_alpha
        self._scoring = replace(self.settings, beam_size=1, nbest_size=1, sample=None, length_penalty_alpha=alpha)
        if (self.settings.beam_size or 0) >= len(codec.target_vocab):
            raise OptionError(f"--beam-size must be smaller than the target vocabulary ({len(codec.target_vocab)})")
        checkpoints: Sequence[int | None] = settings.checkpoints or [None for _ in folders]
        with memory_advice("the models do not fit on this device"):
            self.members = [
                Member(folder, checkpoint, context, settings.softmax_temperature)
                for folder, checkpoint in zip(folders, checkpoints, strict=True)
            ]
        is_learned = settings.brevity_penalty_type == C.BREVITY_PENALTY_LEARNED
        if is_learned and all(member.length_ratio is None for member in self.members):
            raise OptionError(
                "--brevity-penalty-type learned does not apply: it needs a model trained with --length-task"
            )
        self.copies = any(member.config.num_pointers for member in self.members)
        self.unknown: Counter[str] = Counter()
        graph_encoders = [member.encoder for member in self.members if member.encoder.reads_structure]
        self._max_diameter = max((encoder.max_diameter(vars(encoder.config)) for encoder in graph_encoders), default=0)
        self._is_quadratic = any(encoder.is_quadratic for encoder in graph_encoders)
        self._max_nodes = min(member.max_nodes or math.inf for member in self.members)
        self._searches: dict[tuple[int, bool, bool], Search] = {}
        self._trim_heap = HeapTrimmer()

    @classmethod
    def load(
        cls, folders: Sequence[ModelFolder], devices: DeviceSettings, settings: SearchSettings, stack: ExitStack
    ) -> "Ensemble":
        """Takes a device, whose lock `stack` holds."""
        if devices.count > 1:
            raise OptionError("--device-ids: translating and scoring use one device")
        [context] = choose_devices(devices, stack)
        if settings.sample is not None:
            seed_rngs(int.from_bytes(os.urandom(4), "big") if settings.seed is None else settings.seed)
        return cls(folders, context, settings)

    @one_thread_pool()
    def translate(self, examples: Sequence[Example]) -> list[Translation]:
        results = {}
        for indices, graphs, batch in self._batches(examples):
            constraints = [self._constraints(graph) for graph in graphs]
            limits = [
                self._max_output_length(len(graph.graph.nodes), sum(map(len, phrases or ())))
                for graph, phrases in zip(graphs, constraints, strict=True)
            ]
            search = self._search(graphs, is_constrained=any(constraints))
            with memory_advice(_ADVICE):
                outputs = search.decode(
                    batch, Steering(self.codec, graphs, self.settings, constraints), limits, constraints
                )
            for index, graph, output in zip(indices, graphs, outputs, strict=True):
                results[index] = self._translation(graph, output)
        self._trim_heap()
        return [results[index] for index in range(len(examples))]

    @one_thread_pool()
    def score(self, examples: Sequence[Example]) -> list[float]:
        """Scores each example's first target. An empty one scores infinity."""
        scores = [math.inf] * len(examples)
        places = [index for index, example in enumerate(examples) if example.targets[0]]
        for indices, graphs, batch in self._batches([examples[place] for place in places]):
            ids = [[*self.codec.target_ids(graph, graph.example.targets[0], self.copies), EOS] for graph in graphs]
            targets = np.zeros((len(ids), max(map(len, ids))), np.int32)
            for row, target in enumerate(ids):
                targets[row, : len(target)] = target
            with memory_advice(_ADVICE):
                found = self._search(graphs, is_scoring=True).force(batch, targets)
            for index, score in zip(indices, found, strict=True):
                scores[places[index]] = float(score)
        self._trim_heap()
        return scores

    def warn_of_unknown(self) -> None:
        """Gives one warning for everything unseen since the last one."""
        if unplaced := self.unknown.pop("placeholder", 0):
            logger.warning("%s got no placeholder, as no graph of training had as many", plural(unplaced, "label"))
        if counts := [plural(count, what) for what, count in self.unknown.items() if count]:
            logger.warning("the input has %s that training lacked, or had too rarely to learn", " and ".join(counts))
        self.unknown.clear()

    def _translation(self, graph: Encoded, output: Any) -> Translation:
        settings, found = self.settings, output.nbest_translations
        nbest = []
        for ids, attention, score in zip(found.target_ids_list, found.attention_matrices, found.scores, strict=True):
            words, rows = self.codec.decode(
                graph, ids, attention, bool(settings.replace_unk), settings.strip_unknown_words
            )
            if settings.detokenizer:
                words, rows = detokenize(words, rows, settings.detokenizer)
            nbest.append(Translation(" ".join(words), score, tuple(graph.example.nodes), rows))
        for history in output.beam_histories:
            history["predicted_tokens"] = [
                [self.codec.token(graph, id) or C.VOCAB_SYMBOLS[id if id <= EOS else UNK] for id in ids]
                for ids in history["predicted_ids"]
            ]
        return replace(nbest[0], nbest=tuple(nbest), beam_histories=output.beam_histories)

    def _constraints(self, graph: Encoded) -> list[list[int]] | None:
        if graph.example.constraints and self.settings.sample is not None:
            raise InputError("constraints do not go with --sample", graph.example.origin)
        return self.codec.constraint_ids(graph, self.copies) or None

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

    def _search(self, graphs: list[Encoded], is_constrained: bool = False, is_scoring: bool = False) -> Search:
        room = max(32, 1 << max(len(graph.new_tokens) for graph in graphs).bit_length()) if self.copies else 0
        key = room, is_constrained, is_scoring
        if key not in self._searches:
            vocab = self.codec.target_vocab.with_pointers(room)
            self._searches[key] = Search(
                self.members, vocab, self._scoring if is_scoring else self.settings, is_constrained
            )
        return self._searches[key]

    def _batches(self, examples: Sequence[Example]) -> Iterator[tuple[list[int], list[Encoded], Batch]]:
        """Yields the largest first, with their indices."""
        encoded = [self._encode(example) for example in examples]
        order = sorted(range(len(encoded)), key=lambda index: len(encoded[index].graph.nodes))
        width, most_rows, codec = self.settings.bucket_width, self.settings.batch_size, self.codec
        while order:
            nodes = int(min(round_up(len(encoded[order[-1]].graph.nodes), width or 1), self._max_nodes))
            share = (_NODES_PER_ROW / nodes) ** (2 if self._is_quadratic else 1)
            indices = [order.pop() for _ in range(min(len(order), most_rows, max(1, int(most_rows * share))))]
            graphs = [encoded[index] for index in indices]
            edges = max(len(graph.graph.edges) for graph in graphs)
            columns = num_columns(nodes, edges, codec.pipeline.has_edges, len(codec.factor_vocabs))
            source = pack(
                [graph.graph.with_diameter(self._max_diameter) for graph in graphs], (len(graphs), nodes, columns)
            )
            copy_ids = np.full(source.shape[:2], UNK)  # pointing at a role says no more than <unk> does
            for row, graph in enumerate(graphs if self.copies else ()):
                copy_ids[row, : len(graph.graph.nodes)] = codec.copy_ids(graph)
            yield indices, graphs, Batch(source, copy_ids if self.copies else None)

    def _encode(self, example: Example) -> Encoded:
        encoded = self.codec.encode(example, self.settings.limits, with_new_tokens=self.copies)
        graph, most = encoded.graph, self.settings.limits.max_nodes
        if len(graph.nodes) > self._max_nodes:
            cause = f"the graph has {len(graph.nodes)} nodes, and this model has positions for {self._max_nodes}"
            raise InputError(cause, example.origin)
        if self._is_quadratic and len(graph.nodes) > most:
            cause = f"the encoder would see {len(graph.nodes)} nodes, and its memory grows with their square"
            raise InputError(f"{cause}; that is past the limit of {most} (--max-nodes raises it)", example.origin)
        slots = encoded.split.slots
        if slots:
            self.unknown["placeholder"] += sum(slots.needed.values()) - len(slots.terms)
        else:
            self.unknown["node label"] += len(set(graph.labels[graph.nodes == UNK].tolist()))
        self.unknown["edge type"] += int((graph.edges[:, 2] == len(self.codec.edge_types)).sum())
        return encoded
